#include "ui/screen/draw/menu.h"

#include "ui/screen/draw/text.h"
#include "ui/screen/draw/widgets.h"

enum { PLAIN_ROW_HEIGHT = 44, DETAILED_ROW_HEIGHT = 70, ROW_GAP = 6, TITLE_SIZE = 20 };
enum { ARROW_WIDTH = 36, VALUE_WIDTH = 130 };

static void draw_value(scene *frame, box *area, const menu_row *row, int index, colour ink)
{
    text_style style = inked(TEXT_LABEL, ink);
    if (!row->adjustable) {
        double width = fmax(scene_string_width(frame, style, row->value) + STROKE,
                            row->note ? VALUE_WIDTH / 2 : 0);
        text_line(frame, box_cut_right(area, fmin(width, area->width / 2)), flush_right(style),
                  row->value);
        box_cut_right(area, SPACE);
        return;
    }
    box more = box_cut_right(area, ARROW_WIDTH);
    text_line(frame, box_cut_right(area, VALUE_WIDTH), centred(style), row->value);
    box less = box_cut_right(area, ARROW_WIDTH);
    widget_chevron(frame, box_middle(less), (point){-SPACE_TINY, 0}, ink);
    widget_chevron(frame, box_middle(more), (point){SPACE_TINY, 0}, ink);
    scene_add_target(frame, less, CONTROL_LEFT, index);
    scene_add_target(frame, more, CONTROL_RIGHT, index);
    box_cut_right(area, SPACE);
}

static void draw_field(scene *frame, box area, const menu_row *row, bool in_focus)
{
    scene_fill(frame, box_inset(area, -SPACE_SMALL, -STROKE), RADIUS_SMALL, COLOUR_BACKGROUND);
    box_cut_left(&area, text_line(frame, area, TEXT_HEADING, row->title) + STROKE);
    box caret = box_inset(box_cut_left(&area, STROKE), 0, SPACE_TINY + STROKE);
    if (in_focus)
        scene_fill(frame, caret, 0, COLOUR_AMBER);
    box_cut_left(&area, SPACE_TINY);
    if (!row->title[0])
        text_line(frame, area, TEXT_BODY, row->prompt);
}

/* Amber is what Enter presses, so a row that cannot be pressed shows the focus by an outline. */
static void draw_row(scene *frame, box area, const menu_row *row, int index, bool in_focus)
{
    bool is_lit = in_focus && row->pressable;
    colour ink = is_lit ? COLOUR_BACKGROUND : COLOUR_TEXT;
    colour soft_ink = is_lit ? faded(ink, 0.8) : COLOUR_MUTED;
    colour tint = row->tint && !is_lit ? row->tint : soft_ink;
    scene_fill(frame, area, RADIUS, is_lit ? COLOUR_AMBER : COLOUR_PANEL);
    if (in_focus && !is_lit)
        scene_outline(frame, area, RADIUS, STROKE, COLOUR_AMBER);
    scene_add_target(frame, area, row->pressable ? CONTROL_CONFIRM : CONTROL_POINT, index);
    area = box_inset(area, SPACE + SPACE_TINY, SPACE_SMALL);
    if (row->value)
        draw_value(frame, &area, row, index,
                   row->note || (row->adjustable && !row->tint) ? ink : tint);
    if (row->detail)
        text_line(frame, box_cut_bottom(&area, SPACE_LARGE), inked(TEXT_SMALL, soft_ink),
                  row->detail);
    if (row->prompt) {
        draw_field(frame, area, row, in_focus);
        return;
    }
    text_style style = {TITLE_SIZE, WEIGHT_BOLD, ink, ALIGN_LEFT};
    box_cut_left(&area, text_line(frame, area, style, row->title) + SPACE);
    if (row->note)
        text_line(frame, area, flush_right(inked(TEXT_SMALL, tint)), row->note);
}

/* Its two halves step the focus, for a finger. */
static void draw_scroll_bar(scene *frame, box area, const menu *list, int shown, int count)
{
    box track = box_around(box_middle(area), SPACE_TINY, area.height);
    scene_fill(frame, track, STROKE, COLOUR_RAISED);
    track.y += track.height * list->first / count;
    track.height *= (double)shown / count;
    scene_fill(frame, track, STROKE, COLOUR_MUTED);
    scene_add_target(frame, box_cut_top(&area, area.height / 2), CONTROL_UP, NO_ROW);
    scene_add_target(frame, area, CONTROL_DOWN, NO_ROW);
}

void menu_draw(scene *frame, menu *list, box *area, const menu_source *source)
{
    int count = source->count;
    if (count == 0)
        return;
    menu_row top = source->row_at(source->context, 0);
    double pitch = (top.detail ? DETAILED_ROW_HEIGHT : PLAIN_ROW_HEIGHT) + ROW_GAP;
    int shown = SDL_clamp((int)((area->height + ROW_GAP + 1) / pitch), 1, count);
    list->focus = SDL_clamp(list->focus, 0, count - 1);
    list->first = SDL_clamp(list->first, list->focus - shown + 1, list->focus);
    list->first = SDL_min(list->first, count - shown);
    box rows = box_cut_top(area, shown * pitch - ROW_GAP);
    box_cut_top(area, SPACE_SMALL);
    if (shown < count)
        draw_scroll_bar(frame, box_cut_right(&rows, SPACE_LARGE), list, shown, count);
    for (int index = list->first; index < list->first + shown; index++) {
        box place = box_cut_top(&rows, pitch);
        place.height -= ROW_GAP;
        menu_row row = source->row_at(source->context, index);
        draw_row(frame, place, &row, index, source->has_focus && index == list->focus);
    }
}
