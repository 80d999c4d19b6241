#include "ui/screen/buttons.h"

#include "ui/screen/draw/widgets.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* A pointer's target is a row by its index, and a choice by its index after this. */
enum { FIRST_CHOICE_TARGET = MAX_ROWS };
enum { CHOICE_HEIGHT = 52, LEAST_CHOICE_WIDTH = 220, ARROW_WIDTH = 36, VALUE_WIDTH = 130 };
enum { PLAIN_ROW_HEIGHT = 44, DETAILED_ROW_HEIGHT = 70, ROW_GAP = 6, TITLE_SIZE = 20 };

void buttons_clear(button_list *list)
{
    list->row_count = list->choice_count = list->key_count = 0;
    list->text_used = 0;
    list->enter_label = NULL;
}

void buttons_add_row(button_list *list, button row)
{
    if (list->row_count < MAX_ROWS)
        list->rows[list->row_count++] = row;
}

void buttons_add_choice(button_list *list, button choice)
{
    if (list->choice_count < MAX_CHOICES)
        list->choices[list->choice_count++] = choice;
}

void buttons_add_key(button_list *list, control key, button keyed)
{
    keyed.key = key;
    if (list->key_count < MAX_KEYS)
        list->keys[list->key_count++] = keyed;
}

const char *buttons_text(button_list *list, const char *format, ...)
{
    if (list->text_used == sizeof list->text)
        return "";
    char *text = list->text + list->text_used;
    va_list values;
    va_start(values, format);
    (void)vsnprintf(text, sizeof list->text - list->text_used, format, values);
    va_end(values);
    list->text_used += strlen(text) + 1;
    return text;
}

const button *buttons_with_key(const button_list *list, control key)
{
    for (int index = 0; key && index < list->key_count; index++)
        if (list->keys[index].key == key)
            return &list->keys[index];
    for (int index = 0; key && index < list->choice_count; index++)
        if (list->choices[index].key == key)
            return &list->choices[index];
    return NULL;
}

static bool is_on_choices(const button_list *list, const button_focus *focus)
{
    return list->choice_count > 0 && (focus->on_choices || list->row_count == 0);
}

static const button *in_focus(const button_list *list, const button_focus *focus)
{
    if (is_on_choices(list, focus))
        return &list->choices[SDL_min(focus->choice, list->choice_count - 1)];
    return list->row_count ? &list->rows[SDL_min(focus->row, list->row_count - 1)] : NULL;
}

static bool is_pressable(const button *row)
{
    return row->action || row->opens;
}

static const button *confirmed(const button_list *list, const button_focus *focus)
{
    const button *aimed = in_focus(list, focus);
    if (aimed && is_pressable(aimed))
        return aimed;
    return list->choice_count > 0 ? list->choices : NULL;
}

static int wrapped(int place, int by, int count)
{
    return (SDL_min(place, count - 1) + by + count) % count;
}

/* The choices count as one more row, under the last. */
static void move_focus(const button_list *list, button_focus *focus, int by, bool sideways)
{
    bool on_choices = is_on_choices(list, focus);
    if (on_choices && (sideways || list->row_count == 0)) {
        focus->choice = wrapped(focus->choice, by, list->choice_count);
    } else if (!sideways && list->row_count > 0) {
        int place = wrapped(on_choices ? list->row_count : focus->row, by,
                            list->row_count + (list->choice_count > 0));
        focus->on_choices = place == list->row_count;
        focus->row = SDL_min(place, list->row_count - 1);
    }
}

static const button *find_turned(const button_list *list, button_focus *focus, control arrow)
{
    bool sideways = arrow == CONTROL_LEFT || arrow == CONTROL_RIGHT;
    const button *aimed = in_focus(list, focus);
    if (!sideways || !aimed || !aimed->turn)
        aimed = buttons_with_key(list, sideways ? CONTROL_LEFT : CONTROL_UP);
    if (aimed && aimed->turn)
        return aimed;
    move_focus(list, focus, arrow == CONTROL_LEFT || arrow == CONTROL_UP ? -1 : 1, sideways);
    return NULL;
}

