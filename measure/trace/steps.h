/* The steps from a log to a result, and the tools that they share. For this folder alone. */
#ifndef MEASURE_TRACE_STEPS_H
#define MEASURE_TRACE_STEPS_H

#include "measure/trace/analysis.h"

#include <stdlib.h>
#include <string.h>

/* Every order here ends in a tie-break, so that the order of a file's lines never shows. */
#define THOCK_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static inline int thock_compare_names(const thock_log_name *a, const thock_log_name *b)
{
    return a == b ? 0 : strcmp(a ? a->text : "", b ? b->text : "");
}

/* qsort, which may not be given NULL even for no items. */
static inline void thock_sort_by(void *items, size_t count, size_t item_bytes,
                                 int (*compare)(const void *, const void *))
{
    if (items && count > 1)
        qsort(items, count, item_bytes, compare);
}

/* Adds up amounts by name; {0} is empty. A step visits only the names that were touched. */
typedef struct {
    double amounts[THOCK_LOG_MAX_NAMES]; /* by a name's index, as is the next */
    bool is_touched[THOCK_LOG_MAX_NAMES];
    const thock_log_name *touched[THOCK_LOG_MAX_NAMES];
    size_t touched_count;
} thock_tally;

void thock_tally_add(thock_tally *tally, const thock_log_name *name, double amount);

/* Adds to a nested stage, and takes as much from a parent that is nested too: of waits within
 * waits, the time belongs to the innermost. Ignores a stage that is not nested. */
void thock_tally_add_wait(thock_tally *tally, const thock_log_stage *stage, double wait_ms);

/* The largest amount above zero. Empties the tally. */
thock_named_time thock_tally_take_largest(thock_tally *tally);

/* THOCK_BAD_FILE if two plans share a job id. */
thock_status thock_log_join(thock_log *log, const char *path, thock_error *error);

/* Fills result->kinds and the result's totals, from its log and late_ms. After a failure,
 * what was filled is still to be freed. */
thock_status thock_summarize_kinds(thock_trace_result *result, thock_tally *tally,
                                   thock_error *error);

/* Fills all of `slow` but its cause, from slow->job, in one pass over the log's stages. Lists
 * `max_listed` blockers at most. False when memory runs out; free it either way. */
bool thock_explain_sound(const thock_log *log, thock_tally *tally, size_t max_listed,
                         thock_slow_sound *slow);

#endif
