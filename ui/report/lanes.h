/* Labelled rows of bars on one scale: a stacked budget, or a timeline. A bar at NaN is left out. */
#ifndef UI_REPORT_LANES_H
#define UI_REPORT_LANES_H

#include "ui/report/axis.h"
#include "ui/report/parts.h"

typedef struct {
    html *page;
    axis scale;
    double stacked_to; /* the end of the open lane's last bar */
} lanes;

lanes open_lanes(html *page, span range);
void close_lanes(lanes *chart, const char *scale_label);

void open_lane(lanes *chart, const char *label, const char *detail);
void close_lane(lanes *chart);

/* `name` and the length in ms show when the pointer rests on the bar. */
void lane_bar(lanes *chart, span extent_ms, ink colour, const char *name);

/* A thinner bar, for a part of another. */
void lane_inner_bar(lanes *chart, span extent_ms, ink colour, const char *name);

/* A bar that starts where the last one ended. */
void lane_stack(lanes *chart, double length_ms, ink colour, const char *name);

/* A moment. */
void lane_mark(lanes *chart, double at, ink colour, const char *name);

#endif
