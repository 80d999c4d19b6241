#include "measure/calibration/grade.h"

#include <math.h>

static const double VERY_LATE_MS = 100;
static const double NOTICEABLE_MS = 10;

offset_grade grade_offset(thock_figure offset)
{
    double earliest_ms = offset.method == THOCK_METHOD_MICROPHONE ? 0 : EARLIEST_HABIT_MS;
    if (offset.ms + offset.margin_ms < earliest_ms)
        return GRADE_TOO_EARLY;
    if (offset.ms <= ON_TIME_MS)
        return GRADE_FINE;
    return offset.ms < VERY_LATE_MS ? GRADE_LATE : GRADE_VERY_LATE;
}

bool check_holds(thock_figure residual)
{
    return fabs(residual.ms) <= fmax(residual.margin_ms, NOTICEABLE_MS);
}
