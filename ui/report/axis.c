#include "ui/report/axis.h"

#include "calib/support/array.h"
#include "calib/support/units.h"

/* An axis is never shorter than this, nor than this share of its values. */
#define SHORTEST_AXIS 1e-6
#define SHORTEST_SHARE 1e-9
/* In ticks; keeps 0.3 / 0.1 from falling short of 3. */
#define ROUNDING 1e-6
/* In ticks; a value this little past a tick is not worth another. */
#define OVERHANG 0.3

void span_include(span *range, double value)
{
    range->low = fmin(range->low, value);
    range->high = fmax(range->high, value);
}

span span_at_least(span range, double least)
{
    double margin = fmax(0, least - (range.high - range.low)) / 2;
    return range.low <= range.high ? (span){range.low - margin, range.high + margin} : range;
}

span counted(size_t count)
{
    /* Long enough that ticks fall on whole numbers. */
    enum { LEAST_PLACES = 4 };
    return (span){0.5, (double)max_size(count, LEAST_PLACES) + 0.5};
}

static span drawable(span range)
{
    if (!(range.low <= range.high && isfinite(range.high - range.low)))
        return (span){0, 1};
    return span_at_least(range, fmax(SHORTEST_AXIS, fabs(range.high) * SHORTEST_SHARE));
}

static double round_step(span range, size_t most_ticks)
{
    static const double multiples[] = {1, 2, 5};
    double least = (range.high - range.low) / (double)(most_ticks - 1);
    double decade = pow(10, floor(log10(least)));
    for (size_t i = 0; i < THOCK_COUNT(multiples); i++)
        if (multiples[i] * decade >= least * (1 - ROUNDING))
            return multiples[i] * decade;
    return 10 * decade;
}

static axis with_ticks(span range, double step)
{
    double first = ceil(range.low / step - ROUNDING);
    double last = floor(range.high / step + ROUNDING);
    return (axis){.low = range.low,
                  .high = range.high,
                  .first_tick = first * step,
                  .tick_step = step,
                  .tick_count = (size_t)fmax(0, last - first + 1),
                  .decimals = (int)fmax(0, ceil(-log10(step) - ROUNDING))};
}

axis axis_across(span range, size_t most_ticks)
{
    range = drawable(range);
    return with_ticks(range, round_step(range, most_ticks));
}

axis axis_around(span range, size_t most_ticks)
{
    range = drawable(range);
    double step = round_step(range, most_ticks);
    span ticked = {floor(range.low / step + OVERHANG) * step,
                   ceil(range.high / step - OVERHANG) * step};
    span_include(&ticked, range.low);
    span_include(&ticked, range.high);
    return with_ticks(ticked, step);
}

double axis_percent(const axis *scale, double value)
{
    return clamp(100 * (value - scale->low) / (scale->high - scale->low), 0, 100);
}

double axis_tick(const axis *scale, size_t index)
{
    return scale->first_tick + (double)index * scale->tick_step;
}
