/* What several pages share. */
#ifndef UI_SCREEN_PAGES_PARTS_H
#define UI_SCREEN_PAGES_PARTS_H

#include "calib/games/difference.h"
#include "calib/games/switch.h"
#include "calib/os/thread.h"
#include "ui/results/calibration_words.h"
#include "ui/screen/pages/pages.h"

#include <stdatomic.h>

/* profile_parts.c: profiles as the pages find, show and calibrate them. */

enum { MAX_PROFILES = 200 };

/* In the order of their names. Of one that does not load, there is only the name. */
typedef struct {
    thock_profile items[MAX_PROFILES];
    bool loads[MAX_PROFILES];
    int count;
} profile_list;

thock_status profile_list_read(profile_list *profiles, thock_error *error);

/* It has no name if the output has none. */
thock_profile profile_of_output(const char *output);

/* Whether it names a real output, and whether it may take figures measured on `output`. */
bool profile_is_tied(const thock_profile *profile);
bool profile_suits(const thock_profile *profile, const char *output);

/* THOCK_BAD_ARGUMENT if the name is that of another output's profile. */
thock_status profile_check_name(const char *name, const char *output, thock_error *error);

/* A profile against the quickest of the others. `sound` is absent if none can be compared. */
typedef struct {
    thock_figure sound;
    char other[THOCK_PROFILE_TEXT_BYTES];
} profile_lag;

profile_lag profile_lag_among(const thock_profile *profile, const profile_list *profiles);

/* 175 ms later than “Speakers” */
prose lag_words(const profile_lag *lag);

/* As it is shown and graded: without thock's own queue. */
thock_figure profile_sound(const thock_profile *profile);

/* How much later it is, in a panel at the top of *area. */
void profile_draw_lag(scene *frame, box *area, const profile_lag *lag);

/* A panel for each offset that it has, side by side from the top of *area. */
void profile_draw_offsets(scene *frame, box *area, const thock_profile *profile);

/* Starts at that step, on the profile's own output. */
void profile_calibrate(app *ui, const char *name, calibration_step step);

/* game_parts.c: a game's row, plain words, and the details behind a key. */

/* Goes to the page that switches every game. The caller may add to the order. */
switch_order *switch_to(app *ui, const char *profile);

/* "−187 ms", with a decimal only where it has one; "?" for NaN. */
figure_text game_ms(double value_ms);

/* "add 180 ms" or "subtract 180 ms". */
figure_text game_step(double step_ms);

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

/* The first game that lacks a measurement, or NULL; and for it, a button's label and action. */
const thock_export_plan *first_unmeasured(const thock_switch *games);
const char *missing_label(button_list *list, const thock_switch *games);
void missing_measure(app *ui, const thock_switch *games);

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

/* number_field.c: a number that is typed into the row in focus. */

/* {0} is empty. */
typedef struct {
    char typed[8];
    int row;
} number_field;

/* For a page's `handle`. True if the event edited the field; *value_ms is then its number, or NaN
 * if it holds none. Any arrow empties it. */
bool number_field_take(app *ui, number_field *field, const input_event *event, double *value_ms);

/* What is being typed into that row, or else `value`. */
const char *number_field_text(button_list *list, const number_field *field, int row,
                              const char *value);

/* background.c: slow work on a thread of its own, so that its page stays alive and can be left. */

/* {0} is idle. What `run` writes may be read once the work is no longer running. */
typedef struct {
    thock_status (*run)(void *state); /* NULL unless it is running */
    void *state;
    thock_notices notices; /* these two are for `run` to fill */
    thock_error error;
    thock_thread *thread;
    atomic_bool is_done, is_cancelled;
    atomic_int done_percent;
    int shown_percent;
} background;

void background_start(background *work, thock_status (*run)(void *state), void *state);

/* From `run`, with the work as `user`. False asks it to stop. */
bool background_report(void *user, double done, double total);

/* For a page's `poll`. True once, when the work has ended. */
bool background_poll(app *ui, background *work);

/* Cancels it, and waits. */
void background_stop(background *work);

/* A caption over a bar, in a panel at the top of `area`. */
void background_draw(scene *frame, box area, const background *work, const char *caption);

/* loopback.c: a loopback test that a page runs and watches. */

typedef struct {
    loopback_test *test; /* while it runs */
    loopback_progress progress;
    double loudest_db;
    int64_t started_ns, polled_ns;
    thock_notices notices;
    thock_error trouble;
} loopback_watch;

void loopback_watch_start(loopback_watch *watch, const loopback_config *config);

/* True if there is new progress to draw. */
bool loopback_watch_poll(app *ui, loopback_watch *watch, int64_t now_ns);

/* Cancels the test if it still runs. */
thock_status loopback_watch_finish(loopback_watch *watch, loopback_result *result);

/* An input's meter between two captions, from the top of *area. */
void draw_level_panel(scene *frame, box *area, const char *caption, const char *remark,
                      double level_db);

#endif
