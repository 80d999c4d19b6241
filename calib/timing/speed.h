/* How fast a song position moves, at speeds far beyond any drift. All of it is real-time safe. */
#ifndef CALIB_TIMING_SPEED_H
#define CALIB_TIMING_SPEED_H

#include <stdbool.h>
#include <stddef.h>

/* The position was due to reach position_ms at at_ms, or up to doubt_ms before. */
typedef struct {
    double at_ms, doubt_ms, position_ms;
} thock_speed_mark;

/* The latest run of windows that agree on a speed; a pause or a seek ends it. {0} is empty. */
typedef struct {
    thock_speed_mark first, last;
    size_t mark_count;
    double doubt_ms; /* the largest of any mark */
} thock_speed_gauge;

/* Of the position against the time. The truth lies within ± uncertainty. */
typedef struct {
    double ratio, uncertainty;
} thock_speed;

void thock_speed_add(thock_speed_gauge *gauge, thock_speed_mark mark);

/* False, leaving *speed alone, until a speed has held for some 6 s. */
bool thock_speed_result(const thock_speed_gauge *gauge, thock_speed *speed);

#endif
