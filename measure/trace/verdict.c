#include "measure/trace/verdict.h"

#include "calib/support/number.h"
#include "calib/support/text.h"

#include <inttypes.h>

/* Hand-overs are stamped a little apart, so a small excess is not two jobs at once. */
static const double OVERLAP_SHARE = 1.01, OVERLAP_SLACK_MS = 0.1;

#define SAY(result, ...) thock_append_to((result)->verdict, sizeof(result)->verdict, __VA_ARGS__)
#define MS(value) thock_format_number(value, 1).text

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static void say_wait(thock_slow_sound *slow, thock_named_time wait)
{
    if (wait.name)
        SAY(slow, ", and spent %s ms of that waiting on %s", MS(wait.ms), wait.name->label);
    SAY(slow, ".");
}

static void blame_others(thock_slow_sound *slow)
{
    const thock_blocker *worst = &slow->blockers[0];
    const thock_blocking_kind *kind = &slow->blocking_kind;
    if (2 * worst->overlap_ms >= slow->blocked_ms || kind->jobs < 2 ||
        kind->overlap_ms <= worst->overlap_ms) {
        SAY(slow, "%s job %" PRId64 " held thread %s for %s ms", thock_log_kind_label(worst->job),
            worst->job->id, worst->thread->label, MS(worst->overlap_ms));
        say_wait(slow, worst->waiting_on);
        if (2 * worst->overlap_ms < slow->blocked_ms)
            SAY(slow, " It was the longest of %zu jobs in its way.", slow->blocker_count);
        return;
    }
    SAY(slow, "%zu %s jobs held its thread for %s ms", kind->jobs, kind->kind->label,
        MS(kind->overlap_ms));
    say_wait(slow, kind->waiting_on);
    SAY(slow, " The longest in its way was %s job %" PRId64 ", with %s ms.",
        thock_log_kind_label(worst->job), worst->job->id, MS(worst->overlap_ms));
}

static double before_callback_ms(const thock_log_job *sound, const thock_log_stage *stage)
{
    return fmax(fmin(stage->end_ms, sound->started_ms) - fmax(stage->start_ms, sound->planned_ms),
                0);
}

/* The sound's longest stage, once the time that others blocked it is taken from its queue. */
static const thock_log_name *longest_own_stage(const thock_slow_sound *slow, thock_tally *tally)
{
    const thock_log_job *sound = slow->job;
    for (size_t i = 0; i < sound->stage_count; i++) {
        const thock_log_stage *stage = &sound->stages[i];
        double own_ms = before_callback_ms(sound, stage);
        if (!stage->thread && stage->name->is_queue && slow->waited_ms > 0)
            own_ms *= 1 - fmin(slow->blocked_ms / slow->waited_ms, 1);
        if (!stage->within)
            thock_tally_add(tally, stage->name, own_ms);
    }
    return thock_tally_take_largest(tally).name;
}

static void blame_own_stage(thock_slow_sound *slow, const thock_log_name *name, thock_tally *tally)
{
    double stage_ms = 0;
    bool in_stage = false, on_thread = false;
    for (size_t i = 0; i < slow->job->stage_count; i++) {
        const thock_log_stage *stage = &slow->job->stages[i];
        if (!stage->within)
            in_stage = stage->name == name;
        if (in_stage && !stage->within) {
            stage_ms += before_callback_ms(slow->job, stage);
            on_thread |= stage->thread != NULL;
        }
        if (in_stage)
            thock_tally_add_wait(tally, stage, before_callback_ms(slow->job, stage));
    }
    SAY(slow, "its own stage %s took %s ms", name->label, MS(stage_ms));
    say_wait(slow, thock_tally_take_largest(tally));
    if (on_thread || !name->is_queue)
        return;
    if (slow->waited_ms > 0)
        SAY(slow, " Traced jobs held thread %s for only %s ms of its wait.", slow->thread->label,
            MS(slow->blocked_ms));
    else
        SAY(slow, " Name the thread of the stage after it, to see who was in its way.");
}

/* Names whichever took the most: other jobs, the sound's own stages, or nothing stamped. */
static void word_sound(thock_slow_sound *slow, thock_tally *tally)
{
    SAY(slow,
        "%s job %" PRId64 " started %s%s ms after its plan: ", thock_log_kind_label(slow->job),
        slow->job->id, slow->job->estimated ? "an estimated " : "", MS(slow->callback_delay_ms));
    double blocked_ms = fmin(slow->blocked_ms, slow->waited_ms);
    double own_ms = slow->callback_delay_ms - slow->unaccounted_ms - blocked_ms;
    const thock_log_name *own_stage = longest_own_stage(slow, tally);
    if (slow->listed_blockers > 0 && blocked_ms >= own_ms && blocked_ms >= slow->unaccounted_ms)
        blame_others(slow);
    else if (own_stage && own_ms >= slow->unaccounted_ms)
        blame_own_stage(slow, own_stage, tally);
    else if (own_ms > slow->unaccounted_ms)
        SAY(slow, "%s ms went to waits whose parent stage is not in the trace.", MS(own_ms));
    else
        SAY(slow, "no stage covers %s ms of that. Stamp more of its way to find the cause.",
            MS(slow->unaccounted_ms));
}

