/* How one channel of a recording plays its source, and how far the two differ. */
#ifndef MEASURE_GLITCH_PLAYBACK_H
#define MEASURE_GLITCH_PLAYBACK_H

#include "measure/dsp/interpolate.h"
#include "measure/glitch/tone.h"

enum {
    CELL_FRAMES = 32,                   /* the smallest piece that is judged by itself */
    SIDE_FRAMES = 2 * CELL_FRAMES,      /* what a short fault is held against */
    BLOCK_FRAMES = 256,                 /* the smallest piece that is checked or not */
    MARGIN_FRAMES = 2 * BLOCK_FRAMES,   /* what is seen on each side of a step */
    STEP_FRAMES = 4096,                 /* the most that is judged at once */
    LOOK_BACK_FRAMES = 8 * STEP_FRAMES, /* long enough to tell one bar from another */
    VIEW_FRAMES = STEP_FRAMES + 2 * MARGIN_FRAMES,
    MAX_RATE_RATIO = 16,
};

typedef struct {
    const glitch_audio *recording;
    int channel;
    const glitch_audio *reference; /* NULL when the source is a tone */
    thock_span sounding;           /* of the reference, from its first audible frame to its last */
    bool dies_away;                /* the reference is an effect, as in naming_rules */
    double audible_power;          /* in the recording */
    double quantum;                /* the recording's smallest step; 0 if it is not known */
    const thock_interpolator *interpolator;
    bool is_altered; /* so far, a codec or a filter seems to have changed the shape of the waves */
    bool stays_altered; /* for so long that it is taken as certain */
} comparison;

/* A sine stays a sine on any path, but a reference does not stay itself. */
static inline bool is_filtered(const comparison *pair)
{
    return pair->is_altered && pair->reference;
}

/* One explanation of the recording. Its gain is 0 until the source has been found. */
typedef struct {
    int64_t frame;
    double position, step; /* in the source, at that frame; and its frames to each one heard */
    double gain;
    double echo_frames, echo_gain; /* a second copy: how much later, and its gain over the first */
    int channel;                   /* of the reference, or GLITCH_MIXED_DOWN */
    steady_tone tone;
} playback;

static inline double playback_position(const playback *model, int64_t frame)
{
    return model->position + model->step * (double)(frame - model->frame);
}

/* The frame at which it plays the source's first. */
static inline int64_t playback_start(const playback *model)
{
    return model->frame - llround(model->position / model->step);
}

static inline playback playback_delayed(playback model, double frames)
{
    model.position -= frames * model.step;
    return model;
}

/* How much later `after` plays the source than `before` would, at `frame`. */
static inline double playback_delay(const playback *before, const playback *after, int64_t frame)
{
    return (playback_position(before, frame) - playback_position(after, frame)) / before->step;
}

/* The source's frames to each one heard, without drift. */
static inline double nominal_step(const comparison *pair)
{
    return pair->reference ? pair->reference->sample_rate / pair->recording->sample_rate : 1;
}

/* Whether the source has been found, and has something audible left to play. */
bool playback_is_under_way(const comparison *pair, const playback *model, int64_t frame);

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

static inline view view_part(view whole, thock_span span)
{
    return (view){thock_signal_view(whole.heard, span), thock_signal_view(whole.expected, span)};
}

/* Pre-emphasis takes this share of each sample from the next: 0 leaves the sound as it is, and 1
 * leaves its slope. Fills `samples`. */
thock_signal emphasized(thock_signal signal, double emphasis, float *samples);

/* Sums of squares, and of the product of the two. */
typedef struct {
    double frames, heard, expected, product;
} energies;

/* Under an emphasis, which leaves out the view's first frame. */
energies energies_in(view seen, thock_span span, double emphasis);

/* Never negative, since a change of polarity is a fault. */
static inline double best_gain(energies sums)
{
    return sums.product > 0 ? sums.product / sums.expected : 0;
}

static inline double error_at_gain(energies sums, double gain)
{
    double error = sums.heard - gain * (2 * sums.product - gain * sums.expected);
    return error > 0 ? error : 0;
}

static inline double least_error(energies sums)
{
    return error_at_gain(sums, best_gain(sums));
}

static inline bool is_clear(energies sums)
{
    return least_error(sums) < COVERED_SHARE * sums.heard;
}

static inline bool is_heard_in(energies sums)
{
    return 2 * least_error(sums) < sums.heard;
}

/* Of the two shares of a view that are left at the best gain, in level and in slope. Chance often
 * favours one, so models are compared by the product, with `floor` added to each share. */
typedef struct {
    double least, product;
} misfit;

misfit misfit_in(view seen, double floor);

/* Whether audible other sound would hide a glitch in `span`, both in level and in slope. */
bool is_covered(const comparison *pair, view seen, thock_span span);

/* What is left once each block has its own gain. */
typedef struct {
    double share;    /* of what was heard */
    double emphasis; /* that whitens it: near 0 for hiss, and near 1 for a voice */
    bool is_white;
} residual;

residual residual_of(view seen, int64_t block_frames);

/* The search for the frame at which a change from one sound to another leaves the least error. */
typedef struct {
    int64_t frame;
    double cost; /* of staying with the first sound to the end, over that; {0} has seen nothing */
} splice;

/* Goes on through `heard`, but for its first frame. Of equal frames it takes the last. */
splice splice_through(splice best, thock_signal heard, thock_signal before, thock_signal after,
                      double emphasis);

/* Returns the energy of `target` that the weighted terms, 5 at most, leave. `ridges` may be NULL.
 */
double least_squares(const float *const *terms, size_t size, const float *target, size_t count,
                     const double *ridges, double *weights);

/* Follows the slow changes of gain, delay and drift in what was just seen through this model. */
void fit_tracking(const comparison *pair, playback *model, view seen, double emphasis);

/* Fits a model that is new, its polarity and second copy too. Its delay must be right to a fraction
 * of a cycle. False, and no fit, if it explains too little of `span` to be worth one. */
bool fit_afresh(const comparison *pair, playback *model, thock_span span);

#endif
