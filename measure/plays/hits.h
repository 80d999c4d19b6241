/* Pairs a replay's presses with its chart's notes. An error is press less note, in real time. */
#ifndef MEASURE_PLAYS_HITS_H
#define MEASURE_PLAYS_HITS_H

#include "measure/plays/osu_files.h"

/* Beyond any output's delay, since an error out of reach would be read some notes short. */
enum { LAG_REACH_MS = 1000, LAG_BINS = 2 * LAG_REACH_MS + 1 };

/* Bin `i` is for errors that round to i - LAG_REACH_MS. */
typedef struct {
    double bins[LAG_BINS];
} lag_histogram;

/* The cross-correlation of presses and notes: each press against every note that it could be aimed
 * at. It is smoothed, and 1 at its peak. */
lag_histogram correlate_play(const osu_replay *replay, const osu_chart *chart);

typedef struct {
    size_t count;
    double mean_ms, sd_ms;
    double share; /* of the notes up to the replay's end */
    lag_histogram errors;
} play_hits;

/* Within the game's own window, moved to `centre_ms`. False when memory runs out. */
bool match_play(const osu_replay *replay, const osu_chart *chart, double centre_ms,
                play_hits *hits);

#endif
