/* Sound that is read in pieces, at any place, so that its length costs no memory. */
#ifndef MEASURE_GLITCH_COMMON_AUDIO_H
#define MEASURE_GLITCH_COMMON_AUDIO_H

#include "calib/support/error.h"
#include "measure/dsp/signal.h"

enum { GLITCH_MAX_CHANNELS = 32, GLITCH_MIXED_DOWN = -1 };

typedef struct {
    const char *name;
    double sample_rate;
    int channels;
    size_t sample_bytes; /* 0 in a compressed format */
    int64_t frames;
    /* Fills `to`, with silence wherever it lies outside the sound. */
    void (*read)(void *user, int channel, thock_signal to);
    void *user;
} glitch_audio;

/* Reads `span` of a channel, or of GLITCH_MIXED_DOWN, into `samples`. */
thock_signal glitch_read(const glitch_audio *audio, int channel, thock_span span, float *samples);

/* Keeps `path`. Closing adds the warnings about a damaged file. */
thock_status glitch_open_file(const char *path, glitch_audio *audio, thock_error *error);
void glitch_close_file(glitch_audio *audio, thock_notices *notices);

static inline thock_span span_from(int64_t first, int64_t frames)
{
    return (thock_span){first, first + frames};
}

static inline int64_t earlier(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t later(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline double square(double value)
{
    return value * value;
}

static inline double mean_square(thock_signal signal)
{
    return signal.count ? thock_signal_energy(signal) / (double)signal.count : 0;
}

#endif
