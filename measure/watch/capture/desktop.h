/* The desktop's windows, keys and pixels. Each system has its own. */
#ifndef MEASURE_WATCH_CAPTURE_DESKTOP_H
#define MEASURE_WATCH_CAPTURE_DESKTOP_H

#include "measure/watch/capture/key_names.h"

typedef struct watch_desktop watch_desktop;

typedef struct {
    uintptr_t id;    /* 0: none */
    long process_id; /* 0: not known */
    char title[WATCH_NAME_BYTES];
} watch_window;

/* THOCK_BAD_ARGUMENT for a key that does not exist. Close the desktop whether this fails or not;
 * that lets go of a key that is down. */
thock_status watch_desktop_open(const watch_keys *keys, watch_desktop **desktop,
                                thock_error *error);
void watch_desktop_close(watch_desktop *desktop);

/* The windows that are shown. Returns how many it wrote. */
size_t watch_desktop_list(watch_desktop *desktop, watch_window *windows, size_t capacity);
watch_window watch_desktop_focused(watch_desktop *desktop);

/* Asks for the focus to move, which the desktop may refuse. */
void watch_desktop_focus(watch_desktop *desktop, const watch_window *window);

/* A sentence, with a space before it, on windows that thock cannot see here; or "". */
const char *watch_desktop_hidden_windows(void);

/* From now on, waiting adds the window's pictures to `capture`, which is kept. With `by_hand` it
 * also adds each press of the named keys that is made while the window has the focus. */
thock_status watch_desktop_attach(watch_desktop *desktop, const watch_window *window, bool by_hand,
                                  watch_capture *capture, thock_error *error);

/* Returns at `until_s` or sooner. False once the desktop has gone. */
bool watch_desktop_wait(watch_desktop *desktop, double until_s);

/* Holds the key down, and returns when that was. Unless the attached window has the focus, it
 * sends nothing and returns NaN. */
double watch_desktop_press(watch_desktop *desktop, size_t key);
void watch_desktop_release(watch_desktop *desktop);

#endif
