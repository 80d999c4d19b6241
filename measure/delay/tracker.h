/* Follows a path that the estimator has found, one short window of the recording at a time. It
 * matches the path's whole response, so that no echo can take the direct sound's place. */
#ifndef MEASURE_DELAY_TRACKER_H
#define MEASURE_DELAY_TRACKER_H

#include "measure/delay/estimate.h"

typedef struct {
    thock_signal taps; /* the path's response, for a reference of unit energy */
    double taps_delay; /* the delay that they stand for */
    thock_lag latest;
    double gain;     /* in the latest window, against the path as it was found */
    thock_span lags; /* where the path may move to */
    int64_t window_frames;
} delay_tracker;

/* `estimate` is that of `pair`. False when memory runs out. */
bool delay_tracker_start(delay_tracker *tracker, const delay_pair *pair,
                         const delay_estimate *estimate, thock_span lags);
void delay_tracker_free(delay_tracker *tracker);

/* One of the pair is the next window, whose middle is frame `pivot` of the reference. Sets *heard,
 * and if so updates tracker->latest. False when memory runs out. */
bool delay_tracker_follow(delay_tracker *tracker, const delay_pair *pair, double pivot,
                          bool *heard);

#endif
