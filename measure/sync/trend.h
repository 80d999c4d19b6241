/* The drift and steps of hits that scatter widely, by least squares with one slope for all. */
#ifndef MEASURE_SYNC_TREND_H
#define MEASURE_SYNC_TREND_H

#include "measure/figure/course.h"

typedef struct {
    delay_drift drift;
    delay_step steps[DELAY_MAX_STEPS];
    size_t step_count;
    double scatter_ms; /* the SD about those, less what the frames explain */
    bool is_unstable;  /* that is beyond doubt, and over a ms */
} sync_trend;

static inline bool sync_is_constant(const sync_trend *trend)
{
    return !trend->step_count && !delay_drifts(trend->drift);
}

/* A recorder's frames slide against the game's, which can look like a drift and steps of up to
 * `frame_ms`. Only more than that counts. Takes four hits or more. False when memory runs out. */
bool sync_find_trend(const delay_sample *hits, size_t count, double frame_ms, sync_trend *trend);

#endif
