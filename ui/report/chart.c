#include "ui/report/chart.h"

enum { X_TICKS = 8, SMALL_X_TICKS = 6, Y_TICKS = 6, SMALL_Y_TICKS = 4, LANE_TICKS = 7 };
/* A bar stays visible however short it is. */
#define THINNEST_PERCENT 0.25

void open_figure(html *page, const char *title)
{
    html_write(page, "<figure><h3>%s</h3>\n", title);
}

void close_figure(html *page, const char *caption)
{
    if (caption)
        html_write(page, "<figcaption>%s</figcaption>", caption);
    html_write(page, "</figure>\n");
}

void write_legend(html *page, const legend_entry *entries, size_t count)
{
    html_write(page, "<ul class='legend'>");
    for (size_t i = 0; i < count; i++)
        html_write(page, "<li class='ink%zu'>%s</li>", (size_t)entries[i].colour, entries[i].name);
    html_write(page, "</ul>\n");
}

void write_left_out(html *page, size_t count, const char *things)
{
    if (count > 0)
        html_write(page, "<p class='aside'>Not shown: %zu more %s in the saved result.</p>\n",
                   count, things);
}

span span_of(field_list items, const field *row, span range)
{
    for (size_t i = 0; i < items.count; i++)
        span_include(&range, item_number(items, i, row));
    return range;
}

static double x_percent(const plot *chart, double x)
{
    return axis_percent(&chart->x, x);
}

static double y_percent(const plot *chart, double y)
{
    return 100 - axis_percent(&chart->y, y);
}

static void write_x_ticks(html *page, const axis *scale)
{
    for (size_t i = 0; i < scale->tick_count; i++) {
        double tick = axis_tick(scale, i);
        html_write(page, "<text class='x' x='%.2f%%' y='100%%' dy='16'>%.*f</text>",
                   axis_percent(scale, tick), scale->decimals, tick);
    }
}

static void write_y_grid(const plot *chart)
{
    for (size_t i = 0; i < chart->y.tick_count; i++) {
        double tick = axis_tick(&chart->y, i);
        double y = y_percent(chart, tick);
        html_write(chart->page,
                   "<line class='grid' x2='100%%' y1='%.2f%%' y2='%.2f%%'/>"
                   "<text class='y' x='-7' y='%.2f%%' dy='4'>%.*f</text>",
                   y, y, y, chart->y.decimals, tick);
    }
}

plot open_plot(html *page, const plot_setup *setup)
{
    plot chart = {.page = page,
                  .x = axis_across(setup->x, setup->is_small ? SMALL_X_TICKS : X_TICKS),
                  .y = axis_around(setup->y, setup->is_small ? SMALL_Y_TICKS : Y_TICKS)};
    html_write(page,
               "<div class='plot %s'><span>%s</span><svg role='img' aria-label='%s'>"
               "<text class='x' x='50%%' y='100%%' dy='34'>%s</text>",
               setup->is_small ? "small" : "", setup->y_label, setup->title, setup->x_label);
    write_y_grid(&chart);
    write_x_ticks(page, &chart.x);
    return chart;
}

void close_plot(plot *chart)
{
    html_write(chart->page, "</svg></div>\n");
}

plot open_plot_figure(html *page, const plot_setup *setup)
{
    open_figure(page, setup->title);
    return open_plot(page, setup);
}

void close_plot_figure(plot *chart, const char *caption)
{
    close_plot(chart);
    close_figure(chart->page, caption);
}

static void write_circle(plot *chart, double x, double y, ink colour, const char *look)
{
    if (!isnan(x) && !isnan(y))
        html_write(chart->page, "<circle class='%s ink%zu' cx='%.2f%%' cy='%.2f%%' r='3'/>", look,
                   (size_t)colour, x_percent(chart, x), y_percent(chart, y));
}

void plot_dot(plot *chart, double x, double y, ink colour)
{
    write_circle(chart, x, y, colour, "solid");
}

void plot_ring(plot *chart, double x, double y, ink colour)
{
    write_circle(chart, x, y, colour, "ring");
}

static void write_box(plot *chart, span x, span y, ink colour, const char *look)
{
    if (isnan(x.low) || isnan(x.high) || isnan(y.low) || isnan(y.high))
        return;
    double left = x_percent(chart, x.low), right = x_percent(chart, x.high);
    double top = y_percent(chart, y.high), bottom = y_percent(chart, y.low);
    html_write(chart->page,
               "<rect class='%s ink%zu' x='%.2f%%' y='%.2f%%' width='%.2f%%' height='%.2f%%'/>",
               look, (size_t)colour, fmin(left, right), fmin(top, bottom), fabs(right - left),
               fabs(bottom - top));
}

void plot_box(plot *chart, span x, span y, ink colour)
{
    write_box(chart, x, y, colour, "solid");
}

void plot_tint(plot *chart, span x, span y, ink colour)
{
    write_box(chart, x, y, colour, "tint");
}

