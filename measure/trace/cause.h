/* What made each slow sound late. */
#ifndef MEASURE_TRACE_CAUSE_H
#define MEASURE_TRACE_CAUSE_H

#include "measure/trace/tally.h"

/* Fills the causes and the notices of a result that is otherwise complete. */
void thock_find_causes(thock_trace_result *result, thock_tally *tally);

#endif
