#include "measure/trace/stage_rows.h"

#include "measure/trace/order.h"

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

/* `samples` is in order of name. */
static bool summarize_samples(thock_kind_summary *kind, const sample *samples, size_t count,
                              thock_tally *tally)
{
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
    free(values);
    free(drafts);
    return allocated;
}

bool thock_summarize_stages(thock_kind_summary *kind, const thock_log_job *const *jobs,
                            thock_tally *tally)
{
    size_t count = 0;
    for (size_t i = 0; i < kind->planned; i++)
        count += jobs[i]->stage_count;
    if (count == 0)
        return true;
    sample *samples = calloc(count, sizeof *samples), *next = samples;
    if (!samples)
        return false;
    for (size_t i = 0; i < kind->planned; i++) {
        for (uint32_t at = 0; at < jobs[i]->stage_count; at++)
            *next++ = (sample){&jobs[i]->stages[at], (at + 0.5) / jobs[i]->stage_count};
    }
    thock_sort_by(samples, count, sizeof *samples, by_name);
    bool done = summarize_samples(kind, samples, count, tally);
    free(samples);
    return done;
}
