/* What every page shares, and how a page is written. */
#ifndef UI_SCREEN_APP_H
#define UI_SCREEN_APP_H

#include "calib/file/file.h"
#include "calib/games/games.h"
#include "measure/calibration/calibrator.h"
#include "measure/calibration/comparison.h"
#include "measure/follow/system_output.h"
#include "ui/screen/buttons.h"
#include "ui/screen/preferences.h"
#include "ui/screen/screen.h"
#include "ui/screen/window/display.h"
#include "ui/screen/window/flash.h"
#include "ui/screen/window/frame_loop.h"
#include "ui/screen/window/input.h"

/* Only `name` and `buttons` are needed. */
struct page {
    const char *name;
    const char *title, *lead; /* a heading and its sentence, where they never change */
    bool is_card;             /* they are all that it shows, on a card in the middle */
    size_t state_bytes;       /* app->state is this many zeroes from `enter` to `leave` */
    void (*enter)(app *ui);
    void (*leave)(app *ui);
    void (*poll)(app *ui, int64_t now_ns);
    /* Lists them as they are just now, for each event and each frame. */
    void (*buttons)(const app *ui, button_list *list);
    /* Input that is no button: taps, typing, a drag. It comes first; true if it used the event. */
    bool (*handle)(app *ui, const input_event *event);
    /* Fills what the header, the title, the choices and the keys leave. NULL draws the rows. */
    void (*draw)(app *ui, scene *frame, box area);
    /* The next time that must have a frame of its own, or NO_MOMENT; and the news of when the
     * frame that was drawn last really appeared. */
    int64_t (*moment_ns)(app *ui);
    void (*presented)(app *ui, int64_t presented_ns);
};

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
    int64_t frame_ns; /* when the frame that is being drawn will appear */
    box header;       /* what is still free of its header */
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

/* A device, and the name by which a route finds it again. */
typedef struct {
    audio_device device;
    char route_name[2 * AUDIO_MAX_NAME_BYTES];
} picked_device;

typedef struct {
    compared_side side; /* the one that is being measured or named */
    picked_device microphone, output;
    output_comparison found;
    char names[COMPARED_SIDES][THOCK_PROFILE_TEXT_BYTES]; /* of the profiles to save into */
    /* Where to start in the lists of devices; "" leaves it to the system's choice. */
    char wanted_microphone[THOCK_PROFILE_TEXT_BYTES], wanted_output[THOCK_PROFILE_TEXT_BYTES];
    bool is_timing_pictures; /* the sound is saved, and `side` now gets the sight step */
} comparison_state;

/* Where the player stands in the calibration by taps, or in the comparison. {0} is the start. */
typedef struct {
    bool output_known, profile_known, microphone_asked, steps_done;
    bool check_comes_next; /* the sound step is being done again after a failed check */
    calibration_step step;
    thock_profile profile; /* it has no name if it is new */
    tap_button button;
    char tapped_on[THOCK_PROFILE_TEXT_BYTES];

    comparison_state comparison;
} guide_state;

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
    /* False for a single step. Guided, a step opens with its instructions and has one button to tap
     * with, and the dial has two marks. */
    bool guided;
    screen_outcome *outcome;
    preferences chosen, stored; /* they differ where a flag overrides the file */
    window_state window;
    page_state page;
    void *state;
    calibration_flow flow;
    calibrator sound;
    output_state output;
    guide_state guide;
    picked_state picked;
    bool ended;
    thock_error failure; /* why it ended, or what the trouble page shows */
};

/* Each of these takes effect once the page has returned. */
void app_go(app *ui, const page *to);
void app_end(app *ui);
void app_cancel(app *ui);

/* Any button of a question dismisses it, before its action runs. */
void app_ask(app *ui, const page *question);
void app_dismiss(app *ui);

button_focus *app_focus(app *ui);
bool app_on_pad(const app *ui);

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

/* Whether the frame that is being drawn is the one to show `moment_ns`, or a later one. */
bool app_frame_shows(const app *ui, int64_t moment_ns);

/* Changes a preference, at once and for later runs. */
void app_step_volume(app *ui, int steps);
void app_toggle_fullscreen(app *ui);
void app_toggle_flashes(app *ui);
void app_note_follow_offered(app *ui);

#endif
