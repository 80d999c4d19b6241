/* A steady tone: a few sines. Once they are known, they are the recording's own reference. */
#ifndef MEASURE_GLITCH_TONE_H
#define MEASURE_GLITCH_TONE_H

#include "measure/glitch/audio.h"

enum { TONE_MAX_PARTIALS = 12, TONE_MAX_DELAY_FRAMES = 1 << 16 };

typedef struct {
    double radians_per_frame;
    double cosine, sine; /* the weights, with the phase counted from frame 0 */
} tone_partial;

static inline double partial_power(const tone_partial *partial)
{
    return square(partial->cosine) + square(partial->sine);
}

typedef struct {
    tone_partial partials[TONE_MAX_PARTIALS]; /* the strongest first */
    size_t count;
    double offset;       /* a constant that rides on the tone */
    double cycle_frames; /* after which it sounds the same; 0 if that is longer than any fault */
} steady_tone;

/* values[i] is the tone at position + i * step. */
void tone_render(const steady_tone *tone, double position, double step, float *values,
                 size_t count);

/* Fits the weights to a signal that starts at `position`. Returns the share of its power that is
 * left. */
double tone_fit(steady_tone *tone, double position, double step, thock_signal signal);

/* Likewise, but silences the faint partials. A codec's side bands lie too close to be told apart in
 * a short signal, and their weights would be wild beyond it. */
double tone_refit(steady_tone *tone, double position, double step, thock_signal signal);

/* The delay that best turns one set of weights into the other. Of several, it is the nearest. */
double tone_delay(const steady_tone *before, const steady_tone *after);

/* The shortest delay that sounds the same. */
static inline double tone_wrapped(const steady_tone *tone, double delay_frames)
{
    return tone->cycle_frames > 0 ? remainder(delay_frames, tone->cycle_frames) : delay_frames;
}

/* Whether two sets of weights differ by no more than a codec or slow adaptation would make them. */
bool tone_is_same(const steady_tone *a, const steady_tone *b);

/* Moves the frequencies towards the signal's, which must be within a fraction of a cycle. */
void tone_tune(steady_tone *tone, thock_signal signal);

/* Takes `share` of a small misfit into the weights. `error` starts at `position`. */
void tone_adapt(steady_tone *tone, double position, double step, thock_signal error, double share);

enum { TONE_LOOKS = 32, TONE_LOOK_FRAMES = 8192 };

/* Windows spread over a channel's length. {0} has none. */
typedef struct {
    int64_t count, frames, firsts[TONE_LOOKS];
    float samples[TONE_LOOKS][TONE_LOOK_FRAMES];
} tone_looks;

/* Adds those that start before `until`. */
void tone_take_looks(tone_looks *looks, const glitch_audio *audio, int channel, int64_t until);

typedef enum {
    TONE_NONE,
    TONE_STEADY, /* one fills most of the channel's sound */
    TONE_BROKEN, /* a sine does, with breaks too close together to tell apart */
    TONE_NO_MEMORY
} tone_finding;

tone_finding tone_survey(tone_looks *taken, double peak, steady_tone *tone);

#endif
