/* How one channel of a recording plays its source, and how far the two differ. */
#ifndef MEASURE_GLITCH_REFERENCE_PLAYBACK_H
#define MEASURE_GLITCH_REFERENCE_PLAYBACK_H

#include "measure/dsp/interpolate.h"
#include "measure/glitch/tone/tone.h"

enum {
    CELL_FRAMES = 32,   /* the smallest piece that is judged by itself */
    VIEW_FRAMES = 8192, /* the largest */
    MAX_RATE_RATIO = 16,
};

typedef struct {
    const glitch_audio *recording;
    int channel;
    const glitch_audio *reference; /* NULL when the source is a tone */
    thock_span sounding;           /* of the reference, from its first audible frame to its last */
    double audible_power;          /* in the recording */
    const thock_interpolator *interpolator;
    bool is_filtered; /* of late the path has changed the shape of the waves */
} comparison;

/* One explanation of the recording. With a gain of 0 the source is absent, and `held` is heard. */
typedef struct {
    int64_t frame;
    double position, step; /* in the source, at that frame; and its frames to each one heard */
    double gain;
    double echo_frames, echo_gain; /* a second copy: how much later, and its gain over the first */
    int channel;                   /* of the reference, or GLITCH_MIXED_DOWN */
    float held;
    steady_tone tone;
} playback;

double playback_position(const playback *model, int64_t frame);
playback playback_delayed(playback model, double frames);

/* How much later `after` plays the source than `before` would, at `frame`. */
double playback_delay(const playback *before, const playback *after, int64_t frame);

/* Whether the source's frames fall on the recording's, as in a capture inside the mixer. */
bool playback_is_on_frames(const playback *model);

/* Whether the reference has nothing audible left to play. */
bool playback_has_ended(const comparison *pair, const playback *model, int64_t frame);

/* The sound that the model expects. Fills `samples`. */
thock_signal playback_render(const comparison *pair, const playback *model, thock_span span,
                             float *samples);

/* What was heard and what was expected, over the same frames. */
typedef struct {
    thock_signal heard, expected;
} view;

typedef struct {
    float heard[VIEW_FRAMES], expected[VIEW_FRAMES];
} view_room;

view view_read(const comparison *pair, const playback *model, thock_span span, view_room *room);
view view_part(view whole, thock_span span);

typedef struct {
    double frames;
    double heard, expected, error; /* sums of squares */
    double product;                /* of heard and expected */
    double error_sum;
} energies;

/* The sums over `span`, after `emphasis` times each sample is taken from the next. An emphasis of 0
 * leaves the sound alone, and 1 leaves its slope. The view's first frame is left out. */
energies energies_in(view seen, thock_span span, double emphasis);

/* The emphasis that best flattens the error's spectrum: near 0 for hiss, and near 1 for a voice or
 * a change of the bass. Under it each frame says as much as it can. */
double best_emphasis(view seen);

static inline double error_at_gain(energies sums, double gain)
{
    return sums.heard - gain * (2 * sums.product - gain * sums.expected);
}

/* The error that is left at the best gain of the same sign. */
static inline double error_at_best_gain(energies sums)
{
    return sums.product > 0 ? sums.heard - square(sums.product) / sums.expected : sums.heard;
}

/* Whether the error, less any constant in it, could be heard. */
bool is_error_audible(const comparison *pair, energies plain);

/* Whether other sound is so loud in `span`, in level and in slope, that it would hide a glitch. */
bool is_covered(const comparison *pair, view seen, thock_span span);

#endif
