/* The counts and summaries of each kind of job. */
#ifndef MEASURE_TRACE_KINDS_H
#define MEASURE_TRACE_KINDS_H

#include "measure/trace/tally.h"

/* Fills result->kinds and the result's totals, from its log and late_ms. After a failure,
 * what was filled is still to be freed. */
thock_status thock_summarize_kinds(thock_trace_result *result, thock_tally *tally,
                                   thock_error *error);

#endif
