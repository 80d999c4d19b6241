/* A trace's findings in words. */
#ifndef MEASURE_TRACE_VERDICT_H
#define MEASURE_TRACE_VERDICT_H

#include "measure/trace/tally.h"

/* Fills the verdicts and the warnings of a result that is otherwise complete. */
void thock_word_trace_result(thock_trace_result *result, thock_tally *tally);

#endif
