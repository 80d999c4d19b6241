/* The window's pages with no display: SDL draws into memory at 800 x 600, and input is pushed. */
#ifndef TESTS_SUPPORT_WINDOW_H
#define TESTS_SUPPORT_WINDOW_H

#include "ui/screen/pages/pages.h"

/* The test's state is the app, on its home page, with the virtual device and a settings folder of
 * its own. */
int window_open(void **state);
int window_close(void **state);
#define WINDOW_TEST(test) cmocka_unit_test_setup_teardown(test, window_open, window_close)

/* Closes the app, and starts another on the same settings folder. */
app *window_restart(void **state, const screen_options *options);

/* Runs until the input is read and its effect is drawn. All the calls below end with it. */
void window_settle(app *ui);
void window_go(app *ui, const page *to);
void window_send(app *ui, SDL_Event raw);

/* Input comes long after the page was shown, unless ui->page.shown_ns is set to this. */
#define WINDOW_JUST_SHOWN INT64_MAX

/* As if the system had turned to a real output of that name. It does not settle. */
void window_put_sound_on(app *ui, const char *output);

enum {
    PAD_A = SDL_CONTROLLER_BUTTON_A,
    PAD_B = SDL_CONTROLLER_BUTTON_B,
    PAD_X = SDL_CONTROLLER_BUTTON_X,
    PAD_Y = SDL_CONTROLLER_BUTTON_Y,
    PAD_UP = SDL_CONTROLLER_BUTTON_DPAD_UP,
    PAD_DOWN = SDL_CONTROLLER_BUTTON_DPAD_DOWN,
    PAD_LEFT = SDL_CONTROLLER_BUTTON_DPAD_LEFT,
    PAD_RIGHT = SDL_CONTROLLER_BUTTON_DPAD_RIGHT,
    WINDOW_LIST_END = -1
};

/* Presses and releases each controller button, or each key (SDLK_RETURN), in turn. */
void window_press_buttons(app *ui, const int *buttons);
void window_press_keys(app *ui, const int *keys);
#define PRESS(ui, ...) window_press_buttons(ui, (const int[]){__VA_ARGS__, WINDOW_LIST_END})
#define PRESS_KEYS(ui, ...) window_press_keys(ui, (const int[]){__VA_ARGS__, WINDOW_LIST_END})

void window_type(app *ui, const char *text);
void window_move_mouse(app *ui, SDL_Point to, Uint32 buttons);

/* Each aims at the first line of text that holds `label`. */
void window_click(app *ui, const char *label);
void window_touch(app *ui, const char *label);
SDL_Point window_place_of(const app *ui, const char *label);

/* Whether the page shows these words, on one line or wrapped over several. */
bool window_shows(const app *ui, const char *words);
#define assert_shows(ui, words) \
    require(window_shows(ui, words), "%s does not show \"%s\"", (ui)->page.current->name, words)

/* Fails if a text has an ellipsis, as one that is cut short has, or leaves the window. With
 * THOCK_PICTURES set to a folder, it also saves the page there as NAME.bmp. */
void window_inspect(const app *ui, const char *name);

#endif
