/* The report's charts, as inline SVG: plots of y against x, and lanes. Places are given as shares
 * of the width and text in pixels, so a chart fits any page and stays legible. A mark or a bar at
 * NaN is left out. */
#ifndef UI_REPORT_CHART_H
#define UI_REPORT_CHART_H

#include "ui/fields/fields.h"
#include "ui/report/axis.h"
#include "ui/report/html.h"

/* The style sheet gives each a light and a dark shade, as the class inkN. */
typedef enum {
    INK_TEAL,
    INK_AMBER,
    INK_VIOLET,
    INK_BLUE,
    INK_ROSE,
    INK_GREEN,
    INK_GREY,
    INK_RED
} ink;

void open_figure(html *page, const char *title);
void close_figure(html *page, const char *caption);

typedef struct {
    ink colour;
    const char *name;
} legend_entry;

void write_legend(html *page, const legend_entry *entries, size_t count);

/* Says that `count` more of these things are in the saved result; nothing for 0. */
void write_left_out(html *page, size_t count, const char *things);

/* `range`, widened to hold this field of each item; with no `row`, the items themselves. */
span span_of(field_list items, const field *row, span range);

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

/* A figure that holds one plot, under the plot's title. `caption` may be NULL. */
plot open_plot_figure(html *page, const plot_setup *setup);
void close_plot_figure(plot *chart, const char *caption);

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

/* Labelled rows of bars on one scale: a stacked budget, or a timeline. */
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
void lane_stack(lanes *chart, double length_ms, legend_entry part);

/* A moment. */
void lane_mark(lanes *chart, double at, ink colour, const char *name);

#endif
