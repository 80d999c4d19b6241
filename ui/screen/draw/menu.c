#include "ui/screen/draw/menu.h"

#include "ui/screen/draw/text.h"
#include "ui/screen/draw/widgets.h"

enum { PLAIN_ROW_HEIGHT = 52, DETAILED_ROW_HEIGHT = 70, ARROW_WIDTH = 36, VALUE_WIDTH = 84 };
enum { WIDEST_CHOICE = 300 };

bool menu_act(menu *list, int count, const input_event *event)
{
    if (count == 0)
        return false;
    if (event->placed && event->row != NO_ROW)
        list->focus = event->row;
    list->focus = SDL_clamp(list->focus, 0, count - 1);
    if (event->control == CONTROL_UP)
        list->focus = (list->focus + count - 1) % count;
    if (event->control == CONTROL_DOWN)
        list->focus = (list->focus + 1) % count;
    return event->control == CONTROL_CONFIRM || event->control == CONTROL_SPACE;
}

static double row_pitch(const menu_row *row)
{
    return (row->detail ? DETAILED_ROW_HEIGHT : PLAIN_ROW_HEIGHT) + SPACE_SMALL;
}

double menu_height(const menu_row *row, int count)
{
    return count * row_pitch(row) - SPACE_SMALL;
}

static void draw_value(scene *frame, box *area, const menu_row *row, int index, colour ink)
{
    text_style style = inked(TEXT_LABEL, ink);
    if (!row->adjustable) {
        double width = fmin(scene_string_width(frame, style, row->value), area->width / 2);
        text_line(frame, box_cut_right(area, width), style, row->value);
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
}

static void draw_field(scene *frame, box area, const menu_row *row, bool in_focus)
{
    scene_fill(frame, box_inset(area, -SPACE_SMALL, 0), RADIUS_SMALL, COLOUR_BACKGROUND);
    box_cut_left(&area, text_line(frame, area, TEXT_HEADING, row->title) + STROKE);
    box caret = box_inset(box_cut_left(&area, STROKE), 0, SPACE_TINY + STROKE);
    if (in_focus)
        scene_fill(frame, caret, 0, COLOUR_AMBER);
    box_cut_left(&area, SPACE_TINY);
    if (!row->title[0])
        text_line(frame, area, TEXT_BODY, row->prompt);
}

static void draw_row(scene *frame, box area, const menu_row *row, int index, bool in_focus)
{
    colour ink = in_focus ? COLOUR_BACKGROUND : COLOUR_TEXT;
    colour soft_ink = in_focus ? faded(ink, 0.8) : COLOUR_MUTED;
    scene_fill(frame, area, RADIUS, in_focus ? COLOUR_AMBER : COLOUR_PANEL);
    scene_add_target(frame, area, CONTROL_CONFIRM, index);
    area = box_inset(area, SPACE + SPACE_TINY, SPACE_SMALL);
    if (row->value)
        draw_value(frame, &area, row, index, in_focus ? ink : soft_ink);
    if (row->detail)
        text_line(frame, box_cut_bottom(&area, SPACE_LARGE), inked(TEXT_SMALL, soft_ink),
                  row->detail);
    if (row->prompt)
        draw_field(frame, area, row, in_focus);
    else
        text_line(frame, area, inked(TEXT_HEADING, ink), row->title);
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

void menu_draw_from(scene *frame, menu *list, box *area, const menu_source *source)
{
    int count = source->count;
    if (count == 0)
        return;
    menu_row top = source->row_at(source->context, 0);
    double pitch = row_pitch(&top);
    int shown = SDL_clamp((int)((area->height + SPACE_SMALL + 1) / pitch), 1, count);
    list->focus = SDL_clamp(list->focus, 0, count - 1);
    list->first = SDL_clamp(list->first, list->focus - shown + 1, list->focus);
    list->first = SDL_min(list->first, count - shown);
    box rows = box_cut_top(area, shown * pitch - SPACE_SMALL);
    box_cut_top(area, SPACE_SMALL);
    if (shown < count)
        draw_scroll_bar(frame, box_cut_right(&rows, SPACE_LARGE), list, shown, count);
    for (int index = list->first; index < list->first + shown; index++) {
        box place = box_cut_top(&rows, pitch);
        place.height -= SPACE_SMALL;
        menu_row row = source->row_at(source->context, index);
        draw_row(frame, place, &row, index, source->has_focus && index == list->focus);
    }
}

static menu_row row_in_array(const void *context, int index)
{
    return ((const menu_row *)context)[index];
}

void menu_draw(scene *frame, menu *list, box area, const menu_row *rows, int count)
{
    menu_draw_from(frame, list, &area, &(menu_source){row_in_array, rows, count, true});
}

bool choices_act(menu *list, int count, const input_event *event)
{
    input_event turned = *event;
    if (event->control == CONTROL_LEFT || event->control == CONTROL_RIGHT)
        turned.control = event->control == CONTROL_LEFT ? CONTROL_UP : CONTROL_DOWN;
    return menu_act(list, count, &turned);
}

void choices_draw(scene *frame, const menu *list, box *area, const char *const *labels, int count)
{
    box row = box_cut_bottom(area, PLAIN_ROW_HEIGHT + SPACE);
    row = box_around(box_middle(row), fmin(row.width, count * WIDEST_CHOICE), PLAIN_ROW_HEIGHT);
    text_style style = centred(TEXT_HEADING);
    for (int index = 0; index < count; index++)
        while (style.size > TEXT_LABEL.size &&
               scene_string_width(frame, style, labels[index]) > row.width / count - SPACE_EDGE)
            style.size--;
    for (int index = 0; index < count; index++) {
        box button = box_column(row, index, count, SPACE_SMALL);
        bool in_focus = index == list->focus;
        scene_fill(frame, button, RADIUS, in_focus ? COLOUR_AMBER : COLOUR_RAISED);
        text_line(frame, button, inked(style, in_focus ? COLOUR_BACKGROUND : COLOUR_TEXT),
                  labels[index]);
        scene_add_target(frame, button, CONTROL_CONFIRM, index);
    }
}
