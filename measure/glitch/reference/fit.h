/* Least-squares corrections to the gain, delay and drift of a playback. */
#ifndef MEASURE_GLITCH_REFERENCE_FIT_H
#define MEASURE_GLITCH_REFERENCE_FIT_H

#include "measure/glitch/reference/playback.h"

/* Follows the slow changes in what was just seen through this model. */
void fit_tracking(const comparison *pair, playback *model, view seen, double emphasis);

/* Fits a model that is new, its second copy too. Its delay must be right to a fraction of a cycle.
 * False, and no fit, if it explains too little of `span` to be worth one. */
bool fit_afresh(const comparison *pair, playback *model, thock_span span);

#endif
