/* How fast the game's clock gains on a stepwise song position. All of it is real-time safe.
 *
 * A reading's lead is the position less the time. It is largest just after a step, so each window
 * of readings gives the line one point: its largest lead. */
#ifndef CALIB_TIMING_DRIFT_H
#define CALIB_TIMING_DRIFT_H

#include <stdbool.h>
#include <stdint.h>

#include "calib/timing/line_fit.h"
#include "calib/timing/position_step.h"

/* A lead that moves faster than this share of the time is a skip or another speed, not drift. */
#define THOCK_FASTEST_DRIFT 0.003

typedef struct {
    double at_ms, lead_ms;
} thock_lead;

/* {0} is empty. */
typedef struct {
    bool window_is_open;
    thock_lead first, most; /* in the open window */
    double step_ms;
    uint64_t phases_seen; /* a bit for each 64th of the step in which a reading fell */
    thock_lead last_point;
    double slack_sum_ms;
    thock_line_fit line;
} thock_drift_tracker;

/* As shares of the time that passes. gain is positive when the game's clock is the faster. */
typedef struct {
    double gain, uncertainty;
} thock_drift;

/* `steps` is NULL for a reading that was taken at the very moment of its step. */
void thock_drift_add(thock_drift_tracker *tracker, thock_lead reading,
                     const thock_step_finder *steps);

/* The song paused or jumped: keep its rate, and forget its place. */
void thock_drift_break(thock_drift_tracker *tracker);

/* False, leaving *drift alone, until there are enough windows. */
bool thock_drift_result(const thock_drift_tracker *tracker, thock_drift *drift);

#endif
