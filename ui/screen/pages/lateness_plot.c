#include "ui/screen/pages/lateness_plot.h"

#include "calib/support/units.h"
#include "ui/screen/draw/text.h"
#include "ui/screen/draw/widgets.h"

enum { MARK_RADIUS = 4, ROUND_REACH_MS = 10 };

static double x_of(const lateness_plot *plot, double late_ms)
{
    return box_middle(plot->area).x + clamp(late_ms / plot->reach_ms, -1, 1) * plot->area.width / 2;
}

static colour tint_of(double late_ms)
{
    return late_ms < 0 ? COLOUR_BLUE : COLOUR_AMBER;
}

lateness_plot lateness_plot_begin(scene *frame, box area, const char *caption, double reach_ms)
{
    reach_ms = ROUND_REACH_MS * (floor(reach_ms / ROUND_REACH_MS) + 1);
    area = widget_panel(frame, area);
    text_line(frame, box_cut_top(&area, SPACE), TEXT_LABEL, caption);
    box labels = box_cut_bottom(&area, SPACE);
    text_format(frame, labels, TEXT_SMALL, "%.0f ms early", reach_ms);
    text_line(frame, labels, centred(TEXT_SMALL), "0");
    text_format(frame, labels, flush_right(TEXT_SMALL), "%.0f ms late", reach_ms);
    area = box_inset(area, 0, SPACE_SMALL);
    scene_fill(frame, box_around(box_middle(area), STROKE, area.height), 0, COLOUR_MUTED);
    return (lateness_plot){area, reach_ms};
}

void lateness_plot_mark(scene *frame, const lateness_plot *plot, size_t index, size_t count,
                        double late_ms, double spread_ms)
{
    double y = plot->area.y + plot->area.height * ((double)index + 0.5) / (double)count;
    if (spread_ms > 0)
        scene_line(frame, (point){x_of(plot, late_ms - spread_ms), y},
                   (point){x_of(plot, late_ms + spread_ms), y}, STROKE, COLOUR_LINE);
    scene_disc(frame, (point){x_of(plot, late_ms), y}, MARK_RADIUS, tint_of(late_ms));
}

void lateness_plot_bar(scene *frame, const lateness_plot *plot, double from_ms, double to_ms,
                       double height)
{
    box column = {x_of(plot, from_ms), plot->area.y, x_of(plot, to_ms) - x_of(plot, from_ms),
                  plot->area.height};
    if (height > 0)
        scene_fill(frame,
                   box_inset(box_cut_bottom(&column, height * column.height), STROKE_THIN, 0),
                   STROKE_THIN, tint_of(from_ms + to_ms));
}