const button *buttons_find(const button_list *list, button_focus *focus, const input_event *event)
{
    bool points_at_one = event->placed && event->row != NO_ROW;
    if (points_at_one) {
        focus->on_choices = event->row >= FIRST_CHOICE_TARGET;
        if (focus->on_choices)
            focus->choice = event->row - FIRST_CHOICE_TARGET;
        else
            focus->row = event->row;
    }
    if (event->control >= CONTROL_UP && event->control <= CONTROL_RIGHT)
        return find_turned(list, focus, event->control);
    if (points_at_one && event->control == CONTROL_CONFIRM)
        return in_focus(list, focus);
    const button *keyed = buttons_with_key(list, event->control);
    if (!keyed && (event->control == CONTROL_CONFIRM || event->control == CONTROL_SPACE))
        return confirmed(list, focus);
    return keyed;
}

void buttons_hints(const button_list *list, const button_focus *focus, button hints[MAX_HINTS + 1])
{
    const button *aimed = in_focus(list, focus), *entered = confirmed(list, focus);
    bool on_choices = is_on_choices(list, focus);
    if (list->row_count + (list->choice_count > 0) > 1 && !on_choices)
        *hints++ = (button){"Choose", .key = CONTROL_UP};
    if (aimed && aimed->turn)
        *hints++ = (button){"Change", .key = CONTROL_LEFT};
    else if (on_choices && list->choice_count > 1)
        *hints++ = (button){"Choose", .key = CONTROL_LEFT};
    if (on_choices && list->row_count > 0)
        *hints++ = (button){"List", .key = CONTROL_UP};
    if (entered && !entered->key && !buttons_with_key(list, CONTROL_CONFIRM))
        *hints++ = (button){entered != aimed    ? entered->label
                            : list->enter_label ? list->enter_label
                                                : "OK",
                            .key = CONTROL_CONFIRM};
    for (int index = 0; index < list->choice_count; index++)
        if (list->choices[index].key)
            *hints++ = list->choices[index];
    for (int index = 0; index < list->key_count; index++)
        if (!list->keys[index].unnamed)
            *hints++ = list->keys[index];
    *hints = (button){0};
}

