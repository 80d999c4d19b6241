/* What the games' pages share: plain words, buttons, and the details behind a key. */
#ifndef UI_SCREEN_PAGES_GAME_PARTS_H
#define UI_SCREEN_PAGES_GAME_PARTS_H

#include "calib/games/export.h"
#include "ui/notices/notices.h"
#include "ui/screen/chrome.h"
#include "ui/screen/draw/text.h"

/* Whether the page has been up long enough that this press is not the second of a double one. */
bool game_page_was_read(const app *ui, const input_event *event);

/* "−187 ms", with a decimal only where it has one; "?" for NaN. */
figure_text game_ms(double value_ms);

/* "add 180 ms" or "subtract 180 ms". */
figure_text game_step(double step_ms);

/* Why a game cannot be changed, in a few words. */
const char *game_problem_words(thock_status status);

/* The warning that matters most, in plain words; NULL if there is none. */
notice_text game_warning_words(const thock_notices *notices);

/* Cut off the bottom of *area. The first is the main one; the list ends with {0}, and a button with
 * no label is left out. */
void game_draw_buttons(scene *frame, box *area, const hint *buttons);

enum { MAX_DETAILS = 48, DETAIL_BYTES = 1024 };

/* {0} is closed and empty. */
typedef struct {
    bool open;
    char lines[MAX_DETAILS][DETAIL_BYTES];
    int count, first;
    bool more_below;
} game_details;

void details_add(game_details *details, const char *format, ...) THOCK_PRINTF(2, 3);
void details_add_all(game_details *details, const thock_notices *remarks);

/* Opens, scrolls and closes them. True if the event was theirs. */
bool details_act(game_details *details, const input_event *event);
void details_draw(const app *ui, scene *frame, game_details *details);

#endif
