/* The loop's hits as a trace that `thock trace` reads. */
#ifndef MEASURE_CLOCKS_TRACING_H
#define MEASURE_CLOCKS_TRACING_H

#include "measure/clocks/game.h"

#include <thock/trace.h>

/* *trace is NULL if the config asks for none; the others then do nothing. */
thock_status open_clocks_trace(const clocks_config *config, const audio_stream_info *stream,
                               thock_trace **trace, thock_error *error);

/* Once the hit is done with. */
void trace_hit(thock_trace *trace, int64_t job, const game_hit *hit);

/* A trace that could not be written costs a warning, not the result. */
void close_clocks_trace(thock_trace *trace, thock_notices *notices);

#endif
