/* Finds a reference in a recording of any length and any number of channels: a scan for where to
 * look, then the estimator there. */
#ifndef MEASURE_DELAY_SEARCH_H
#define MEASURE_DELAY_SEARCH_H

#include "measure/delay/estimate.h"
#include "measure/delay/scan.h"

typedef struct {
    delay_estimate estimate;
    size_t channel;
} delay_match;

/* How far on each side of the strongest path others are sought. */
int64_t delay_search_reach(double sample_rate);

/* Each returns false when memory runs out. */
bool delay_search(thock_signal reference, const delay_source *source, thock_span lags,
                  delay_match *match);

/* For a reference that is a tone, and so gives no sharp pulse. */
bool delay_search_tone(thock_signal reference, const delay_source *source, thock_span lags,
                       delay_match *match);

#endif
