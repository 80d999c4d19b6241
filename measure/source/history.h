/* The last seconds of what a stream played and heard. */
#ifndef MEASURE_SOURCE_HISTORY_H
#define MEASURE_SOURCE_HISTORY_H

#include "measure/device/stream.h"
#include "measure/dsp/signal.h"

typedef struct {
    thock_signal played;
    thock_signal heard[AUDIO_MAX_INPUT_CHANNELS];
    size_t channels, capacity;
} stream_history;

/* It always holds the last `kept_frames`. False when memory runs out; free it in either case. */
bool history_init(stream_history *history, size_t channels, size_t kept_frames);
void history_free(stream_history *history);

/* `heard` is interleaved. With `played` NULL, that is kept as silence. */
void history_add(stream_history *history, const float *played, const float *heard, size_t frames);

/* The frames added so far. */
static inline int64_t history_now(const stream_history *history)
{
    return thock_signal_span(history->played).end;
}

#endif
