/* How much later one set-up is than another. A game's own buffer and the player's habit are the
 * same on both, so this holds for every game. */
#ifndef CALIB_GAMES_DIFFERENCE_H
#define CALIB_GAMES_DIFFERENCE_H

#include "calib/support/error.h"

#include <thock/profile.h>

/* Positive is later on the second set-up. A margin of 0 means that a figure was typed in, and
 * THOCK_METHOD_LOOPBACK that it comes from two round trips through one microphone. */
typedef struct {
    thock_figure sound;
    thock_figure picture; /* absent unless both have it and they differ by more than the margin */
} thock_difference;

/* Takes the tapped offsets or the round trips, whichever give the smaller margin.
 * THOCK_NOT_MEASURED if the two profiles share neither. `warnings` may be NULL. */
thock_status thock_profile_difference(const thock_profile *from, const thock_profile *to,
                                      thock_difference *difference, thock_notices *notices,
                                      thock_error *error);

#endif