void plot_dash(plot *chart, span x, double y)
{
    if (!isnan(y))
        html_write(chart->page,
                   "<line class='dash' x1='%.2f%%' x2='%.2f%%' y1='%.2f%%' y2='%.2f%%'/>",
                   x_percent(chart, x.low), x_percent(chart, x.high), y_percent(chart, y),
                   y_percent(chart, y));
}

void plot_upright(plot *chart, double x, ink colour, const char *label)
{
    if (isnan(x))
        return;
    double at = x_percent(chart, x);
    html_write(chart->page, "<line class='rule ink%zu' x1='%.2f%%' x2='%.2f%%' y2='100%%'/>",
               (size_t)colour, at, at);
    if (label)
        html_write(chart->page, "<text class='mark ink%zu' x='%.2f%%' y='-4'>%s</text>",
                   (size_t)colour, at, label);
}

void plot_level(plot *chart, double y, ink colour)
{
    if (!isnan(y))
        html_write(chart->page, "<line class='rule ink%zu' x2='100%%' y1='%.2f%%' y2='%.2f%%'/>",
                   (size_t)colour, y_percent(chart, y), y_percent(chart, y));
}

/* A path takes no percentages, so it gets a stretched drawing of its own. */
void open_curve(plot *chart, ink colour)
{
    chart->pen_is_down = false;
    html_write(
        chart->page,
        "<svg viewBox='0 0 100 100' preserveAspectRatio='none'><path class='curve ink%zu' d='",
        (size_t)colour);
}

void curve_to(plot *chart, double x, double y)
{
    bool is_known = !isnan(x) && !isnan(y);
    if (is_known)
        html_write(chart->page, "%s%.2f %.1f", chart->pen_is_down ? "L" : "M", x_percent(chart, x),
                   y_percent(chart, y));
    chart->pen_is_down = is_known;
}

void close_curve(plot *chart)
{
    html_write(chart->page, "'/></svg>");
}

lanes open_lanes(html *page, span range)
{
    html_write(page, "<div class='lanes'>\n");
    return (lanes){.page = page, .scale = axis_across(range, LANE_TICKS)};
}

void close_lanes(lanes *chart, const char *scale_label)
{
    html_write(chart->page,
               "<p></p><svg class='scale' aria-hidden='true'>"
               "<text class='x' x='50%%' y='100%%' dy='34'>%s</text>",
               scale_label);
    write_x_ticks(chart->page, &chart->scale);
    html_write(chart->page, "</svg></div>\n");
}

void open_lane(lanes *chart, const char *label, const char *detail)
{
    chart->stacked_to = 0;
    html_write(chart->page, "<p>%s <small>%s</small></p><svg role='img' aria-label='%s'>", label,
               detail, label);
    for (size_t i = 0; i < chart->scale.tick_count; i++) {
        double at = axis_percent(&chart->scale, axis_tick(&chart->scale, i));
        html_write(chart->page, "<line class='grid' x1='%.2f%%' x2='%.2f%%' y2='100%%'/>", at, at);
    }
}

void close_lane(lanes *chart)
{
    html_write(chart->page, "</svg>\n");
}

static void write_bar(lanes *chart, span extent_ms, ink colour, const char *name,
                      double height_percent)
{
    if (!(extent_ms.low < extent_ms.high))
        return;
    double left = axis_percent(&chart->scale, extent_ms.low);
    double width = fmax(THINNEST_PERCENT, axis_percent(&chart->scale, extent_ms.high) - left);
    html_write(chart->page,
               "<rect class='solid ink%zu' x='%.2f%%' y='%.0f%%' width='%.2f%%' height='%.0f%%'>"
               "<title>%s: %.2f ms</title></rect>",
               (size_t)colour, left, (100 - height_percent) / 2, width, height_percent, name,
               extent_ms.high - extent_ms.low);
}

void lane_bar(lanes *chart, span extent_ms, ink colour, const char *name)
{
    write_bar(chart, extent_ms, colour, name, 60);
}

void lane_inner_bar(lanes *chart, span extent_ms, ink colour, const char *name)
{
    write_bar(chart, extent_ms, colour, name, 26);
}

void lane_stack(lanes *chart, double length_ms, legend_entry part)
{
    if (!(length_ms > 0))
        return;
    lane_bar(chart, (span){chart->stacked_to, chart->stacked_to + length_ms}, part.colour,
             part.name);
    chart->stacked_to += length_ms;
}

void lane_mark(lanes *chart, double at, ink colour, const char *name)
{
    if (isnan(at))
        return;
    double place = axis_percent(&chart->scale, at);
    html_write(chart->page,
               "<line class='moment ink%zu' x1='%.2f%%' x2='%.2f%%' y1='8%%' y2='92%%'>"
               "<title>%s</title></line>",
               (size_t)colour, place, place, name);
}
