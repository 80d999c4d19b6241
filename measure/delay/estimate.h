/* The delay estimator. A live loopback and a saved recording both go through it. */
#ifndef MEASURE_DELAY_ESTIMATE_H
#define MEASURE_DELAY_ESTIMATE_H

#include "measure/delay/drift.h"
#include "measure/figure/course.h"

enum { DELAY_MAX_ARRIVALS = 16, DELAY_PLOT_POINTS = 1000 };

typedef enum {
    DELAY_ABSENT,
    DELAY_PARTIAL, /* only `heard` came at this delay; the figures are rough */
    DELAY_AMBIGUOUS,
    DELAY_FOUND
} delay_outcome;

/* How the direct sound was timed, from the finest way to the coarsest. */
typedef enum {
    DELAY_BY_CREST,    /* the path delays all frequencies alike */
    DELAY_BY_ENVELOPE, /* it smears them, as a loudspeaker does */
    DELAY_BY_OUTLINE   /* the reference is a tone, with only its starts and stops to go by */
} delay_timing;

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
    delay_outcome outcome;
    delay_timing timing;
    delay_line line;    /* of the strongest path's direct sound */
    double blur_frames; /* doubt that is not noise */
    double open_frames; /* the part of that which is for other candidates for the direct sound */
    bool inverted, clipped;
    double gain;
    double clarity; /* the response's peak over the RMS of its noise */
    /* Of the reference: what the recording has room for, and what came in it. */
    thock_span covered, heard;
    bool agreed; /* enough of the reference came to be sure of it, even if not all */
    bool starts_late, ends_early;
    double rival_after_frames;                  /* where an ambiguous reference fits as well */
    delay_arrival arrivals[DELAY_MAX_ARRIVALS]; /* the strongest first */
    size_t arrival_count;
    delay_plot plot;
} delay_estimate;

/* Finds the reference in the recording, at one of `lags`. `guess` comes from delay_scan, and only
 * leads to the drift. False when memory runs out. */
bool delay_estimate_pair(const delay_pair *pair, thock_lag guess, thock_span lags,
                         delay_estimate *estimate);

/* The truth lies within ± this of thock_lag_at(estimate->line.lag, frame). */
double delay_uncertainty_frames(const delay_estimate *estimate, double frame);

#endif
