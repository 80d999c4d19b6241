/* The wall and CPU time of each stage, over the jobs of one kind. */
#ifndef MEASURE_TRACE_STAGE_ROWS_H
#define MEASURE_TRACE_STAGE_ROWS_H

#include "measure/trace/tally.h"

/* Fills kind->rows from its `planned` jobs. False when memory runs out. */
bool thock_summarize_stages(thock_kind_summary *kind, const thock_log_job *const *jobs,
                            thock_tally *tally);

#endif
