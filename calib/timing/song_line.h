/* The straight line through the moments at which a song position steps. All real-time safe.
 *
 * A position is exact when it steps and stale ever after; a late callback or a slow frame only
 * makes it staler. So the line lies on the largest recent leads, where an average would lag by half
 * a step and move with every hitch. */
#ifndef CALIB_TIMING_SONG_LINE_H
#define CALIB_TIMING_SONG_LINE_H

#include <stdbool.h>
#include <stddef.h>

#include "calib/timing/drift.h"

enum { THOCK_SONG_LINE_SLOTS = 16 };

/* {0} is empty. */
typedef struct {
    thock_lead slots[THOCK_SONG_LINE_SLOTS]; /* the largest lead of each stretch of time */
    size_t slot_count;
    double slot_start_ms;
    size_t slot_steps;
    double behind_since_ms;
    size_t behind_steps;
    double usual_behind_ms; /* the driver's own jitter */
} thock_song_line;

/* Drops the readings, and keeps what is known of the driver. */
void thock_song_line_forget(thock_song_line *line);

/* Adds the first reading after a step. */
void thock_song_line_add(thock_song_line *line, thock_lead reading);

/* The line's lead at now_ms, for a game clock that gains this share. -INFINITY while empty. */
double thock_song_line_lead_ms(const thock_song_line *line, double now_ms, double gain);

/* The share that the game's clock gains, if the slots agree on it; else `otherwise`. It shows
 * within 2 s where a driver is paced by sleeping, and so loses the same time with every block. */
double thock_song_line_gain(const thock_song_line *line, double otherwise);

/* Notes how far behind the line a step came, at the least. True once so many have come late in a
 * row that the song has lost time, as in an underrun. */
bool thock_song_line_has_slipped(thock_song_line *line, double now_ms, double behind_ms);

#endif
