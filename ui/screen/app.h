/* What every page shares, and how a page is written. */
#ifndef UI_SCREEN_APP_H
#define UI_SCREEN_APP_H

#include "calib/file/file.h"
#include "calib/games/games.h"
#include "measure/calibration/calibrator.h"
#include "measure/follow/system_output.h"
#include "ui/screen/buttons.h"
#include "ui/screen/guide.h"
#include "ui/screen/options.h"
#include "ui/screen/preferences.h"
#include "ui/screen/window/display.h"
#include "ui/screen/window/flash.h"
#include "ui/screen/window/frame_loop.h"
#include "ui/screen/window/input.h"

/* Only `name`, `buttons` and `draw` are needed. */
struct page {
    const char *name;
    size_t state_bytes; /* app->state is this many zeroes from `enter` to `leave` */
    void (*enter)(app *ui);
    void (*leave)(app *ui);
    void (*poll)(app *ui, int64_t now_ns);
    /* Lists them as they are just now, for each event and each frame. */
    void (*buttons)(const app *ui, button_list *list);
    /* Input that is no button: taps, typing, a drag. It comes first; true if it used the event. */
    bool (*take)(app *ui, const input_event *event);
    void (*draw)(app *ui, scene *frame, int64_t frame_ns);
    /* The next time that must have a frame of its own, or NO_MOMENT; and the news of when the
     * frame that was drawn last really appeared. */
    int64_t (*moment_ns)(app *ui);
    void (*presented)(app *ui, int64_t presented_ns);
};

/* Decides what follows a page: the guided window has one, and a single step another. */
typedef struct {
    /* A step opens with its instructions and has one button to tap with, and the dial two marks. */
    bool guides;
    void (*start)(app *ui);
    void (*go_on)(app *ui); /* a page has put its answer into ui->guide */
    void (*leave)(app *ui);
    void (*close)(app *ui);                  /* the window's own close button */
    void (*fail)(app *ui);                   /* ui->failure says why */
    void (*drop)(app *ui, const char *path); /* a file on the window; may be NULL */
    /* Each may be NULL: the page then shows its result, or the trouble, and waits. */
    void (*step_finished)(app *ui);
    void (*sound_lost)(app *ui);
    void (*finish_clocks)(app *ui, clocks_session *session, double dial_ms);
} driver;

typedef struct {
    const page *current, *next;
    const page *question; /* shown in its place, with its state; or NULL */
    const page *retry;    /* where the trouble page leads back to */
    button_list buttons;
    button_focus focus, answer; /* on the page, and on the question */
    int item;                   /* of the button whose action is running */
    int64_t shown_ns;           /* when the buttons last took on a new meaning */
    /* Set by a page that is drawn every frame and has its input read every millisecond.
     * Any other is drawn after input, or when it sets `needs_frame`. */
    bool timed;
    bool typing;  /* keys are text, not shortcuts */
    bool tapping; /* keys are taps, not shortcuts */
} page_state;

typedef struct {
    display screen;
    fonts *type;
    scene frame;
    frame_loop loop;
    input_state input;
    flash_gate flash;
    bool needs_frame, needs_refit, needs_pace, out_of_focus;
    const char *waiting_for;
    char toast[128];
    int64_t toast_until_ns;
} window_state;

/* Where thock itself plays. */
typedef struct {
    audio_device device;
    audio_route route;
    char route_name[2 * AUDIO_MAX_NAME_BYTES]; /* what `route` points to after a choice */
    thock_error trouble;
    bool was_picked;                         /* by the player, in place of the system's */
    system_output *system;                   /* NULL where an output was asked for by name */
    char games_output[AUDIO_MAX_NAME_BYTES]; /* where games play */
} output_state;

typedef struct {
    char to[THOCK_PROFILE_TEXT_BYTES];
    char from[THOCK_PROFILE_TEXT_BYTES]; /* for games that thock cannot place; "" asks */
    bool at_once;                        /* the changes have been shown already */
    bool is_new_result;                  /* `to` has just been calibrated */
} switch_order;

typedef struct {
    char suggestion[THOCK_PROFILE_TEXT_BYTES];
    /* Leads on to another page, or fails. */
    thock_status (*take)(app *ui, const char *name, thock_error *error);
    const page *back;
} name_order;

/* What one page hands to the next. */
typedef struct {
    const thock_game *game;
    thock_path video;
    switch_order switching;
    name_order naming;
} picked_state;

struct app {
    const screen_options *options;
    const driver *driver;
    screen_outcome *outcome;
    preferences chosen, stored; /* they differ where a flag overrides the file */
    window_state window;
    page_state page;
    void *state;
    calibration_flow flow;
    calibrator sound;
    output_state output;
    guide guide;
    picked_state picked;
    bool ended;
    thock_error failure; /* why it ended, or what the trouble page shows */
};

/* Each of these takes effect once the page has returned. */
void app_go(app *ui, const page *to);
void app_end(app *ui);
void app_cancel(app *ui);

/* The driver decides where these lead. */
void app_go_on(app *ui);
void app_leave(app *ui);
void app_fail(app *ui, const thock_error *error, const page *retry);

/* Any button of a question dismisses it, before its action runs. */
void app_ask(app *ui, const page *question);
void app_dismiss(app *ui);

bool app_on_pad(const app *ui);

/* In an action: the `item` of its button. */
int app_item(const app *ui);

/* Whether the steps have changed an offset; and whether that or anything else is not saved yet. */
bool app_has_new_offsets(const app *ui);
bool app_has_unsaved_results(const app *ui);

/* Shows a message at once, before a call that blocks. Only from `enter`. */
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
void app_note_follow_offered(app *ui);

#endif
