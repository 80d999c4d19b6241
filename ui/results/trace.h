/* The analysis of a trace, as text, as JSON and as a timeline for Perfetto. */
#ifndef UI_RESULTS_TRACE_H
#define UI_RESULTS_TRACE_H

#include "measure/trace/analysis.h"

#include <jansson.h>

/* Draws the worst few sounds with their largest blockers; with `details`, all of both. */
void print_trace(const thock_trace_result *result, bool details);
void print_slow_sounds(const thock_trace_result *result, bool details);

json_t *trace_json(const thock_trace_result *result, const char *path);

/* The Chrome trace format. Failed writes are left in the stream's error flag. */
void write_perfetto(FILE *file, const thock_trace_result *result);

#endif
