/* Sound that is read in pieces, at any place, so that its length costs no memory. */
#ifndef MEASURE_GLITCH_AUDIO_H
#define MEASURE_GLITCH_AUDIO_H

#include "calib/support/error.h"
#include "measure/dsp/signal.h"

#include <math.h>

enum { GLITCH_MAX_CHANNELS = 32, GLITCH_MIXED_DOWN = -1 };

#define LONGEST_EFFECT_S 4.0 /* nearly all of a game's one-shot sounds are shorter */

/* The thresholds that all searches share. All but the first are ratios of energy. */
#define AUDIBLE_SHARE 0.01 /* of the peak: -40 dB */
#define CONTRAST 4.0       /* 6 dB: one explanation is far better than another */
#define COVERED_SHARE 0.1  /* -10 dB: an error above this would hide a glitch */
#define ALTERED_SHARE 0.01 /* -20 dB: a codec or a filter leaves about this much */
#define EXACT_SHARE 1e-5   /* -50 dB: a good resampler leaves less */
#define FINEST_SHARE 1e-6  /* -60 dB: an error below this is let pass, however exact the path */

typedef struct {
    const char *name;
    double sample_rate;
    int channels;
    size_t sample_bytes; /* 0 in a lossy format */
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

/* Whether silence stands for holes in a file's timestamps. Ask once it has been read through. */
bool glitch_has_holes(const glitch_audio *audio);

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

/* The smallest span that holds both. An empty one counts for nothing. */
static inline thock_span span_hull(thock_span a, thock_span b)
{
    if (a.end <= a.first || b.end <= b.first)
        return b.end <= b.first ? a : b;
    return (thock_span){earlier(a.first, b.first), later(a.end, b.end)};
}

static inline double mean_of(thock_signal signal)
{
    double sum = 0;
    for (size_t i = 0; i < signal.count; i++)
        sum += signal.samples[i];
    return sum / (double)signal.count;
}

static inline double square(double value)
{
    return value * value;
}

static inline double mean_square(thock_signal signal)
{
    return signal.count ? thock_signal_energy(signal) / (double)signal.count : 0;
}

/* The power that can be heard: a constant cannot. */
static inline double variance_of(thock_signal signal)
{
    return mean_square(signal) - square(mean_of(signal));
}

#endif
