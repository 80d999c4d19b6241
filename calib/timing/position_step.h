/* The size of the steps in which an audio position moves, from the jumps seen between readings. */
#ifndef CALIB_TIMING_POSITION_STEP_H
#define CALIB_TIMING_POSITION_STEP_H

#include <stdbool.h>
#include <stddef.h>

enum { THOCK_STEP_JUMPS_KEPT = 64 };

/* {0} is empty. */
typedef struct {
    double jumps_ms[THOCK_STEP_JUMPS_KEPT];
    bool after_rest[THOCK_STEP_JUMPS_KEPT];
    size_t jump_count;
} thock_step_finder;

typedef struct {
    double step_ms; /* 0: the position moves freely */
    /* Every reading saw the same jump, so the true step may be any part of step_ms. */
    bool in_lockstep;
} thock_position_step;

/* after_rest: the position was read unchanged before this jump. Real-time safe. */
void thock_step_finder_add(thock_step_finder *finder, double jump_ms, bool after_rest);

/* Real-time safe. */
thock_position_step thock_step_finder_result(const thock_step_finder *finder);

#endif
