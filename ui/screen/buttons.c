#include "ui/screen/buttons.h"

#include "ui/screen/draw/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* A pointer's target is a row by its index, and a choice by its index after this. */
enum { FIRST_CHOICE_TARGET = MAX_ROWS };
enum { CHOICE_HEIGHT = 52, LEAST_CHOICE_WIDTH = 220 };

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
    return list->row_count ? &list->rows[SDL_min(focus->rows.focus, list->row_count - 1)] : NULL;
}

static const button *confirmed(const button_list *list, const button_focus *focus)
{
    const button *aimed = in_focus(list, focus);
    if (aimed && (aimed->action || aimed->opens))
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
        int place = wrapped(on_choices ? list->row_count : focus->rows.focus, by,
                            list->row_count + (list->choice_count > 0));
        focus->on_choices = place == list->row_count;
        focus->rows.focus = SDL_min(place, list->row_count - 1);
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
            focus->rows.focus = event->row;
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

static menu_row row_at(const void *context, int index)
{
    const button *row = &((const button_list *)context)->rows[index];
    return (menu_row){row->label,
                      row->detail,
                      row->note,
                      row->value,
                      row->prompt,
                      row->tint,
                      .adjustable = row->turn != NULL,
                      .pressable = row->action || row->opens};
}

void buttons_draw_rows(scene *frame, box *area, const button_list *list, button_focus *focus)
{
    menu_source source = {row_at, list, list->row_count, !is_on_choices(list, focus)};
    menu_draw(frame, &focus->rows, area, &source);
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
