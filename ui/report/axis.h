/* A chart's scale, with ticks at round numbers. */
#ifndef UI_REPORT_AXIS_H
#define UI_REPORT_AXIS_H

#include <math.h>
#include <stddef.h>

typedef struct {
    double low, high;
} span;

#define EMPTY_SPAN ((span){INFINITY, -INFINITY})

/* NaN leaves it alone. */
void span_include(span *range, double value);

/* Grown about its middle to be `least` long, so that noise is not blown up to fill a chart. */
span span_at_least(span range, double least);

/* For things numbered from 1, with half a place to spare at each end. */
span counted(size_t count);

typedef struct {
    double low, high;
    double first_tick, tick_step;
    size_t tick_count;
    int decimals; /* that tell the ticks apart */
} axis;

/* From end to end of `range`, with `most_ticks` or fewer. Any span will do, an empty one too. */
axis axis_across(span range, size_t most_ticks);

/* Likewise, but widened to end on a tick, or just past one. */
axis axis_around(span range, size_t most_ticks);

/* Where `value` lies, from 0 to 100; beyond an end counts as that end. */
double axis_percent(const axis *scale, double value);

double axis_tick(const axis *scale, size_t index);

#endif
