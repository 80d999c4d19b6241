/* What a song clock knows of its own limits, for its description. */
#ifndef CALIB_TIMING_SONG_CLOCK_H
#define CALIB_TIMING_SONG_CLOCK_H

#include "calib/timing/speed.h"

#include <thock/song_clock.h>

/* True if the song plays at another speed than the clock was told. Both are 1 at normal speed. */
bool thock_song_clock_has_wrong_speed(const thock_song_clock *clock, thock_speed *found,
                                      double *told);

/* How far the clock may lag because its updates keep time with the steps; 0 if they do not. */
double thock_song_clock_lockstep_ms(const thock_song_clock *clock);

#endif
