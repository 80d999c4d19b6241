/* How early or late a player hits, from the replays that osu! keeps. Positive is late. */
#ifndef MEASURE_PLAYS_PLAYS_H
#define MEASURE_PLAYS_PLAYS_H

#include "calib/games/games.h"
#include "measure/plays/hits.h"
#include "measure/plays/store.h"

enum {
    PLAYS_FEWEST = 5,
    PLAYS_USUAL = 20, /* more add little, since a person's mean moves from day to day */
    PLAYS_MOST = 100
};

typedef struct {
    const thock_game *game;
    const char *settings_path; /* a file, or the game's folder; NULL: the usual places */
    size_t last;               /* how many plays, at most PLAYS_MOST. 0: PLAYS_USUAL */
    store_progress progress;   /* of a first look, which can take minutes */
} plays_request;

typedef struct {
    thock_path file;
    char title[96];
    double time_s; /* Unix time */
    bool is_mania;
    size_t hits;
    double mean_ms, sd_ms;
} timed_play;

typedef struct {
    timed_play plays[PLAYS_MOST]; /* the newest first */
    size_t count;
    double offset_ms;        /* the mean of the plays' means */
    double margin_ms;        /* half of the 95% interval for the player's coming plays */
    double sd_ms;            /* of the hits within a play */
    bool needs_change;       /* the interval leaves out 0 */
    bool correction_ignored; /* the last one did not move the hits, and is better undone */
    lag_histogram hits;      /* of all the plays, counted by the ms */
    bool has_record;         /* false: thock does not know when the game's offset last changed */

    /* Passed over. */
    size_t damaged, unknown, without_chart, unmatched;
} plays_result;

bool game_keeps_plays(const thock_game *game);

/* Any thread; writes only its cache. The result is large, so allocate it. THOCK_NOT_READY with too
 * few plays (`count` says how many), THOCK_AMBIGUOUS if they fit two offsets or the game hides the
 * error, THOCK_CANCELLED, or a failure to find the game. */
thock_status read_plays(const plays_request *request, plays_result *result, thock_notices *notices,
                        thock_error *error);

#endif
