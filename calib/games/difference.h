/* How much later one profile is than another. A game's own buffer and the player's habit are the
 * same on both, so this holds for every game. thock's own queue is left out of it. */
#ifndef CALIB_GAMES_DIFFERENCE_H
#define CALIB_GAMES_DIFFERENCE_H

#include "calib/support/error.h"

#include <thock/profile.h>

/* The one measurement that would let two profiles be compared. */
typedef struct {
    thock_method method; /* THOCK_METHOD_TAPS or _LOOPBACK; _NONE if nothing is missing */
    char profile[THOCK_PROFILE_TEXT_BYTES];          /* whose output to measure */
    char microphone[THOCK_PROFILE_MICROPHONE_BYTES]; /* to use for a loopback; "" if unknown */
} thock_missing;

/* Positive is later on the second profile. A margin of 0 means that a figure was typed in, and
 * THOCK_METHOD_LOOPBACK that it comes from round trips through one microphone. */
typedef struct {
    thock_figure sound;
    thock_figure picture;  /* absent unless both have it and they differ by more than the margin */
    thock_figure reported; /* the part of `sound` that the system reports; absent if unknown */
    char through[THOCK_PROFILE_TEXT_BYTES]; /* the saved profile that links the two, or "" */
    thock_missing missing;
} thock_difference;

/* Takes the tapped offsets or the round trips, whichever give the smaller margin. Where the two
 * share neither, it goes through a third profile. If none links them: THOCK_NOT_MEASURED, and only
 * `missing` is set. `notices` may be NULL. */
thock_status thock_profile_difference(const thock_profile *from, const thock_profile *to,
                                      thock_difference *difference, thock_notices *notices,
                                      thock_error *error);

#endif