static void draw_value(scene *frame, box *area, const button *row, int index, colour ink)
{
    text_style style = inked(TEXT_LABEL, ink);
    if (!row->turn) {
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

static void draw_field(scene *frame, box area, const button *row, bool in_focus)
{
    scene_fill(frame, box_inset(area, -SPACE_SMALL, -STROKE), RADIUS_SMALL, COLOUR_BACKGROUND);
    box_cut_left(&area, text_line(frame, area, TEXT_HEADING, row->label) + STROKE);
    box caret = box_inset(box_cut_left(&area, STROKE), 0, SPACE_TINY + STROKE);
    if (in_focus)
        scene_fill(frame, caret, 0, COLOUR_AMBER);
    box_cut_left(&area, SPACE_TINY);
    if (!row->label[0])
        text_line(frame, area, TEXT_BODY, row->prompt);
}

/* Amber is what Enter presses, so a row that cannot be pressed shows the focus by an outline. */
static void draw_row(scene *frame, box area, const button *row, int index, bool in_focus)
{
    bool is_lit = in_focus && is_pressable(row);
    colour ink = is_lit ? COLOUR_BACKGROUND : COLOUR_TEXT;
    colour soft_ink = is_lit ? faded(ink, 0.8) : COLOUR_MUTED;
    colour tint = row->tint && !is_lit ? row->tint : soft_ink;
    scene_fill(frame, area, RADIUS, is_lit ? COLOUR_AMBER : COLOUR_PANEL);
    if (in_focus && !is_lit)
        scene_outline(frame, area, RADIUS, STROKE, COLOUR_AMBER);
    scene_add_target(frame, area, is_pressable(row) ? CONTROL_CONFIRM : CONTROL_POINT, index);
    area = box_inset(area, SPACE + SPACE_TINY, SPACE_SMALL);
    if (row->value)
        draw_value(frame, &area, row, index, row->note || (row->turn && !row->tint) ? ink : tint);
    if (row->detail)
        text_line(frame, box_cut_bottom(&area, SPACE_LARGE), inked(TEXT_SMALL, soft_ink),
                  row->detail);
    if (row->prompt) {
        draw_field(frame, area, row, in_focus);
        return;
    }
    text_style style = {TITLE_SIZE, WEIGHT_BOLD, ink, ALIGN_LEFT};
    box_cut_left(&area, text_line(frame, area, style, row->label) + SPACE);
    if (row->note)
        text_line(frame, area, flush_right(inked(TEXT_SMALL, tint)), row->note);
}

/* Its two halves step the focus, for a finger. */
static void draw_scroll_bar(scene *frame, box area, int first, int shown, int count)
{
    box track = box_around(box_middle(area), SPACE_TINY, area.height);
    scene_fill(frame, track, STROKE, COLOUR_RAISED);
    track.y += track.height * first / count;
    track.height *= (double)shown / count;
    scene_fill(frame, track, STROKE, COLOUR_MUTED);
    scene_add_target(frame, box_cut_top(&area, area.height / 2), CONTROL_UP, NO_ROW);
    scene_add_target(frame, area, CONTROL_DOWN, NO_ROW);
}

void buttons_draw_rows(scene *frame, box *area, const button_list *list, button_focus *focus)
{
    int count = list->row_count;
    if (count == 0)
        return;
    double pitch = (list->rows[0].detail ? DETAILED_ROW_HEIGHT : PLAIN_ROW_HEIGHT) + ROW_GAP;
    int shown = SDL_clamp((int)((area->height + ROW_GAP + 1) / pitch), 1, count);
    focus->row = SDL_clamp(focus->row, 0, count - 1);
    focus->top_row = SDL_clamp(focus->top_row, focus->row - shown + 1, focus->row);
    focus->top_row = SDL_min(focus->top_row, count - shown);
    box rows = box_cut_top(area, shown * pitch - ROW_GAP);
    box_cut_top(area, SPACE_SMALL);
    if (shown < count)
        draw_scroll_bar(frame, box_cut_right(&rows, SPACE_LARGE), focus->top_row, shown, count);
    for (int index = focus->top_row; index < focus->top_row + shown; index++) {
        box place = box_cut_top(&rows, pitch);
        place.height -= ROW_GAP;
        draw_row(frame, place, &list->rows[index], index,
                 index == focus->row && !is_on_choices(list, focus));
    }
}

/* Each is as wide as its label needs, and they share what is left over. */
void buttons_draw_choices(scene *frame, box *area, const button_list *list,
                          const button_focus *focus)
{
    int count = list->choice_count;
    if (count == 0)
        return;
    box bar = box_cut_bottom(area, CHOICE_HEIGHT);
    box_cut_bottom(area, SPACE);
    text_style style = centred(TEXT_HEADING);
    double needed = INFINITY;
    for (style.size++; needed > bar.width && style.size > TEXT_LABEL.size;) {
        style.size--;
        needed = -SPACE_SMALL;
        for (int index = 0; index < count; index++)
            needed += scene_string_width(frame, style, list->choices[index].label) + SPACE_EDGE +
                      SPACE_SMALL;
    }
    if (count == 1)
        bar = box_around(box_middle(bar), fmin(bar.width, needed + LEAST_CHOICE_WIDTH), bar.height);
    double spare = bar.width - needed;
    for (int index = 0; index < count; index++) {
        const button *choice = &list->choices[index];
        double width = scene_string_width(frame, style, choice->label) + SPACE_EDGE;
        box place =
            box_cut_left(&bar, width + (spare > 0 ? spare / count : spare * width / needed));
        box_cut_left(&bar, SPACE_SMALL);
        bool is_lit = choice == confirmed(list, focus);
        scene_fill(frame, place, RADIUS, is_lit ? COLOUR_AMBER : COLOUR_RAISED);
        text_line(frame, box_inset(place, SPACE_SMALL, 0),
                  inked(style, is_lit ? COLOUR_BACKGROUND : COLOUR_TEXT), choice->label);
        scene_add_target(frame, place, CONTROL_CONFIRM, FIRST_CHOICE_TARGET + index);
    }
}
