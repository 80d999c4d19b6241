/* Holds one channel of a recording against an account of how its source was played. */
#ifndef MEASURE_GLITCH_REFERENCE_COMPARE_H
#define MEASURE_GLITCH_REFERENCE_COMPARE_H

#include "measure/dsp/interpolate.h"
#include "measure/glitch/tone/tone.h"

enum {
    CELL_FRAMES = 32, /* the error is judged over this many frames */
    CHUNK_CELLS = 16,
    CHUNK_FRAMES = CELL_FRAMES * CHUNK_CELLS,
    MAX_FIT_FRAMES = 4096,
    MAX_RATE_RATIO = 16,
};

/* An account of the recording: which part of the source sounds when, and how loud. */
typedef struct {
    int64_t frame;   /* of the recording, at which `position` and `gain` hold */
    double position; /* in the source's frames */
    double step;     /* the source's frames to each of the recording's */
    double gain, gain_per_frame;
    double echo_frames, echo_gain; /* a second copy: how much later, and its gain over the first */
    float floor, ceiling;          /* where the sound is clipped; 0: nowhere */

    /* With a gain of 0, these stand in for the source. */
    int64_t repeat_frames; /* the recording itself, this much earlier */
    float held;            /* a constant */
    double slack;          /* error power that is allowed besides the usual */
    double lag_slack;      /* likewise, as a variance of the delay in frames² */
} playback;

/* The error power that is usual on this path is noise, plus shares of the sound's own powers. */
typedef struct {
    double noise;
    double level_share;
    double treble_share; /* filters and resamplers differ most there */
    /* A cell's mean error, which an analogue path causes by shifting the bass. */
    double rumble;
    double tail;         /* more of it, dying away after a fault */
    bool ignores_rumble; /* there is so much that it says nothing */
    double lag_variance; /* frames², which costs that share of the slope's power */
} tolerance;

typedef struct {
    const glitch_audio *recording;
    int channel;
    const glitch_audio *reference; /* NULL when the source is `tone` */
    int reference_channel;
    steady_tone tone;
    const thock_interpolator *interpolator;
    tolerance usual;
} comparison;

/* Powers, each a mean over the cell. */
typedef struct {
    double error, worst_error;   /* about the mean error */
    double mean_error, rumble;   /* not a power, and its square */
    double level, treble, slope; /* of the expected sound, here or in a cell next to it */
    double allowed, allowed_rumble;
} cell;

typedef struct {
    thock_signal heard, expected; /* `expected` reaches a cell further on each side */
    cell cells[CHUNK_CELLS];
    size_t cell_count;
    bool ignores_rumble;
    float samples[2][CHUNK_FRAMES + 2 * CELL_FRAMES];
} chunk;

/* How far an account holds, and the energies up to there. */
typedef struct {
    thock_span span;
    bool complete; /* it held as far as was asked, or to the end of the recording */
    double error, expected, allowed;
} agreement;

double playback_position(const playback *model, int64_t frame);
double playback_gain(const playback *model, int64_t frame);

/* The same account, stated at another frame. */
playback playback_at(playback model, int64_t frame);
playback playback_delayed(playback model, double frames);

/* How much later `after` plays the source than `before` would, at `frame`. */
double playback_delay(const playback *before, const playback *after, int64_t frame);

/* Whether the source's frames fall on the recording's, which no filter or second clock allows. */
bool playback_is_on_frames(const playback *model);

/* Whether it copies the reference sample for sample, as a capture inside the mixer does. */
bool playback_is_exact(const comparison *pair, const playback *model);

/* Each fills `samples`. */
thock_signal compare_heard(const comparison *pair, thock_span span, float *samples);
thock_signal compare_expected(const comparison *pair, const playback *model, thock_span span,
                              float *samples);

/* Takes up to CHUNK_FRAMES from the start of `span`. */
void compare_chunk(const comparison *pair, const playback *model, thock_span span, chunk *result);
bool cell_agrees(const cell *judged);

/* The first frame that disagrees, or the chunk's end. */
int64_t chunk_departure(const chunk *judged);

agreement compare_forwards(const comparison *pair, const playback *model, thock_span span);

/* The frame from which the account holds up to span.end. */
int64_t compare_backwards(const comparison *pair, const playback *model, thock_span span);

/* The energies over all of `span`, whether the account holds or not. */
agreement compare_throughout(const comparison *pair, const playback *model, thock_span span);

/* The frame in `span` at which a change from one account to the other leaves the least error.
 * Where both would do, `bias` (a power) favours `before` if positive and `after` if negative. */
int64_t compare_best_cut(const comparison *pair, const playback *before, const playback *after,
                         thock_span span, double bias);

/* Moves the usual error towards a cell's. */
void tolerance_learn(tolerance *usual, const cell *judged);

#endif
