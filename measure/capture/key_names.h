/* The keys to press, by X's names for them on every system. */
#ifndef MEASURE_CAPTURE_KEY_NAMES_H
#define MEASURE_CAPTURE_KEY_NAMES_H

#include "calib/support/error.h"
#include "measure/capture/capture.h"

typedef struct {
    char names[CAPTURE_MAX_KEYS][32];
    size_t count;
    bool has_point; /* a click goes to `x` and `y` within the window, and not to its middle */
    int x, y;
} capture_keys;

/* The name that stands for the mouse's left button. */
bool capture_is_click(const char *name);

/* Reads "Down,Up". The usual keys may be typed in any letter case, and Enter, Esc, Ctrl, Shift
 * and Alt are understood. Whether any other exists is for the desktop to say. */
thock_status capture_parse_keys(const char *list, capture_keys *keys, thock_error *error);

/* THOCK_BAD_ARGUMENT, with the nearest usual name. */
thock_status capture_unknown_key(const char *name, thock_error *error);

#endif
