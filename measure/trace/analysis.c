#include "measure/trace/analysis.h"

#include "calib/support/text.h"
#include "calib/support/units.h"
#include "measure/trace/steps.h"

/* Hand-overs are stamped a little apart, so a small excess is not two jobs at once. */
static const double OVERLAP_SHARE = 1.01, OVERLAP_SLACK_MS = 0.1;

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
    slow->own_stage = (thock_named_time){name, stage_ms};
    slow->own_wait = thock_tally_take_largest(tally);
    slow->cause = on_thread || !name->is_queue ? CAUSE_OWN_STAGE : CAUSE_OWN_QUEUE;
}

/* Whichever took the most: other jobs, the sound's own stages, or nothing stamped. */
static void find_cause(thock_slow_sound *slow, thock_tally *tally)
{
    double blocked_ms = fmin(slow->blocked_ms, slow->waited_ms);
    double own_ms = slow->callback_delay_ms - slow->unaccounted_ms - blocked_ms;
    const thock_log_name *own_stage = longest_own_stage(slow, tally);
    if (slow->listed_blockers > 0 && blocked_ms >= own_ms && blocked_ms >= slow->unaccounted_ms) {
        double worst_ms = slow->blockers[0].overlap_ms;
        bool is_shared = 2 * worst_ms < slow->blocked_ms && slow->blocking_kind.jobs > 1 &&
                         slow->blocking_kind.overlap_ms > worst_ms;
        slow->cause = is_shared ? CAUSE_KIND_OF_JOB : CAUSE_ONE_JOB;
    } else if (own_stage && own_ms >= slow->unaccounted_ms) {
        blame_own_stage(slow, own_stage, tally);
    } else {
        slow->own_stage.ms = own_ms;
        slow->cause = own_ms > slow->unaccounted_ms ? CAUSE_ORPHAN_WAITS : CAUSE_NOT_STAMPED;
    }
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

/* Fills the causes and the notices of a result that is otherwise complete. */
static void find_causes(thock_trace_result *result, thock_tally *tally)
{
    warn_of_the_run(&result->log->session, &result->notices);
    warn_of_the_joins(result);
    for (size_t i = 0; i < result->slow_count; i++) {
        find_cause(&result->slowest[i], tally);
        warn_of_the_blockers(&result->slowest[i], &result->notices);
    }
    size_t also_late = late_by_output(result);
    if (also_late > 0)
        THOCK_NOTIFY_WITH(&result->notices, NOTICE_OUTPUT_LATENCY,
                          .number = {(double)also_late, result->log->session.output_latency_ms});
}

static int worst_first(const void *left, const void *right)
{
    const thock_log_job *a = *(const thock_log_job *const *)left;
    const thock_log_job *b = *(const thock_log_job *const *)right;
    double a_ms = thock_log_delay_ms(a), b_ms = thock_log_delay_ms(b);
    return a_ms != b_ms ? THOCK_COMPARE(b_ms, a_ms) : THOCK_COMPARE(a->id, b->id);
}

static bool explain_slowest(thock_trace_result *result, size_t top, thock_tally *tally)
{
    const thock_log *log = result->log;
    const thock_log_job **late = malloc((result->late + 1) * sizeof(void *));
    result->slowest = calloc(min_size(result->late, top) + 1, sizeof *result->slowest);
    bool allocated = late && result->slowest;
    size_t count = 0;
    for (size_t i = 0; allocated && i < log->job_count; i++) {
        if (thock_log_delay_ms(&log->jobs[i]) > result->late_ms)
            late[count++] = &log->jobs[i];
    }
    thock_sort_by(late, count, sizeof(void *), worst_first);
    result->slow_count = min_size(count, top);
    size_t room = THOCK_TRACE_MAX_BLOCKERS;
    for (size_t i = 0; allocated && i < result->slow_count; i++) {
        thock_slow_sound *slow = &result->slowest[i];
        slow->job = late[i];
        allocated =
            thock_explain_sound(log, tally, max_size(room, THOCK_TRACE_DETAILED_BLOCKERS), slow);
        room -= min_size(room, slow->listed_blockers);
    }
    free(late);
    return allocated;
}

thock_status thock_analyze_trace(const thock_log *log, const thock_trace_question *question,
                                 thock_trace_result *result, thock_error *error)
{
    *result = (thock_trace_result){.log = log, .late_ms = question->late_ms};
    thock_tally *tally = calloc(1, sizeof *tally);
    if (!tally)
        return THOCK_OUT_OF_MEMORY(error);
    thock_status status = thock_summarize_kinds(result, tally, error);
    if (status == THOCK_OK && !explain_slowest(result, question->top, tally))
        status = THOCK_OUT_OF_MEMORY(error);
    if (status == THOCK_OK)
        find_causes(result, tally);
    else
        thock_free_trace_result(result);
    free(tally);
    return status;
}

gate_evidence thock_trace_evidence(const thock_trace_result *result)
{
    const double usual_block_ms = 1024 / 44.1; /* where the trace gives none */
    const thock_log *log = result->log;
    double block_ms = log->session.mix_block_ms > 0 ? log->session.mix_block_ms : usual_block_ms;
    size_t maybe_late = 0;
    for (size_t i = 0; i < log->job_count; i++) {
        double delay_ms = thock_log_delay_ms(&log->jobs[i]);
        maybe_late += log->jobs[i].estimated && delay_ms <= result->late_ms &&
                      delay_ms + block_ms > result->late_ms;
    }
    return (gate_evidence){
        {checked_count(CHECKED_SOUNDS, result->sounds + log->stray_callbacks, result->sounds)},
        .part_count = 1,
        .figure = (double)(result->late + result->missing),
        .uncertainty = (double)maybe_late};
}

void thock_free_trace_result(thock_trace_result *result)
{
    for (size_t i = 0; i < result->kind_count; i++) {
        free(result->kinds[i].missing_voices);
        free(result->kinds[i].rows);
        free(result->kinds[i].dominant_waits);
    }
    for (size_t i = 0; i < result->slow_count; i++) {
        thock_slow_sound *slow = &result->slowest[i];
        for (size_t detail = 0; detail < slow->detail_count; detail++)
            free(slow->details[detail].timeline.stages);
        free(slow->timeline.stages);
        free(slow->blockers);
    }
    free(result->kinds);
    free(result->slowest);
    *result = (thock_trace_result){0};
}
