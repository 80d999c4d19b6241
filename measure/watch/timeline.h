/* From the recording's frames to the monotonic clock. The two run at slightly different rates, and
 * the server may lose a block, so each press is placed by the stamps around it. */
#ifndef MEASURE_WATCH_TIMELINE_H
#define MEASURE_WATCH_TIMELINE_H

#include "measure/watch/common/capture.h"

typedef struct {
    /* The frame that left the mixer as each key went down. NaN where the stamps before and after
     * disagree, or the recording does not cover the press and its answer. */
    double pressed[WATCH_MAX_PRESSES];
    double frames_per_s; /* by the monotonic clock */
    double doubt_ms;
} watch_timeline;

/* False when memory runs out. */
bool watch_place_presses(const watch_capture *capture, watch_timeline *timeline);

#endif
