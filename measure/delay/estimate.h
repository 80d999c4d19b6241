/* The delay estimator. A live loopback and a saved recording both go through it. */
#ifndef MEASURE_DELAY_ESTIMATE_H
#define MEASURE_DELAY_ESTIMATE_H

#include "measure/delay/arrivals.h"
#include "measure/delay/scan.h"
#include "measure/delay/slices.h"
#include "measure/figure/course.h"

typedef enum {
    DELAY_ABSENT,
    DELAY_PARTIAL, /* only `heard` came at this delay; the figures are rough */
    DELAY_AMBIGUOUS,
    DELAY_FOUND
} delay_outcome;

/* How the direct sound was timed, from the finest way to the coarsest. */
typedef enum {
    DELAY_BY_CREST,    /* the wave's own peak: the path delays all frequencies alike */
    DELAY_BY_ENVELOPE, /* it smears them, as a loudspeaker does */
    DELAY_BY_OUTLINE   /* the reference is a tone, with only its starts and stops to go by */
} delay_timing;

typedef struct {
    delay_outcome outcome;
    delay_timing timing;
    size_t channel;           /* from 0 */
    delay_line line;          /* of the strongest path's direct sound */
    double systematic_frames; /* the error that listening longer would not lessen */
    double onset_frames;      /* the part of that which is for other candidates for the onset */
    bool inverted, clipped;
    double gain, peak_to_noise;
    /* Of the reference: what the recording has room for, and what came in it. */
    thock_span covered, heard;
    bool agreed; /* enough of the reference came to be sure of it, even if not all */
    bool starts_late, ends_early;
    delay_runner_up runner_up;
    delay_paths paths;
} delay_estimate;

/* Finds the reference in the recording, at one of `lags`. `guess` only leads to the drift.
 * `estimate` comes zeroed. False when memory runs out. */
bool delay_estimate_by_pulse(const delay_pair *pair, thock_lag guess, thock_span lags,
                             delay_estimate *estimate);

/* The truth lies within ± this of thock_lag_at(estimate->line.lag, frame). */
double delay_uncertainty_frames(const delay_estimate *estimate, double frame);

#endif
