#include "ui/screen/draw/widgets.h"

#include "calib/support/units.h"

#include <string.h>

enum { PILL_HEIGHT = 28, METER_LAMPS = 30, METER_LOUD_LAMPS = 3 };
enum { LAMP_MAX_RADIUS = 76, BALL_MAX_RADIUS = 24, FLOOR_MAX_WIDTH = 280, FLOOR_HEIGHT = 6 };
enum { MARK_RADIUS = 4, ROUND_REACH_MS = 10 };
static const double METER_FLOOR_DB = -60;
static const double TINT_OPACITY = 0.13;

void widget_title(scene *frame, box *area, text_align align, const char *title, const char *lead)
{
    text_style title_style = TEXT_TITLE;
    text_style lead_style = TEXT_BODY;
    title_style.align = lead_style.align = align;
    text_line(frame, box_cut_top(area, line_height(title_style)), title_style, title);
    box_cut_top(area, SPACE_TINY);
    text_paragraph(frame, area, lead_style, lead);
    box_cut_top(area, SPACE);
}

box widget_panel(scene *frame, box area)
{
    scene_fill(frame, area, RADIUS, COLOUR_PANEL);
    return box_inset(area, SPACE + SPACE_TINY, SPACE);
}

void widget_notice(scene *frame, box *area, colour tint, const char *text)
{
    text_style style = inked(TEXT_SMALL, COLOUR_TEXT);
    double padding = SPACE_SMALL + STROKE;
    double height = text_paragraph_height(frame, area->width - 2 * SPACE, style, text);
    if (height == 0 || area->height < line_height(style) + padding)
        return;
    box place = box_cut_top(area, fmin(height + 2 * padding, area->height));
    scene_fill(frame, place, RADIUS, faded(tint, TINT_OPACITY));
    place = box_inset(place, SPACE, padding);
    text_paragraph(frame, &place, style, text);
    box_cut_top(area, SPACE_SMALL);
}

void widget_figure(scene *frame, box area, colour tint, const char *caption, const char *figure,
                   const char *remark)
{
    area = widget_panel(frame, area);
    text_line(frame, box_cut_top(&area, SPACE_LARGE), centred(inked(TEXT_LABEL, tint)), caption);
    text_line(frame, box_cut_bottom(&area, SPACE_LARGE), centred(TEXT_SMALL), remark);
    bool is_number = strpbrk(figure, "0123456789") != NULL;
    text_style style = centred(is_number ? TEXT_FIGURE : TEXT_TITLE);
    while (style.size > TEXT_HEADING.size && scene_string_width(frame, style, figure) > area.width)
        style.size -= SPACE_SMALL;
    text_line(frame, area, style, figure);
}

void widget_badge(scene *frame, box *area, colour tint, const char *text)
{
    text_style style = centred(inked(TEXT_LABEL, tint));
    box place = box_cut_right(area, scene_string_width(frame, style, text) + SPACE_LARGE);
    place = box_around(box_middle(place), place.width, PILL_HEIGHT);
    scene_fill(frame, place, PILL_HEIGHT, faded(tint, TINT_OPACITY));
    text_line(frame, place, style, text);
    box_cut_right(area, SPACE_SMALL);
}

double widget_key_width(const scene *frame, text_style style, const char *name)
{
    return fmax(PILL_HEIGHT, scene_string_width(frame, style, name) + style.size);
}

void widget_key(scene *frame, box *area, text_style style, const char *name)
{
    box place = box_cut_left(area, widget_key_width(frame, style, name));
    box cap = box_around(box_middle(place), place.width, PILL_HEIGHT);
    scene_fill(frame, (box){cap.x, cap.y + STROKE, cap.width, cap.height}, RADIUS_SMALL,
               COLOUR_LINE);
    scene_fill(frame, cap, RADIUS_SMALL, COLOUR_RAISED);
    text_line(frame, cap, centred(style), name);
}

void widget_bar(scene *frame, box area, double share, colour tint)
{
    scene_fill(frame, area, area.height, COLOUR_RAISED);
    area.width = clamp(area.width * share, area.height, area.width);
    if (share > 0)
        scene_fill(frame, area, area.height, tint);
}

void widget_meter(scene *frame, box area, double level_db)
{
    double lit = METER_LAMPS * (1 - level_db / METER_FLOOR_DB);
    for (int lamp = 0; lamp < METER_LAMPS; lamp++) {
        colour tint = lamp < METER_LAMPS - METER_LOUD_LAMPS ? COLOUR_TEAL : COLOUR_AMBER;
        scene_fill(frame, box_column(area, lamp, METER_LAMPS, area.width / METER_LAMPS / 4), STROKE,
                   lamp < lit ? tint : COLOUR_RAISED);
    }
}

void widget_chevron(scene *frame, point middle, point towards, colour ink)
{
    point tip = {middle.x + towards.x, middle.y + towards.y};
    double stroke = 0.6 * hypot(towards.x, towards.y);
    for (int side = -1; side <= 1; side += 2) {
        point end = {middle.x - towards.x + 2 * side * towards.y,
                     middle.y - towards.y + 2 * side * towards.x};
        scene_line(frame, end, tip, stroke, ink);
    }
}

void widget_tick(scene *frame, point middle, double size, colour ink)
{
    point foot = {middle.x - size / 6, middle.y + size / 3};
    scene_line(frame, (point){middle.x - size / 2, middle.y}, foot, size / 5, ink);
    scene_line(frame, foot, (point){middle.x + size / 2, middle.y - size / 3}, size / 5, ink);
}

void widget_ball(scene *frame, point middle, double radius, colour tint)
{
    scene_glow(frame, middle, 2.2 * radius, faded(tint, 2 * TINT_OPACITY));
    scene_disc(frame, middle, radius, tint);
}

void widget_lamp(scene *frame, box area, double brightness)
{
    point middle = box_middle(area);
    double radius = fmin(LAMP_MAX_RADIUS, fmin(area.width, area.height) / 2 - SPACE);
    scene_disc(frame, middle, radius, COLOUR_RAISED);
    scene_ring(frame, middle, radius + SPACE_SMALL, STROKE, COLOUR_LINE);
    scene_ring(frame, middle, radius + SPACE_SMALL, STROKE, faded(COLOUR_AMBER, brightness));
    scene_disc(frame, middle, radius, faded(COLOUR_TEXT, brightness));
}

void widget_bounce(scene *frame, box area, double height, double opacity)
{
    double radius = fmin(BALL_MAX_RADIUS, area.height / 10);
    box ground = box_cut_bottom(&area, FLOOR_HEIGHT);
    ground = box_around(box_middle(ground), fmin(FLOOR_MAX_WIDTH, area.width), FLOOR_HEIGHT);
    double rise = clamp(height, 0, 1) * (area.height - 2 * radius);
    widget_ball(frame, (point){box_middle(area).x, ground.y - radius - rise}, radius,
                faded(COLOUR_AMBER, opacity));
    scene_fill(frame, ground, FLOOR_HEIGHT, COLOUR_TEAL);
}

double bounce_arc(double phase)
{
    return 4 * phase * (1 - phase);
}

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
