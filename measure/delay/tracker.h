/* Follows a path that the estimator has found, one short window of the recording at a time. It
 * matches the path's whole response, so that no echo can take the direct sound's place. */
#ifndef MEASURE_DELAY_TRACKER_H
#define MEASURE_DELAY_TRACKER_H

#include "measure/delay/search.h"

typedef struct {
    thock_signal
        taps; /* the path's response, for a reference of unit energy; the caller frees it */
    double taps_delay; /* the delay that they stand for */
    thock_lag latest;
    double gain; /* in the last window, against the path as it was found; 0 if it was not heard */
    int64_t window_frames;
} delay_tracker;

/* `estimate` is that of this reference in the recording, which has one channel. Both functions are
 * false when memory runs out. */
bool delay_tracker_start(delay_tracker *tracker, thock_signal reference,
                         const delay_source *recording, const delay_estimate *estimate);

/* One of the two is the next window, whose middle is frame `pivot` of the reference. The path may
 * have moved to any of `lags`. Sets `gain`, and `latest` if the path was heard. */
bool delay_tracker_follow(delay_tracker *tracker, thock_signal reference,
                          const delay_source *recording, double pivot, thock_span lags);

#endif
