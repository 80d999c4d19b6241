/* A frame clock's state, for the parts of thock that keep one in their own memory. */
#ifndef CALIB_TIMING_FRAME_CLOCK_H
#define CALIB_TIMING_FRAME_CLOCK_H

#include <thock/frame_clock.h>

enum { THOCK_PRESENTS_KEPT = 512 };

/* {0} is empty. */
struct thock_frame_clock {
    int64_t presents_ns[THOCK_PRESENTS_KEPT];
    size_t present_count;
};

#endif
