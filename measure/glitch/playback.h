/* How one channel of a recording plays its source, and how far the two differ. */
#ifndef MEASURE_GLITCH_PLAYBACK_H
#define MEASURE_GLITCH_PLAYBACK_H

#include "measure/dsp/interpolate.h"
#include "measure/glitch/tone.h"

enum {
    CELL_FRAMES = 32,   /* the smallest piece that is judged by itself */
    BLOCK_FRAMES = 256, /* the smallest that is checked or not */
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
    bool is_altered;    /* a codec or a filter has changed the shape of the waves */
    bool stays_altered; /* for so long that it is taken as certain */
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
    double excess;                 /* the sum of the error times what was expected */
} energies;

#define MAX_EMPHASIS 0.98 /* more would hide a low tone altogether */

/* The signal after `emphasis` times each sample is taken from the next. An emphasis of 0 leaves the
 * sound alone, and 1 leaves its slope. Fills `samples`. */
thock_signal emphasized(thock_signal signal, double emphasis, float *samples);

/* The sums over `span`, under an emphasis. The view's first frame is left out. */
energies energies_in(view seen, thock_span span, double emphasis);

/* The emphasis that best flattens the error's spectrum: near 0 for hiss, and near 1 for a voice or
 * a change of the bass. Under it each frame says as much as it can. */
double best_emphasis(view seen);

/* Never negative, since a change of polarity is a fault. */
static inline double best_gain(energies sums)
{
    return sums.expected > 0 && sums.excess > -sums.expected ? 1 + sums.excess / sums.expected : 0;
}

static inline double error_at_gain(energies sums, double gain)
{
    double error = sums.error - (gain - 1) * (2 * sums.excess - (gain - 1) * sums.expected);
    return error > 0 ? error : 0;
}

static inline double error_at_best_gain(energies sums)
{
    return error_at_gain(sums, best_gain(sums));
}

/* Returns the energy of `target` that the weighted terms leave. There are 7 at most. */
double least_squares(const float *const *terms, size_t size, const float *target, size_t count,
                     double *weights);

/* The error that the best smooth filter leaves; and whether that would hide no glitch. */
double error_at_best_filter(view seen, thock_span span, double emphasis);
bool is_filtered_copy(view seen, thock_span span);

/* What is left once each block has its own gain. */
typedef struct {
    double share;           /* of what was heard */
    double gain_share;      /* of the error, that those gains took away */
    double correlations[2]; /* with itself, one and two frames later */
} residual;

residual residual_of(view seen, size_t block_frames, float *samples);

/* Whether other sound is so loud in `span`, in level and in slope, that it would hide a glitch. */
bool is_covered(const comparison *pair, view seen, thock_span span);

/* Follows the slow changes of gain, delay and drift in what was just seen through this model. */
void fit_tracking(const comparison *pair, playback *model, view seen, double emphasis);

/* Fits a model that is new, its second copy too. Its delay must be right to a fraction of a cycle.
 * False, and no fit, if it explains too little of `span` to be worth one. */
bool fit_afresh(const comparison *pair, playback *model, thock_span span);

#endif
