#include "ui/results/trace.h"

#include "calib/support/number.h"

#include <inttypes.h>

#define MS(value) thock_format_number(value, 1).text

static void say_wait(prose *said, thock_named_time wait)
{
    if (wait.name)
        say(said, ", and spent %s ms of that waiting on %s", MS(wait.ms), wait.name->label);
    say(said, ".");
}

static void say_cause(prose *said, const thock_slow_sound *slow)
{
    const thock_blocker *worst = slow->blockers;
    const thock_blocking_kind *kind = &slow->blocking_kind;
    switch (slow->cause) {
    case CAUSE_ONE_JOB:
        say(said, "%s job %" PRId64 " held thread %s for %s ms", thock_log_kind_label(worst->job),
            worst->job->id, worst->thread->label, MS(worst->overlap_ms));
        say_wait(said, worst->waiting_on);
        if (2 * worst->overlap_ms < slow->blocked_ms)
            say(said, " It was the longest of %zu jobs in its way.", slow->blocker_count);
        break;
    case CAUSE_KIND_OF_JOB:
        say(said, "%zu %s jobs held its thread for %s ms", kind->jobs, kind->kind->label,
            MS(kind->overlap_ms));
        say_wait(said, kind->waiting_on);
        say(said, " The longest in its way was %s job %" PRId64 ", with %s ms.",
            thock_log_kind_label(worst->job), worst->job->id, MS(worst->overlap_ms));
        break;
    case CAUSE_OWN_STAGE:
    case CAUSE_OWN_QUEUE:
        say(said, "its own stage %s took %s ms", slow->own_stage.name->label,
            MS(slow->own_stage.ms));
        say_wait(said, slow->own_wait);
        if (slow->cause == CAUSE_OWN_QUEUE && slow->waited_ms > 0)
            say(said, " Traced jobs held thread %s for only %s ms of its wait.",
                slow->thread->label, MS(slow->blocked_ms));
        else if (slow->cause == CAUSE_OWN_QUEUE)
            say(said, " Name the thread of the stage after it, to see who was in its way.");
        break;
    case CAUSE_ORPHAN_WAITS:
        say(said, "%s ms went to waits whose parent stage is not in the trace.",
            MS(slow->own_stage.ms));
        break;
    case CAUSE_NOT_STAMPED:
        say(said, "no stage covers %s ms of that. Stamp more of its way to find the cause.",
            MS(slow->unaccounted_ms));
    }
}

prose slow_sound_in_words(const thock_slow_sound *slow)
{
    prose words = prose_of(
        "%s job %" PRId64 " started %s%s ms after its plan: ", thock_log_kind_label(slow->job),
        slow->job->id, slow->job->estimated ? "an estimated " : "", MS(slow->callback_delay_ms));
    say_cause(&words, slow);
    return words;
}

prose trace_in_words(const thock_trace_result *result)
{
    prose words = prose_of("%s", result->log->session.simulated ? "In this simulated run: " : "");
    if (result->sounds == 0)
        return prose_of("%sThe trace has no planned sound. Give the plan of each sound its voice.",
                        words.text);
    bool on_time = result->late == 0 && result->missing == 0;
    say(&words, "%zu of %zu sound%s started %s %s ms %s", on_time ? result->started : result->late,
        result->sounds, result->sounds == 1 ? "" : "s", on_time ? "within" : "more than",
        thock_short_number(result->late_ms).text, on_time ? "of the plan" : "late");
    if (result->missing)
        say(&words, ", and %zu never started", result->missing);
    say(&words, ".");
    if (result->slow_count)
        say(&words, " At worst, %s", slow_sound_in_words(result->slowest).text);
    if (on_time)
        say(&words, " A trace ends at the mixer; thock watch times the whole way from the key.");
    return words;
}

static json_t *whole_or_null(double value)
{
    return isnan(value) ? NULL : json_integer(llround(value));
}

DEFINE_PRIVATE_FIELDS(TRACED_RUN, TRACED_RUN_ROWS, session_json(const thock_log_session *session))
DEFINE_PRIVATE_FIELDS(STAGE_TIMES, STAGE_TIMES_ROWS, times_json(const thock_stage_row *row))
DEFINE_PRIVATE_FIELDS(MAIN_WAIT, MAIN_WAIT_ROWS, wait_json(const thock_wait_count *wait))
DEFINE_PRIVATE_FIELDS(STAGE, STAGE_ROWS, stage_json(const thock_log_stage *stage))

static json_t *stages_json(const thock_kind_summary *kind)
{
    json_t *stages = json_object();
    for (size_t i = 0; i < kind->row_count; i++)
        json_object_set_new(stages, kind->rows[i].name->text, times_json(&kind->rows[i]));
    return stages;
}

json_t *stages_of_kind(const json_t *kind)
{
    json_t *list = json_array(), *times;
    const char *name;
    json_object_foreach(field_value(kind, &JOB_KIND.stages), name, times)
    {
        json_t *named = json_copy(times);
        field_put(named, &STAGE_TIMES.name, json_text(name));
        json_array_append_new(list, named);
    }
    return list;
}

static json_t *timeline_json(const thock_timeline *timeline)
{
    json_t *list = timeline ? json_array() : NULL;
    for (size_t i = 0; list && i < timeline->count; i++)
        json_array_append_new(list, stage_json(timeline->stages[i]));
    return list;
}

DEFINE_PRIVATE_FIELDS(JOB_KIND, JOB_KIND_ROWS, kind_json(const thock_kind_summary *kind))
DEFINE_PRIVATE_FIELDS(JOB, JOB_ROWS,
                      job_json(const thock_log_job *job, const thock_timeline *timeline))
DEFINE_PRIVATE_FIELDS(HOLD, HOLD_ROWS,
                      hold_json(const thock_hold *hold, const thock_timeline *timeline))
DEFINE_PRIVATE_FIELDS(BLOCKER, BLOCKER_ROWS,
                      blocker_json(const thock_blocker *blocker,
                                   const thock_blocker_detail *detail))
DEFINE_PRIVATE_FIELDS(SLOW_SOUND, SLOW_SOUND_ROWS, slow_json(const thock_slow_sound *slow))
DEFINE_FIELDS(TRACE, TRACE_ROWS, trace_json(const thock_trace_result *result, const char *path))
