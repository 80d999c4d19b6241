/* What the parts of a tap test share. Time is cut into slots of one beat, and every fourth is a
 * rest. */
#ifndef CALIB_TAPS_TAPPING_H
#define CALIB_TAPS_TAPPING_H

#include <stdbool.h>
#include <stddef.h>
#include <thock/taps.h>

enum {
    THOCK_BAR_SLOTS = 4,
    THOCK_BAR_BEATS = 3,
    THOCK_MAX_BARS = 32,
    THOCK_MAX_TAPS = 256 /* any beyond are ignored */
};

/* The part of a run between two pauses. Its times count from its first beat. */
typedef struct {
    int slots;         /* that were played, or are going to be */
    double watched_ms; /* taps are known up to here */
    size_t first_tap, tap_count;
} thock_stretch;

typedef struct {
    double beat_ms;
    thock_stretch stretches[THOCK_MAX_BARS];
    size_t stretch_count;
    double taps_ms[THOCK_MAX_TAPS];
    size_t tap_count;
} thock_tap_record;

/* Whether the lag is what it seems, and not a whole bar more. */
typedef enum { THOCK_BAR_UNKNOWN, THOCK_BAR_CONFIRMED, THOCK_BAR_DOUBTFUL } thock_bar_verdict;

typedef struct {
    double lag_ms; /* rough: good enough to pair taps with beats */
    bool beat_is_clear;
    bool rests_are_ignored;
    thock_bar_verdict bar;
} thock_tap_match;

bool thock_slot_has_beat(const thock_stretch *stretch, int slot);

/* The slot of the beat nearest to `at_ms`. */
int thock_nearest_beat(const thock_stretch *stretch, double beat_ms, double at_ms);

thock_tap_match thock_match_taps(const thock_tap_record *record);

enum { THOCK_MIN_TAPS = 8 };

/* thock_tap_estimate in the caller's memory. `scratch` and `used` have room for `count`. Fills
 * *result even when it returns false, which it does for taps that show no rhythm. */
bool thock_fit_taps(const double *asynchronies_ms, size_t count, double *scratch, bool *used,
                    thock_tap_result *result);

/* Yields THOCK_NO_RHYTHM, with the reason and advice for that many taps. */
thock_status thock_no_rhythm(size_t count, thock_error *error);

#endif
