/* What the pages about games share: a game's row, plain words, and the details behind a key. */
#ifndef UI_SCREEN_PAGES_GAME_PARTS_H
#define UI_SCREEN_PAGES_GAME_PARTS_H

#include "calib/games/switch.h"
#include "ui/screen/draw/text.h"
#include "ui/screen/pages/profile_view.h"

/* Goes to the page that switches every game. The caller may add to the order. */
switch_order *switch_to(app *ui, const char *profile);

/* "−187 ms", with a decimal only where it has one; "?" for NaN. */
figure_text game_ms(double value_ms);

/* "add 180 ms" or "subtract 180 ms". */
figure_text game_step(double step_ms);

/* Why a game cannot be changed, in a few words. */
const char *game_problem_words(thock_status status);

/* Whether its offsets are known to be those of the profile that it is on. A switch cannot move a
 * game whose sign is unknown, so that one is set only once it was calibrated there. */
bool game_is_set(const thock_switched_game *game);

/* A row for each game that the player has, with its index in `games` as its item; and one that says
 * what to add in any other. Either action may be NULL. */
void add_game_rows(button_list *list, const thock_switch *games, void (*open)(app *ui));
void add_other_games_row(button_list *list, const profile_lag *lag, const page *opens);

/* How much later the games' new profile is than their old one. */
profile_lag games_lag(const thock_switch *games);

size_t count_games_with(const thock_switch *games, thock_status problem);

/* The first game that lacks a measurement, or NULL. */
const thock_export_plan *first_unmeasured(const thock_switch *games);

enum { MAX_DETAILS = 48, DETAIL_BYTES = 1024 };

/* A page that has details starts its state with them. */
typedef struct {
    char lines[MAX_DETAILS][DETAIL_BYTES];
    int count, first;
    bool more_below;
} game_details;

void details_add(game_details *details, const char *format, ...) THOCK_PRINTF(2, 3);
void details_add_all(game_details *details, const thock_notices *remarks);
void details_add_key(button_list *list, const game_details *details);

#endif
