/* From a scan's place to an estimate that no other place rivals, on one channel or on all. */
#ifndef MEASURE_DELAY_SEARCH_H
#define MEASURE_DELAY_SEARCH_H

#include "measure/delay/estimate.h"

/* Each function that returns a bool but the last returns false when memory runs out. */

/* Runs the estimator on the place's channel, at those of `lags` that are within reach of it. */
bool delay_examine(const delay_reference *reference, const delay_source *source, delay_place place,
                   thock_span lags, delay_estimate *estimate);

/* delay_scan, and then delay_examine. */
bool delay_search(const delay_reference *reference, const delay_source *source, thock_span lags,
                  delay_estimate *estimate);

/* Searches every channel but that of `estimate`, and merges what it finds. */
bool delay_search_other_channels(const delay_reference *reference, const delay_source *source,
                                 thock_span lags, delay_estimate *estimate);

/* Adds the arrivals of `other`, from another channel. If that is the stronger, it takes the place
 * of `estimate`, and the result is true. */
bool delay_merge_channel(delay_estimate *estimate, const delay_estimate *other);

#endif
