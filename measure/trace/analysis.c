#include "measure/trace/analysis.h"

#include "calib/support/units.h"
#include "measure/trace/blame.h"
#include "measure/trace/cause.h"
#include "measure/trace/kinds.h"
#include "measure/trace/order.h"

static int worst_first(const void *left, const void *right)
{
    const thock_log_job *a = *(const thock_log_job *const *)left;
    const thock_log_job *b = *(const thock_log_job *const *)right;
    double a_ms = thock_log_delay_ms(a), b_ms = thock_log_delay_ms(b);
    return a_ms != b_ms ? THOCK_COMPARE(b_ms, a_ms) : THOCK_COMPARE(a->id, b->id);
}

static bool pick_slowest(thock_trace_result *result, size_t top)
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
    for (size_t i = 0; i < result->slow_count; i++)
        result->slowest[i].job = late[i];
    free(late);
    return allocated;
}

static bool explain_slowest(thock_trace_result *result, thock_tally *tally)
{
    size_t room = THOCK_TRACE_MAX_BLOCKERS;
    for (size_t i = 0; i < result->slow_count; i++) {
        thock_slow_sound *slow = &result->slowest[i];
        if (!thock_explain_sound(result->log, tally, max_size(room, THOCK_TRACE_DETAILED_BLOCKERS),
                                 slow))
            return false;
        room -= min_size(room, slow->listed_blockers);
    }
    return true;
}

thock_status thock_analyze_trace(const thock_log *log, const thock_trace_question *question,
                                 thock_trace_result *result, thock_error *error)
{
    *result = (thock_trace_result){.log = log, .late_ms = question->late_ms};
    thock_tally tally;
    if (!thock_tally_init(&tally, log)) {
        thock_tally_free(&tally);
        return THOCK_OUT_OF_MEMORY(error);
    }
    thock_status status = thock_summarize_kinds(result, &tally, error);
    if (status == THOCK_OK &&
        !(pick_slowest(result, question->top) && explain_slowest(result, &tally)))
        status = THOCK_OUT_OF_MEMORY(error);
    if (status == THOCK_OK)
        thock_find_causes(result, &tally);
    else
        thock_free_trace_result(result);
    thock_tally_free(&tally);
    return status;
}

void thock_free_trace_result(thock_trace_result *result)
{
    for (size_t i = 0; i < result->kind_count; i++) {
        free(result->kinds[i].missing_voices);
        free(result->kinds[i].rows);
        free(result->kinds[i].dominant_waits);
    }
    for (size_t i = 0; i < result->slow_count; i++)
        thock_free_slow_sound(&result->slowest[i]);
    free(result->kinds);
    free(result->slowest);
    *result = (thock_trace_result){0};
}
