/* When a game had the offset that it has now, so that its plays can be told apart. */
#ifndef CALIB_GAMES_HISTORY_H
#define CALIB_GAMES_HISTORY_H

#include "calib/file/file.h"
#include "calib/games/games.h"

enum { THOCK_MAX_PERIODS = 100 };

/* Times are seconds since 1970, in UTC. */
typedef struct {
    int64_t start_s, end_s; /* 0: since ever; INT64_MAX: until now */
} thock_period;

typedef struct {
    size_t count;
    thock_period items[THOCK_MAX_PERIODS]; /* the latest first */
} thock_periods;

typedef struct {
    thock_path path;                        /* the settings file */
    char profile[THOCK_PROFILE_TEXT_BYTES]; /* "" if unknown */
    double offset_ms;                       /* the judging key, in the game's sign */
    thock_periods periods;                  /* on this profile, since its value last changed */
    /* If that change was a correction from play: the hit error that it took out; else 0. */
    double corrected_late_ms;
} thock_game_history;

/* `settings_path` is as in thock_export_request. A change that was made in the game goes into the
 * journal, so that it keeps its date. */
thock_status thock_read_history(const thock_game *game, const char *settings_path,
                                thock_game_history *history, thock_error *error);

bool thock_periods_hold(const thock_periods *periods, int64_t at_s);

#endif
