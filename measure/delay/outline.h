/* Timing a reference that is one tone, such as another tool's bursts. Its cycles are all alike, and
 * a loudspeaker or a call shifts their phase, so only its starts and stops tell the delay. */
#ifndef MEASURE_DELAY_OUTLINE_H
#define MEASURE_DELAY_OUTLINE_H

#include "measure/delay/estimate.h"

/* As delay_estimate_by_pulse, but it finds no drift and no polarity, and two paths at most. False
 * when memory runs out. */
bool delay_estimate_by_outline(const delay_pair *pair, thock_span lags, delay_estimate *estimate);

#endif
