/* Least-squares corrections to an account, over MAX_FIT_FRAMES at most. */
#ifndef MEASURE_GLITCH_REFERENCE_FIT_H
#define MEASURE_GLITCH_REFERENCE_FIT_H

#include "measure/glitch/reference/compare.h"

enum { SLOPE_REACH = 12 };

/* The signal's change per frame over `span`, which lies SLOPE_REACH frames inside it. */
thock_signal slope_of(thock_signal signal, thock_span span, float *samples);

/* Fits gain and delay, the second copy's too. The delay must be right to a fraction of a cycle.
 * Returns the share of the recording's energy that is left. */
double fit_playback(const comparison *pair, playback *model, thock_span span);

/* Fits the gain alone, steady or as a ramp. */
void fit_gain(const comparison *pair, playback *model, thock_span span, bool as_ramp);

#endif
