#include "calib/timing/speed.h"

#include <math.h>

#define WINDOW_MS 2000.0
#define PAUSE_DOUBTS 3.0
enum { LEAST_WINDOWS = 3 };

static thock_speed speed_between(thock_speed_mark from, thock_speed_mark to, double doubt_ms)
{
    double apart_ms = to.at_ms - from.at_ms;
    double ratio = (to.position_ms - from.position_ms) / apart_ms;
    return (thock_speed){ratio, ratio * doubt_ms / (apart_ms - doubt_ms)};
}

void thock_speed_add(thock_speed_gauge *gauge, thock_speed_mark mark)
{
    /* After a pause or a stalled frame, the time of a step is as good as unknown. */
    if (mark.doubt_ms > WINDOW_MS / 4 ||
        (gauge->mark_count > 0 && mark.at_ms - gauge->last.at_ms < WINDOW_MS))
        return;
    gauge->doubt_ms = fmax(gauge->doubt_ms, mark.doubt_ms);
    if (gauge->mark_count > 1) {
        thock_speed run = speed_between(gauge->first, gauge->last, gauge->doubt_ms);
        thock_speed window = speed_between(gauge->last, mark, gauge->doubt_ms);
        if (fabs(window.ratio - run.ratio) > window.uncertainty + run.uncertainty)
            *gauge = (thock_speed_gauge){.doubt_ms = mark.doubt_ms};
    }
    if (gauge->mark_count++ == 0)
        gauge->first = mark;
    gauge->last = mark;
}

bool thock_speed_result(const thock_speed_gauge *gauge, thock_speed *speed)
{
    if (gauge->mark_count <= LEAST_WINDOWS)
        return false;
    /* A pause that is shorter than the doubts of two windows and an end passes unseen. */
    *speed = speed_between(gauge->first, gauge->last, PAUSE_DOUBTS * gauge->doubt_ms);
    return true;
}
