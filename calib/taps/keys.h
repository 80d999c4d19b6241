/* Tells taps from key repeat, switch bounce and double taps. */
#ifndef CALIB_TAPS_KEYS_H
#define CALIB_TAPS_KEYS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { THOCK_TRACKED_KEYS = 8 };

/* Start from {0}. */
typedef struct {
    struct thock_key_state {
        int key;
        bool down;
        int64_t event_ns;
    } recent[THOCK_TRACKED_KEYS];
    size_t count;
    bool pressed_before;
    int64_t press_ns;
} thock_key_filter;

bool thock_key_is_tap(thock_key_filter *filter, int key, bool down, int64_t at_ns);

#endif
