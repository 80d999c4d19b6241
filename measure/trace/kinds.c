/* For each kind of job: its counts, its commonest waits, and the times of each of its stages. */
#include "measure/trace/steps.h"

typedef struct {
    const thock_log_stage *stage;
    double place; /* among its job's stages, from 0 to 1 */
} sample;

typedef struct {
    thock_stage_row row;
    double mean_place;
    bool listed;
} draft;

static int by_name(const void *left, const void *right)
{
    const thock_log_stage *a = ((const sample *)left)->stage, *b = ((const sample *)right)->stage;
    return a->name != b->name ? THOCK_COMPARE(a->name->index, b->name->index) : THOCK_COMPARE(a, b);
}

static int by_place(const void *left, const void *right)
{
    const draft *a = left, *b = right;
    return a->mean_place != b->mean_place ? THOCK_COMPARE(a->mean_place, b->mean_place)
                                          : thock_compare_names(a->row.name, b->row.name);
}

/* `values` has room for `count`. */
static draft draft_row(const sample *samples, size_t count, double *values, thock_tally *tally)
{
    draft result = {.row.name = samples->stage->name};
    for (size_t i = 0; i < count; i++) {
        values[i] = thock_log_wall_ms(samples[i].stage);
        result.mean_place += samples[i].place / (double)count;
        if (samples[i].stage->within)
            thock_tally_add(tally, samples[i].stage->within, 1);
    }
    result.row.within = thock_tally_take_largest(tally).name;
    result.row.wall_ms = thock_summarize(values, count);

    size_t measured = 0;
    for (size_t i = 0; i < count; i++) {
        if (!isnan(samples[i].stage->cpu_ms))
            values[measured++] = samples[i].stage->cpu_ms;
    }
    result.row.cpu_ms = thock_summarize(values, measured);
    return result;
}

static void list_row(thock_kind_summary *kind, draft *drafts, size_t count, draft *parent,
                     int depth)
{
    parent->listed = true;
    parent->row.depth = depth;
    kind->rows[kind->row_count++] = parent->row;
    for (size_t i = 0; i < count && depth < THOCK_LOG_MAX_DEPTH; i++) {
        if (!drafts[i].listed && drafts[i].row.within == parent->row.name)
            list_row(kind, drafts, count, &drafts[i], depth + 1);
    }
}

static void list_rows(thock_kind_summary *kind, draft *drafts, size_t count)
{
    thock_sort_by(drafts, count, sizeof *drafts, by_place);
    for (size_t i = 0; i < count; i++) {
        if (!drafts[i].row.within)
            list_row(kind, drafts, count, &drafts[i], 0);
    }
    for (size_t i = 0; i < count; i++) { /* those whose parent was never stamped */
        if (!drafts[i].listed)
            list_row(kind, drafts, count, &drafts[i], 1);
    }
}

/* Fills kind->rows from its jobs. False when memory runs out. */
static bool summarize_stages(thock_kind_summary *kind, const thock_log_job *const *jobs,
                             size_t job_count, thock_tally *tally)
{
    size_t count = 0;
    for (size_t i = 0; i < job_count; i++)
        count += jobs[i]->stage_count;
    if (count == 0)
        return true;
    sample *samples = calloc(count, sizeof *samples), *next = samples;
    if (!samples)
        return false;
    for (size_t i = 0; i < job_count; i++) {
        for (uint32_t at = 0; at < jobs[i]->stage_count; at++)
            *next++ = (sample){&jobs[i]->stages[at], (at + 0.5) / jobs[i]->stage_count};
    }
    thock_sort_by(samples, count, sizeof *samples, by_name);

    size_t name_count = 1;
    for (size_t i = 1; i < count; i++)
        name_count += samples[i].stage->name != samples[i - 1].stage->name;
    double *values = malloc(count * sizeof *values);
    draft *drafts = malloc(name_count * sizeof *drafts);
    kind->rows = malloc(name_count * sizeof *kind->rows);
    bool allocated = values && drafts && kind->rows;
    size_t drafted = 0;
    for (size_t first = 0, end = 1; allocated && first < count; first = end++) {
        while (end < count && samples[end].stage->name == samples[first].stage->name)
            end++;
        drafts[drafted++] = draft_row(samples + first, end - first, values, tally);
    }
    list_rows(kind, drafts, drafted);
    free(samples);
    free(values);
    free(drafts);
    return allocated;
}

static int by_kind_then_id(const void *left, const void *right)
{
    const thock_log_job *a = *(const thock_log_job *const *)left;
    const thock_log_job *b = *(const thock_log_job *const *)right;
    return a->kind != b->kind ? THOCK_COMPARE(a->kind->index, b->kind->index)
                              : THOCK_COMPARE(a->id, b->id);
}

static int sounds_first(const void *left, const void *right)
{
    const thock_kind_summary *a = left, *b = right;
    bool a_silent = a->silent == a->planned, b_silent = b->silent == b->planned;
    return a_silent != b_silent ? a_silent - b_silent : thock_compare_names(a->name, b->name);
}

static int commonest_first(const void *left, const void *right)
{
    const thock_wait_count *a = left, *b = right;
    return a->jobs != b->jobs ? THOCK_COMPARE(b->jobs, a->jobs)
                              : thock_compare_names(a->name, b->name);
}

