/* Adds up amounts by name, and finds the largest. */
#ifndef MEASURE_TRACE_TALLY_H
#define MEASURE_TRACE_TALLY_H

#include "measure/trace/analysis.h"

/* Each step costs no more than the names that were touched, however many the log has. */
typedef struct {
    double *amounts; /* by a name's index; NaN until touched */
    const thock_log_name **touched;
    size_t touched_count;
} thock_tally;

/* False when memory runs out. Free it either way. */
bool thock_tally_init(thock_tally *tally, const thock_log *log);
void thock_tally_free(thock_tally *tally);

void thock_tally_add(thock_tally *tally, const thock_log_name *name, double amount);

/* Adds to a nested stage, and takes as much from a parent that is nested too: of waits within
 * waits, the time belongs to the innermost. Ignores a stage that is not nested. */
void thock_tally_add_wait(thock_tally *tally, const thock_log_stage *stage, double wait_ms);

/* The largest amount above zero. Empties the tally. */
thock_named_time thock_tally_take_largest(thock_tally *tally);

#endif
