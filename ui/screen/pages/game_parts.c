#include "ui/screen/pages/game_parts.h"

#include "calib/support/array.h"
#include "calib/support/text.h"
#include "calib/support/units.h"
#include "ui/screen/draw/widgets.h"

#include <stdarg.h>
#include <string.h>

enum { READING_TIME_MS = 400, BUTTON_HEIGHT = 48 };

bool game_page_was_read(const app *ui, const input_event *event)
{
    return event->stamp_ns - ui->page.shown_ns > ns_from_ms(READING_TIME_MS);
}

figure_text game_ms(double value_ms)
{
    if (isnan(value_ms))
        return (figure_text){"?"};
    return text_ms(value_ms, round(10 * value_ms) != 10 * round(value_ms), false);
}

figure_text game_step(double step_ms)
{
    figure_text words;
    thock_print_to(words.text, sizeof words.text, "%s %s", step_ms < 0 ? "subtract" : "add",
                   game_ms(fabs(step_ms)).text);
    return words;
}

const char *game_problem_words(thock_status status)
{
    switch (status) {
    case THOCK_NOT_READY:
        return "It is running. Close it and try again.";
    case THOCK_OUT_OF_RANGE:
        return "Its offset does not go that far.";
    case THOCK_NOT_MEASURED:
        return "The two set-ups cannot be compared.";
    case THOCK_AMBIGUOUS:
        return "thock does not know what it is tuned for.";
    case THOCK_NEWER_VERSION:
        return "A newer thock has changed it. Update thock.";
    case THOCK_IO_ERROR:
        return "thock could not read or change its settings.";
    default:
        return "thock cannot make sense of its settings.";
    }
}

notice_text game_warning_words(const thock_notices *notices)
{
    static const notice_id BY_WEIGHT[] = {
        NOTICE_GAME_RUNNING,      NOTICE_REPLACES_OWN_VALUE,   NOTICE_GAME_GONE,
        NOTICE_CLAMPED,           NOTICE_DIFFERENCES_DISAGREE, NOTICE_OLD_REPORTED_LATENCY,
        NOTICE_CALIBRATE_IN_GAME, NOTICE_MICROPHONE_UNKNOWN,   NOTICE_WITHIN_UNCERTAINTY};
    for (size_t row = 0; row < THOCK_COUNT(BY_WEIGHT); row++)
        for (size_t i = 0; i < notices->count; i++)
            if (notices->items[i].id == BY_WEIGHT[row])
                return notice_words(BY_WEIGHT[row], thock_notice_facts(notices, i),
                                    NOTICE_FOR_WINDOW);
    return notices_shown(notices) > 0
               ? (notice_text){.text =
                                   "There is something that you should know first. See Details."}
               : (notice_text){0};
}

void game_draw_buttons(scene *frame, box *area, const hint *buttons)
{
    box row = box_cut_bottom(area, BUTTON_HEIGHT);
    box_cut_bottom(area, SPACE_SMALL);
    int count = 0, column = 0;
    for (const hint *button = buttons; button->control; button++)
        count += button->label != NULL;
    for (const hint *button = buttons; button->control; button++) {
        if (!button->label)
            continue;
        box place = box_column(row, column++, count, SPACE_SMALL);
        bool is_main = button == buttons;
        scene_fill(frame, place, RADIUS, is_main ? COLOUR_AMBER : COLOUR_RAISED);
        text_line(frame, place,
                  centred(is_main ? inked(TEXT_HEADING, COLOUR_BACKGROUND) : TEXT_LABEL),
                  button->label);
        scene_add_target(frame, place, button->control, NO_ROW);
    }
}

void details_add(game_details *details, const char *format, ...)
{
    if (details->count == MAX_DETAILS)
        return;
    va_list values;
    va_start(values, format);
    (void)vsnprintf(details->lines[details->count++], DETAIL_BYTES, format, values);
    va_end(values);
}

void details_add_all(game_details *details, const thock_notices *remarks)
{
    for (size_t i = 0; i < notices_shown(remarks); i++)
        details_add(details, "%s", notice_shown(remarks, i, NOTICE_FOR_WINDOW).text);
}

bool details_act(game_details *details, const input_event *event)
{
    if (!details->open) {
        details->open = event->control == CONTROL_TAB && details->count > 0;
        details->first = 0;
        return details->open;
    }
    details->first += event->control == CONTROL_DOWN && details->more_below;
    details->first -= event->control == CONTROL_UP && details->first > 0;
    details->open = event->control != CONTROL_BACK && event->control != CONTROL_TAB &&
                    event->control != CONTROL_CONFIRM;
    return true;
}

void details_draw(const app *ui, scene *frame, game_details *details)
{
    static const hint hints[] = {{CONTROL_UP, "Scroll"}, {CONTROL_BACK, "Back"}, {0}};
    box area = chrome_page_with(ui, frame, hints).body;
    text_line(frame, box_cut_top(&area, line_height(TEXT_TITLE)), TEXT_TITLE, "Details");
    box foot = box_cut_bottom(&area, line_height(TEXT_LABEL));
    text_style style = inked(TEXT_SMALL, COLOUR_TEXT);
    int next = details->first;
    for (; next < details->count; next++) {
        box_cut_top(&area, SPACE_SMALL + SPACE_TINY);
        if (next > details->first &&
            text_paragraph_height(frame, area.width, style, details->lines[next]) > area.height)
            break;
        text_paragraph(frame, &area, style, details->lines[next]);
    }
    details->more_below = next < details->count;
    if (details->more_below) {
        text_line(frame, foot, inked(TEXT_LABEL, COLOUR_AMBER), "↓ More");
        scene_add_target(frame, foot, CONTROL_DOWN, NO_ROW);
    }
}
