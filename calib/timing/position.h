/* What the readings of a stepwise song position show: its steps, its drift against the game's
 * clock, and its speed. All of it is real-time safe. */
#ifndef CALIB_TIMING_POSITION_H
#define CALIB_TIMING_POSITION_H

#include "calib/timing/line_fit.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The size of the steps, from the jumps seen between readings. */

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

/* after_rest: the position was read unchanged before this jump. */
void thock_step_finder_add(thock_step_finder *finder, double jump_ms, bool after_rest);

thock_position_step thock_step_finder_result(const thock_step_finder *finder);

/* The drift. A reading's lead is the position less the time. It is largest just after a step, so
 * each window of readings gives a least-squares line one point: its largest lead. */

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

/* The speed, where that is far beyond any drift. */

/* The position was due to reach position_ms at at_ms, or up to uncertainty_ms before. */
typedef struct {
    double at_ms, uncertainty_ms, position_ms;
} thock_speed_point;

/* The latest run of windows that agree on a speed; a pause or a seek ends it. {0} is empty. */
typedef struct {
    thock_speed_point first, last;
    size_t point_count;
    double uncertainty_ms; /* the largest of any point */
} thock_speed_gauge;

/* Of the position against the time. The truth lies within ± uncertainty. */
typedef struct {
    double ratio, uncertainty;
} thock_speed;

void thock_speed_add(thock_speed_gauge *gauge, thock_speed_point point);

/* False, leaving *speed alone, until a speed has held for some 6 s. */
bool thock_speed_result(const thock_speed_gauge *gauge, thock_speed *speed);

#endif