/* Sounds that the mixer took in time, and that the output's buffer then made late. */
static size_t late_by_output(const thock_trace_result *result)
{
    const thock_log *log = result->log;
    size_t count = 0;
    for (size_t i = 0; i < log->job_count; i++) {
        double delay_ms = thock_log_delay_ms(&log->jobs[i]);
        count += delay_ms <= result->late_ms &&
                 delay_ms + log->session.output_latency_ms > result->late_ms;
    }
    return count;
}

static void say_what_is_left_out(thock_trace_result *result, const char *limit)
{
    size_t also_late = late_by_output(result);
    if (also_late > 0) {
        SAY(result,
            " But the engine reports %s ms of output latency on top, which takes %zu%s past %s ms.",
            MS(result->log->session.output_latency_ms), also_late,
            result->late ? " more" : " of them", limit);
        THOCK_NOTIFY_WITH(&result->notices, NOTICE_OUTPUT_LATENCY, .number = {(double)also_late});
    }
    SAY(result, " The player hears each sound later than a trace shows: it leaves out the wait "
                "before the plan, the output's buffer and any silence in the sound's file. thock "
                "watch times the whole way from the key.");
}

static void word_run(thock_trace_result *result)
{
    char limit[sizeof(thock_number_text)];
    thock_print_to(limit, sizeof limit, "%.9g", result->late_ms);
    if (result->log->session.simulated)
        SAY(result, "In this simulated run: ");
    if (result->sounds == 0) {
        SAY(result, "The trace has no planned sound. Give the plan of each sound its voice.");
        return;
    }
    if (result->late == 0 && result->missing == 0)
        SAY(result, "%zu of %zu sound%s started within %s ms of the plan", result->started,
            result->sounds, plural(result->sounds), limit);
    else
        SAY(result, "%zu of %zu sound%s started more than %s ms late", result->late, result->sounds,
            plural(result->sounds), limit);
    if (result->missing)
        SAY(result, ", and %zu never started", result->missing);
    SAY(result, "%s.", result->estimated ? " (start times are estimated)" : "");
    if (result->slow_count)
        SAY(result, " At worst, %s", result->slowest[0].verdict);
    say_what_is_left_out(result, limit);
}

static void warn_of_the_run(const thock_log_session *session, thock_notices *notices)
{
    double load = fmax(session->load_before, session->load_after);
    if (session->cores > 0 && load > session->cores)
        THOCK_NOTIFY_WITH(notices, NOTICE_BUSY_MACHINE, .number = {load, session->cores});
    if (session->driver && thock_same_ignoring_case(session->driver, "dummy"))
        THOCK_NOTIFY(notices, NOTICE_DUMMY_DRIVER);
    if (session->dropped_stamps > 0)
        THOCK_NOTIFY_WITH(notices, NOTICE_DROPPED_STAMPS, .number = {session->dropped_stamps});
    if (session->cut_line)
        THOCK_NOTIFY_WITH(notices, NOTICE_TRACE_CUT, .number = {(double)session->cut_line});
    else if (!session->ended)
        THOCK_NOTIFY(notices, NOTICE_TRACE_UNFINISHED);
}

static void warn_of_the_joins(thock_trace_result *result)
{
    const thock_log *log = result->log;
    if (result->missing)
        THOCK_NOTIFY_WITH(&result->notices, NOTICE_MISSING_CALLBACK,
                          .number = {(double)result->missing});
    if (log->stray_callbacks)
        THOCK_NOTIFY_WITH(&result->notices, NOTICE_STRAY_CALLBACK,
                          .number = {(double)log->stray_callbacks});
    if (log->unplanned_jobs)
        THOCK_NOTIFY_WITH(&result->notices, NOTICE_UNPLANNED_JOB,
                          .number = {(double)log->unplanned_jobs});
    if (result->estimated)
        THOCK_NOTIFY_WITH(&result->notices, NOTICE_ESTIMATED_START,
                          .number = {(double)result->estimated, (double)result->started});
}

static void warn_of_the_blockers(const thock_slow_sound *slow, thock_notices *notices)
{
    if (slow->blocked_ms > OVERLAP_SHARE * slow->waited_ms + OVERLAP_SLACK_MS)
        THOCK_NOTIFY(notices, NOTICE_SHARED_THREAD_NAME);
    if (slow->listed_blockers < slow->blocker_count)
        THOCK_NOTIFY_WITH(notices, NOTICE_BLOCKERS_CUT,
                          .number = {(double)THOCK_TRACE_MAX_BLOCKERS});
}

void thock_word_trace_result(thock_trace_result *result, thock_tally *tally)
{
    warn_of_the_run(&result->log->session, &result->notices);
    warn_of_the_joins(result);
    for (size_t i = 0; i < result->slow_count; i++) {
        word_sound(&result->slowest[i], tally);
        warn_of_the_blockers(&result->slowest[i], &result->notices);
    }
    word_run(result);
}
