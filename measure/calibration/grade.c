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

bool is_negligible(thock_figure figure)
{
    return fabs(figure.ms) <= fmax(figure.margin_ms, NOTICEABLE_MS);
}

check_grade grade_check(const step_result *check)
{
    if (fabs(check->taps.offset_ms - check->queue_ms) <= NOTICEABLE_MS)
        return CHECK_ON_TIME;
    if (fabs(check->taps.offset_ms - check->queue_ms) <= check->taps.margin_ms)
        return CHECK_UNSURE;
    return is_negligible(without_queue(check->figure, check->queue_ms)) ? CHECK_HABIT_ONLY
                                                                        : CHECK_FAILED;
}
