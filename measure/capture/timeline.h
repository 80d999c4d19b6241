/* From the recording's frames to the monotonic clock. The two run at slightly different rates, and
 * the server may lose a block, so each moment is placed by the stamps around it. */
#ifndef MEASURE_CAPTURE_TIMELINE_H
#define MEASURE_CAPTURE_TIMELINE_H

#include "measure/capture/capture.h"

#define CAPTURE_LOST_TIME                                                                         \
    "The sound server kept losing time, so its recording cannot be dated. Close other programs, " \
    "and try again."

typedef struct {
    double frames_per_s; /* by the monotonic clock */
    double doubt_ms;     /* of the least steady moment that was placed */
    double block_ms;     /* the server's; 0 unless its stamps come by block */
} capture_timeline;

/* Gives the frame that left the mixer at each of `moments_s`. It is NaN where the stamps before and
 * after disagree or scatter widely, or the recording does not cover the capture's reach from there.
 * False when memory runs out. */
bool capture_place_moments(const game_capture *capture, const double *moments_s, size_t count,
                           double *frames, capture_timeline *timeline);

#endif
