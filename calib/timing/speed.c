#include "calib/timing/speed.h"

#include <math.h>

#define WINDOW_MS 2000.0
enum { LEAST_WINDOWS = 3 };

static thock_speed speed_between(thock_speed_mark from, thock_speed_mark to)
{
    double apart_ms = to.at_ms - from.at_ms;
    double ratio = (to.position_ms - from.position_ms) / apart_ms;
    double doubt_ms = fmax(from.doubt_ms, to.doubt_ms);
    return (thock_speed){ratio, ratio * doubt_ms / (apart_ms - doubt_ms)};
}

void thock_speed_add(thock_speed_gauge *gauge, thock_speed_mark mark)
{
    /* After a pause or a stalled frame, the time of a step is as good as unknown. */
    if (mark.doubt_ms > WINDOW_MS / 4 ||
        (gauge->mark_count > 0 && mark.at_ms - gauge->last.at_ms < WINDOW_MS))
        return;
    if (gauge->mark_count > 1) {
        thock_speed run = speed_between(gauge->first, gauge->last);
        thock_speed window = speed_between(gauge->last, mark);
        if (fabs(window.ratio - run.ratio) > window.uncertainty + run.uncertainty)
            gauge->mark_count = 0;
    }
    if (gauge->mark_count++ == 0)
        gauge->first = mark;
    gauge->last = mark;
}

bool thock_speed_result(const thock_speed_gauge *gauge, thock_speed *speed)
{
    if (gauge->mark_count <= LEAST_WINDOWS)
        return false;
    *speed = speed_between(gauge->first, gauge->last);
    return true;
}
