/* The delay estimator. A live loopback and a saved recording both go through it. */
#ifndef MEASURE_DELAY_ESTIMATE_H
#define MEASURE_DELAY_ESTIMATE_H

#include "measure/delay/slices.h"

typedef enum {
    DELAY_ABSENT,
    DELAY_PARTIAL, /* only `heard` came at this delay; the figures are rough */
    DELAY_AMBIGUOUS,
    DELAY_FOUND
} delay_outcome;

/* How the direct sound was timed, from the finest way to the coarsest. */
typedef enum {
    DELAY_BY_PEAK,     /* of the wave itself: the path delays all frequencies alike */
    DELAY_BY_ENVELOPE, /* it disperses them, as a loudspeaker does */
    DELAY_BY_EDGES     /* the reference is a tone, with only its starts and stops to go by */
} delay_timing;

/* A ghost is a peak that looks like a second path, but comes from a likeness between two parts of
 * the reference. Ghosts were seen at up to 1.6 times that likeness. */
#define DELAY_GHOST_GAIN 2.0

enum { DELAY_MAX_ARRIVALS = 16, DELAY_PLOT_POINTS = 1000 };

typedef struct {
    double after_frames; /* the strongest path's direct sound; negative if before */
    double level_db;     /* against the strongest path */
    size_t channel;      /* from 0 */
} delay_arrival;

/* The impulse response around the arrivals: the largest value in each step, with a peak of 1. */
typedef struct {
    double after_frames, step_frames;
    float values[DELAY_PLOT_POINTS];
    size_t count;
} delay_plot;

typedef struct {
    delay_arrival items[DELAY_MAX_ARRIVALS]; /* the main path, then the others by level */
    size_t count;
    delay_plot plot;
} delay_paths;

/* The best fit but one, on the same channel. */
typedef struct {
    double after_frames;
    double share; /* of the best one's gain; 0 if there is none */
} delay_runner_up;

typedef struct {
    delay_outcome outcome;
    delay_timing timing;
    size_t channel;      /* from 0 */
    delay_line line;     /* of the strongest path's direct sound, with the noise's SDs */
    double width_frames; /* how finely the shape of that sound's peak can be timed */
    double onset_frames; /* how much further back another candidate for it lies */
    bool inverted, clipped;
    double gain, peak_to_noise;
    /* Of the reference: what the recording has room for, and what came in it. */
    thock_span covered, heard;
    bool agreed; /* enough of the reference came to be sure of it, even if not all */
    bool starts_late, ends_early;
    delay_runner_up runner_up;
    delay_paths paths;
} delay_estimate;

/* Each finds the reference in the recording at one of `lags`, and is false when memory runs out.
 * `estimate` comes zeroed. `guess` only leads to the drift. Tones give no polarity. */
bool delay_estimate_broadband(const delay_pair *pair, thock_lag guess, thock_span lags,
                              delay_estimate *estimate);
bool delay_estimate_tones(const delay_pair *pair, thock_lag guess, thock_span lags,
                          delay_estimate *estimate);

/* The ± of thock_lag_at(estimate->line.lag, frame), and the part that no listening lessens. */
double delay_uncertainty_frames(const delay_estimate *estimate, double frame);
double delay_systematic_frames(const delay_estimate *estimate);

void delay_add_path(delay_paths *paths, delay_arrival arrival);

/* Fills paths->plot from a correlation. */
void delay_plot_paths(const delay_response *response, double direct_lag, delay_paths *paths);

#endif
