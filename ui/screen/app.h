/* What every page shares, and how a page is written. */
#ifndef UI_SCREEN_APP_H
#define UI_SCREEN_APP_H

#include "measure/calibration/calibrator.h"
#include "ui/screen/draw/menu.h"
#include "ui/screen/guide.h"
#include "ui/screen/options.h"
#include "ui/screen/preferences.h"
#include "ui/screen/window/display.h"
#include "ui/screen/window/flash.h"
#include "ui/screen/window/frame_loop.h"
#include "ui/screen/window/input.h"

typedef struct app app;

/* Only `name`, `act` and `draw` are needed. */
typedef struct {
    const char *name;
    size_t state_bytes; /* app->state is this many zeroes from `enter` to `leave` */
    void (*enter)(app *ui);
    void (*leave)(app *ui);
    void (*poll)(app *ui, int64_t now_ns);
    void (*act)(app *ui, const input_event *event);
    void (*draw)(app *ui, scene *frame, int64_t frame_ns);
    /* The next time that must have a frame of its own, or NO_MOMENT; and the news of when the
     * frame that was drawn last really appeared. */
    int64_t (*moment_ns)(app *ui);
    void (*presented)(app *ui, int64_t presented_ns);
} page;

typedef enum { ASK_NOTHING, ASK_TO_LEAVE, ASK_TO_QUIT } app_question;

struct app {
    const screen_options *options;
    screen_outcome *outcome;
    preferences chosen, stored; /* they differ where a flag overrides the file */
    guide guide;
    size_t game_index; /* of the one that was picked on the games page */
    bool game_picked;
    int64_t game_shown_ns; /* when a page last showed a change that Enter would write */
    char games_tuned_for[THOCK_PROFILE_TEXT_BYTES]; /* a hint for the switch page; or "" */
    int home_row;                                   /* where the home menu was left, or NO_ROW */

    calibrator *sound;
    thock_error sound_trouble;
    audio_device output;
    audio_route route;
    char output_name[2 * AUDIO_MAX_NAME_BYTES]; /* what `route` points to after a choice */
    char games_output[AUDIO_MAX_NAME_BYTES];    /* the system's own choice, where games play */
    bool games_output_changed;                  /* since thock last looked */
    int64_t looked_ns;

    const page *current, *next;
    const page *home, *trouble;
    app_question asking; /* while it is asked, the page gets no input and is not drawn */
    menu answers;
    void *state;
    /* Set by a page that is drawn every frame and has its input read every millisecond.
     * Any other is drawn after input, or when it sets `needs_frame`. */
    bool timed;
    bool ended;
    thock_error failure;    /* why it ended, or what the trouble page shows */
    const page *retry_page; /* where the trouble page leads back to */

    display screen;
    fonts *type;
    scene frame;
    frame_loop loop;
    input_state input;
    flash_gate flash;
    bool needs_frame, needs_refit, needs_pace;
    bool out_of_focus;
    bool on_pad;  /* a controller was used last */
    bool typing;  /* keys are text, not shortcuts */
    bool tapping; /* keys are taps, not shortcuts */
    const char *waiting_for;
    char toast[128];
    int64_t toast_until_ns;
};

/* Opens the window, once SDL is started. Keeps `options` and `outcome`. */
thock_status app_create(const screen_options *options, screen_outcome *outcome, app **created,
                        thock_error *error);
void app_destroy(app *ui);

/* Each of these takes effect once the page has returned. */
void app_go(app *ui, const page *to);
void app_end(app *ui);
/* Ends, and counts a single step as cancelled. */
void app_quit(app *ui);
/* Goes home, but asks first if results would be lost. A single step ends with no result. */
void app_back_out(app *ui);
/* Shows the trouble and offers `retry`; a single step ends with the error. */
void app_fail(app *ui, const thock_error *error, const page *retry);

void app_ask(app *ui, app_question question);

bool app_is_single_step(const app *ui);

/* Whether the steps have changed an offset; and whether that or anything else is not saved yet. */
bool app_has_new_offsets(const app *ui);
bool app_has_unsaved_results(const app *ui);

/* Shows a message at once, before a call that blocks. Not from `act`, `poll` or `draw`. */
void app_show_wait(app *ui, const char *message);

/* A few words over the page, for a moment. */
void app_toast(app *ui, const char *format, ...) THOCK_PRINTF(2, 3);

/* Names the page in the window's title. */
void app_set_title(app *ui, const char *name);

void app_set_typing(app *ui, bool typing);

/* Whether the frame at `frame_ns` is the one to show `moment_ns`, or a later one. */
bool app_frame_shows(const app *ui, int64_t frame_ns, int64_t moment_ns);

/* Changes a preference, at once and for later runs. */
void app_step_volume(app *ui, int steps);
void app_toggle_fullscreen(app *ui);
void app_toggle_flashes(app *ui);
void app_keep_output(app *ui, const char *name);
double app_volume(const app *ui);

#endif
