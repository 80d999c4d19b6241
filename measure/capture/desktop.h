/* The desktop's windows, keys and pixels. Each system has its own. */
#ifndef MEASURE_CAPTURE_DESKTOP_H
#define MEASURE_CAPTURE_DESKTOP_H

#include "measure/capture/key_names.h"

typedef struct capture_desktop capture_desktop;

typedef struct {
    uintptr_t id;    /* 0: none */
    long process_id; /* 0: not known */
    char title[CAPTURE_NAME_BYTES];
    bool may_be_terminal; /* it may be the one that thock was started from */
    bool is_elevated;     /* it has rights that thock lacks, so no input passes between them */
} capture_window;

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

#endif