static bool count_sounds(thock_kind_summary *kind, const thock_log_job *const *jobs, size_t count,
                         double late_ms)
{
    double *delays_ms = malloc(count * sizeof *delays_ms);
    kind->missing_voices = malloc(count * sizeof *kind->missing_voices);
    bool allocated = delays_ms && kind->missing_voices;
    for (size_t i = 0; allocated && i < count; i++) {
        double delay_ms = thock_log_delay_ms(jobs[i]);
        if (!jobs[i]->is_sound) {
            kind->silent++;
        } else if (isnan(delay_ms)) {
            kind->missing_voices[kind->missing++] = jobs[i]->voice;
        } else {
            delays_ms[kind->started++] = delay_ms;
            kind->late += delay_ms > late_ms;
            kind->estimated += jobs[i]->estimated;
        }
    }
    kind->callback_delay_ms = thock_summarize(delays_ms, kind->started);
    free(delays_ms);
    return allocated;
}

/* A nested wait is a cause, and time in a queue only the effect of other jobs' waits. So a stage
 * with no thread counts only in a job that has no nested wait. */
static const thock_log_name *dominant_wait(const thock_log_job *job, thock_tally *tally)
{
    for (size_t i = 0; i < job->stage_count; i++)
        thock_tally_add_wait(tally, &job->stages[i], thock_log_wall_ms(&job->stages[i]));
    const thock_log_name *nested = thock_tally_take_largest(tally).name;
    if (nested)
        return nested;
    for (size_t i = 0; i < job->stage_count; i++) {
        if (!job->stages[i].thread)
            thock_tally_add(tally, job->stages[i].name, thock_log_wall_ms(&job->stages[i]));
    }
    return thock_tally_take_largest(tally).name;
}

static bool count_dominant_waits(thock_kind_summary *kind, const thock_log_job *const *jobs,
                                 size_t count, thock_tally *tally)
{
    const thock_log_name **waits = calloc(count, sizeof(void *));
    if (!waits)
        return false;
    for (size_t i = 0; i < count; i++)
        waits[i] = jobs[i]->is_sound ? NULL : dominant_wait(jobs[i], tally);
    for (size_t i = 0; i < count; i++) {
        if (waits[i])
            thock_tally_add(tally, waits[i], 1);
    }
    free(waits);

    kind->dominant_waits = malloc((tally->touched_count + 1) * sizeof *kind->dominant_waits);
    for (size_t i = 0; kind->dominant_waits && i < tally->touched_count; i++) {
        const thock_log_name *name = tally->touched[i];
        kind->dominant_waits[kind->dominant_wait_count++] =
            (thock_wait_count){name, (size_t)tally->amounts[name->index]};
    }
    thock_tally_take_largest(tally);
    thock_sort_by(kind->dominant_waits, kind->dominant_wait_count, sizeof *kind->dominant_waits,
                  commonest_first);
    return kind->dominant_waits != NULL;
}

/* `jobs` is in order of kind. */
static thock_status summarize_each(thock_trace_result *result, const thock_log_job *const *jobs,
                                   size_t job_count, thock_tally *tally, thock_error *error)
{
    size_t row_count = 0;
    for (size_t first = 0; first < job_count;) {
        thock_kind_summary *kind = &result->kinds[result->kind_count++];
        size_t count = 1;
        while (first + count < job_count && jobs[first + count]->kind == jobs[first]->kind)
            count++;
        *kind = (thock_kind_summary){.name = jobs[first]->kind, .planned = count};
        if (!count_sounds(kind, jobs + first, count, result->late_ms) ||
            !count_dominant_waits(kind, jobs + first, count, tally) ||
            !summarize_stages(kind, jobs + first, count, tally))
            return THOCK_OUT_OF_MEMORY(error);
        row_count += kind->row_count;
        if (row_count > THOCK_TRACE_MAX_STAGE_ROWS)
            return THOCK_FAIL(error, THOCK_TOO_LARGE,
                              "The trace has more than %d different pairs of a kind and a stage, "
                              "the limit. Keep ids and counters out of their names.",
                              THOCK_TRACE_MAX_STAGE_ROWS);
        result->sounds += kind->planned - kind->silent;
        result->started += kind->started;
        result->late += kind->late;
        result->missing += kind->missing;
        result->estimated += kind->estimated;
        first += count;
    }
    thock_sort_by(result->kinds, result->kind_count, sizeof *result->kinds, sounds_first);
    return THOCK_OK;
}

thock_status thock_summarize_kinds(thock_trace_result *result, thock_tally *tally,
                                   thock_error *error)
{
    const thock_log *log = result->log;
    size_t job_count = log->job_count - log->unplanned_jobs;
    const thock_log_job **jobs = calloc(job_count + 1, sizeof(void *));
    result->kinds = calloc(log->name_count + 1, sizeof *result->kinds);
    if (!jobs || !result->kinds) {
        free(jobs);
        return THOCK_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < job_count; i++)
        jobs[i] = &log->jobs[i];
    thock_sort_by(jobs, job_count, sizeof(void *), by_kind_then_id);
    thock_status status = summarize_each(result, jobs, job_count, tally, error);
    free(jobs);
    return status;
}
