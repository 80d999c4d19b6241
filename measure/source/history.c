#include "measure/source/history.h"

#include <math.h>
#include <string.h>

enum { PARTS = 8 }; /* a full history drops its oldest part, so that it seldom moves */

bool history_init(stream_history *history, size_t channels, size_t kept_frames)
{
    size_t capacity = (kept_frames / (PARTS - 1) + 1) * PARTS;
    *history = (stream_history){.channels = channels, .capacity = capacity};
    bool ok = true;
    for (size_t i = 0; i <= channels; i++) {
        thock_signal *signal = i < channels ? &history->heard[i] : &history->played;
        *signal = thock_signal_new((thock_span){0, (int64_t)capacity});
        signal->count = 0;
        ok = ok && signal->samples;
    }
    return ok;
}

void history_free(stream_history *history)
{
    thock_signal_free(&history->played);
    for (size_t channel = 0; channel < history->channels; channel++)
        thock_signal_free(&history->heard[channel]);
}

static void append(thock_signal *signal, size_t capacity, const float *samples, size_t stride,
                   size_t frames)
{
    for (size_t frame = 0; frame < frames; frame++) {
        if (signal->count == capacity) {
            size_t dropped = capacity / PARTS;
            signal->count -= dropped;
            signal->first += (int64_t)dropped;
            memmove(signal->samples, signal->samples + dropped, signal->count * sizeof(float));
        }
        float sample = samples ? samples[frame * stride] : 0;
        signal->samples[signal->count++] = isfinite(sample) ? sample : 0;
    }
}

void history_add(stream_history *history, const float *played, const float *heard, size_t frames)
{
    append(&history->played, history->capacity, played, 1, frames);
    for (size_t channel = 0; channel < history->channels; channel++)
        append(&history->heard[channel], history->capacity, heard + channel, history->channels,
               frames);
}
