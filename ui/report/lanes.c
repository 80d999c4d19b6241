#include "ui/report/lanes.h"

#include "ui/report/plot.h"

enum { TICKS = 7 };
/* A bar stays visible however short it is. */
#define THINNEST_PERCENT 0.25

lanes open_lanes(html *page, span range)
{
    html_write(page, "<div class='lanes'>\n");
    return (lanes){.page = page, .scale = axis_across(range, TICKS)};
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

void lane_stack(lanes *chart, double length_ms, ink colour, const char *name)
{
    if (!(length_ms > 0))
        return;
    lane_bar(chart, (span){chart->stacked_to, chart->stacked_to + length_ms}, colour, name);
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
