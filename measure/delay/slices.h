/* The reference cut into slices of equal energy, each correlated on its own. Together they show
 * how a delay moves, how far it can be trusted, and whether all of the reference was heard. */
#ifndef MEASURE_DELAY_SLICES_H
#define MEASURE_DELAY_SLICES_H

#include "measure/delay/response.h"
#include "measure/dsp/interpolate.h"

#define DELAY_MIN_AGREEMENT 0.6 /* noise reaches this once in some 10^7 tries */

/* Where in the reference a peak is present. */
typedef struct {
    /* The slices' sum over their root sum of squares, as a share of the most that it could be.
     * Near 1 when all agree; a chance fit rests on a few of them. */
    double agreement;
    bool starts_late, ends_early; /* it is missing there, beyond doubt */
    thock_span heard;
    double gain; /* over that span, with its sign */
} delay_presence;

/* The SDs come from how the slices scatter about the line, so they hold for any kind of noise:
 * hiss, a codec's, a room's, or a delay that wobbles. */
typedef struct {
    thock_lag lag; /* its pivot is where the delay is known best */
    double sd_frames, drift_sd;
} delay_line;

/* Of the correlation's peak at `lag`. False when memory runs out. */
bool delay_time_in_slices(const delay_pair *pair, double lag, delay_line *line,
                          delay_presence *presence);

/* Sets *drift to that of the strongest peak near `guess`, with a lag of 0 at its pivot; to none if
 * it is within its own ±. It is evident if it about doubles the peak. False when memory runs out.
 */
bool delay_find_drift(const delay_pair *pair, thock_lag guess, thock_lag *drift, bool *is_evident);

/* A new signal: the reference stretched about the pivot, which leaves a delay that is constant. */
thock_signal delay_stretched(thock_signal reference, thock_lag drift);

#endif
