/* The reference cut into slices of equal energy, each correlated on its own. Together they show
 * how a delay moves, how far it can be trusted, and whether all of the reference was heard. */
#ifndef MEASURE_DELAY_SLICES_H
#define MEASURE_DELAY_SLICES_H

#include "measure/delay/pair.h"
#include "measure/dsp/interpolate.h"

enum { DELAY_MAX_SLICES = 64 };

typedef struct {
    thock_span span; /* of the reference */
    double centre;   /* of its energy */
    double energy;
    double counted_energy; /* the same, with no one frame counting for much */
    thock_signal response;
} delay_slice;

typedef struct {
    delay_slice items[DELAY_MAX_SLICES];
    size_t count;
    double centre, energy; /* of them all */
} delay_slices;

/* Slices what the recording covers of the reference. Each response can be interpolated within
 * `reach` of `lag`. False when memory runs out. Free the slices in either case. */
bool delay_cut_slices(const delay_pair *pair, int64_t lag, int64_t reach, delay_slices *slices);
void delay_slices_free(delay_slices *slices);

/* Noise reaches this once in some 10^7 tries. */
#define DELAY_MIN_AGREEMENT 0.6

/* Where in the reference a pulse is present. */
typedef struct {
    /* The slices' sum over their root sum of squares, as a share of the most that it could be.
     * Near 1 when all agree; a chance likeness rests on a few of them. */
    double agreement;
    bool starts_late, ends_early; /* it is missing there, beyond doubt */
    thock_span heard;
    double gain, gain_sd; /* over that span: the mean, with its sign, and the slices' scatter */
} delay_presence;

delay_presence delay_find_presence(const delay_slices *slices, thock_lag lag);

/* Whether a part's gain is over 10 dB under the usual, beyond doubt. */
bool delay_is_missing(double gain, double usual_gain, double sd);

typedef struct {
    thock_lag lag; /* its pivot is where the delay is known best */
    double sd_frames, drift_sd;
} delay_line;

/* Climbs from `start`, which is within half a cycle, to the line on which the slices add up to
 * the highest pulse. The SDs come from how the slices scatter about it, so they hold for any kind
 * of noise: hiss, a codec's, a room's, or a delay that wobbles. */
delay_line delay_align_slices(const delay_slices *slices, thock_lag start);

typedef enum {
    DELAY_NO_PULSE,       /* near the guess; the lag is the guess's, with no drift */
    DELAY_DRIFT_DOUBTFUL, /* it is within its own doubt */
    DELAY_DRIFT_SLIGHT,   /* the pulse is nearly as high without it */
    DELAY_DRIFT_EVIDENT
} delay_drift_finding;

/* Tries every drift on the strongest pulse near *lag, and sets that. False when memory runs out. */
bool delay_search_drift(const delay_pair *pair, thock_lag *lag, delay_drift_finding *finding);

/* Stretches the pair's reference about the pivot, which leaves a delay that is constant. */
void delay_remove_drift(delay_pair *pair, thock_lag lag);

#endif
