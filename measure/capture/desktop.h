/* What a capture needs of the system: windows, keys, pixels and sound. Each system has its own. */
#ifndef MEASURE_CAPTURE_DESKTOP_H
#define MEASURE_CAPTURE_DESKTOP_H

#include "calib/os/clock.h"
#include "calib/support/units.h"
#include "measure/capture/run.h"

typedef struct capture_desktop capture_desktop;

typedef struct {
    uintptr_t id;    /* 0: none */
    long process_id; /* 0: not known */
    char title[CAPTURE_NAME_BYTES];
    bool may_be_terminal; /* it may be the one that thock was started from */
    bool is_elevated;     /* it has rights that thock lacks, so no input passes between them */
} capture_window;

typedef struct {
    char text[600];
} window_titles;

/* The first few titles that hold `part`, for a message. */
window_titles capture_titles(const capture_window *windows, size_t count, const char *part);

/* The window of that title, in any letter case, or else the only one whose title holds it.
 * THOCK_NO_DISPLAY if there is none. */
thock_status capture_match_title(const capture_window *windows, size_t count, const char *title,
                                 capture_window *match, thock_error *error);

/* Refuses a window whose keys thock could neither press nor note. */
thock_status capture_check_reach(const capture_window *window, const capture_keys *keys,
                                 thock_error *error);

/* THOCK_BAD_ARGUMENT for a key that does not exist. Close the desktop whether this fails or not;
 * that lets go of a key that is down. */
thock_status capture_desktop_open(const capture_keys *keys, capture_desktop **desktop,
                                  thock_error *error);
void capture_desktop_close(capture_desktop *desktop);

/* The windows that are shown. Returns how many it wrote. */
size_t capture_desktop_list(capture_desktop *desktop, capture_window *windows, size_t capacity);
capture_window capture_desktop_focused(capture_desktop *desktop);

/* Asks for the focus to move, which the desktop may refuse. */
void capture_desktop_focus(capture_desktop *desktop, const capture_window *window);

/* A sentence, with a space before it, on windows that thock cannot see here; or "". */
const char *capture_desktop_hidden_windows(void);

#define CAPTURE_POINT_IS_HIDDEN                                                                \
    "The point to click is outside the game's window, or another window covers it. Bring the " \
    "game to the front, or choose another point."

/* From now on, waiting adds the window's pictures to `capture`, which is kept. With `by_hand` it
 * also adds each press of the named keys that is made while the window has the focus. */
thock_status capture_desktop_attach(capture_desktop *desktop, const capture_window *window,
                                    bool by_hand, game_capture *capture, thock_error *error);

/* Returns at `until_s` or sooner. False once the desktop has gone. */
bool capture_desktop_wait(capture_desktop *desktop, double until_s);

/* Whether made-up input gets through. A desktop may first ask the user, and hold it back until
 * then. Call this between waits. */
bool capture_desktop_may_press(capture_desktop *desktop);

/* Holds the key down, and returns when that was. Unless the attached window has the focus, and for
 * a click is under the pointer, it sends nothing and returns NaN. */
double capture_desktop_press(capture_desktop *desktop, size_t key);
void capture_desktop_release(capture_desktop *desktop);

/* Records what the system plays, without changing how it is played. */
typedef struct capture_listener capture_listener;

/* Close the listener whether this fails or not. */
thock_status capture_listener_open(capture_listener **listener, thock_error *error);
void capture_listener_close(capture_listener *listener);

/* Whether that process is known to have a sound stream open. */
bool capture_listener_hears(capture_listener *listener, long process_id);

/* Starts on the output that the process plays to, or else on the default one. Keeps `capture`. */
thock_status capture_listener_start(capture_listener *listener, long process_id,
                                    game_capture *capture, thock_error *error);

/* Adds what has come to the capture, without waiting. Call it every 20 ms or sooner. */
thock_status capture_listener_poll(capture_listener *listener, thock_error *error);

static inline double capture_now_s(void)
{
    return s_from_ns(thock_now_ns());
}

#endif
