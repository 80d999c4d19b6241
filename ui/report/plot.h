/* A chart of y against x, as inline SVG. Places are given as shares of the width and text in
 * pixels, so it fits any page and stays legible. A mark at NaN is left out. */
#ifndef UI_REPORT_PLOT_H
#define UI_REPORT_PLOT_H

#include "ui/report/axis.h"
#include "ui/report/parts.h"

typedef struct {
    const char *title; /* for a reader who cannot see it */
    const char *x_label, *y_label;
    span x, y;
    bool is_small; /* one of several side by side */
} plot_setup;

typedef struct {
    html *page;
    axis x, y;
    bool pen_is_down;
} plot;

plot open_plot(html *page, const plot_setup *setup);
void close_plot(plot *chart);

void plot_dot(plot *chart, double x, double y, ink colour);
void plot_ring(plot *chart, double x, double y, ink colour);

/* A box, solid or as a tint behind other marks. Infinity reaches the chart's edge. */
void plot_box(plot *chart, span x, span y, ink colour);
void plot_tint(plot *chart, span x, span y, ink colour);

/* A short level stroke in the colour of text, which shows a column even of no height. */
void plot_dash(plot *chart, span x, double y);

/* Dashed lines across the chart. `label` may be NULL. */
void plot_upright(plot *chart, double x, ink colour, const char *label);
void plot_level(plot *chart, double y, ink colour);

/* A line through points; NaN breaks it. */
void open_curve(plot *chart, ink colour);
void curve_to(plot *chart, double x, double y);
void close_curve(plot *chart);

/* Labels for the ticks, below a chart that is drawn on `scale`. */
void write_x_ticks(html *page, const axis *scale);

#endif
