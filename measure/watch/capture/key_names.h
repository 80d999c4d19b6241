/* The keys to press, by X's names for them on every system. */
#ifndef MEASURE_WATCH_CAPTURE_KEY_NAMES_H
#define MEASURE_WATCH_CAPTURE_KEY_NAMES_H

#include "calib/support/error.h"
#include "measure/watch/common/capture.h"

typedef struct {
    char names[WATCH_MAX_KEYS][32];
    size_t count;
} watch_keys;

/* Reads "Down,Up". The usual keys may be typed in any letter case, and Enter, Esc, Ctrl, Shift
 * and Alt are understood. Whether any other exists is for the desktop to say. */
thock_status watch_parse_keys(const char *list, watch_keys *keys, thock_error *error);

/* THOCK_BAD_ARGUMENT, with the nearest usual name. */
thock_status watch_unknown_key(const char *name, thock_error *error);

#endif
