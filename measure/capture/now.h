/* The clock of a capture. */
#ifndef MEASURE_CAPTURE_NOW_H
#define MEASURE_CAPTURE_NOW_H

#include "calib/os/clock.h"
#include "calib/support/units.h"

static inline double capture_now_s(void)
{
    return s_from_ns(thock_now_ns());
}

#endif
