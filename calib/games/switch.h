/* All the games on the machine at once: their state, the switch to a profile, and its undo. */
#ifndef CALIB_GAMES_SWITCH_H
#define CALIB_GAMES_SWITCH_H

#include "calib/games/export.h"

#include <stdbool.h>

typedef struct {
    const char *to;
    /* The profile of the games whose own is unknown; may be NULL after the first switch. */
    const char *from;
    /* `from` also holds for games that were retuned since thock saw them; and without `from`, a new
     * game is assigned one with a notice, rather than being a problem. */
    bool insists;
    bool afresh; /* pass over what was tuned on `to` */
    bool write;
    bool guesses; /* give each game its first guess from `to` alone; no `from` is needed */
} thock_switch_request;

typedef enum {
    THOCK_STATE_RIGHT,
    THOCK_STATE_ELSEWHERE, /* on another profile, or on an older measurement of this one */
    THOCK_STATE_RUNNING,   /* likewise, and it cannot be written now */
    THOCK_STATE_NO_PROFILE,
    THOCK_STATE_PROBLEM
} thock_game_state;

typedef struct {
    thock_export_plan plan; /* `from` is its profile, `present_ms` its offsets */
    thock_game_state state; /* before anything is written */
    /* Why it stays. THOCK_NOT_READY: it is running. THOCK_AMBIGUOUS: its profile is unknown, so
     * give `from`. THOCK_NOT_MEASURED: see plan.missing. THOCK_NO_DEVICE: it is set to play on
     * another output. THOCK_NO_SIGNAL: it has to be calibrated in the game. */
    thock_error problem;
} thock_switched_game;

typedef struct {
    char from[THOCK_PROFILE_TEXT_BYTES], to[THOCK_PROFILE_TEXT_BYTES]; /* "" for none */
    thock_difference difference; /* absent if the two cannot be compared, or are one */
    /* Those that were found, then those that are typed into; see thock_is_step. */
    thock_switched_game *games;
    size_t game_count, problem_count;
    thock_notices notices; /* the games' own are among them */
    bool written, undone;
    bool is_first;      /* there was no switch before this one */
    bool is_new_output; /* thock_follow_output meets it for the first time, and it has no profile */
} thock_switch;

/* Free the result of each of these four, whatever the outcome. */

/* How each game stands while sound goes to `output`: the preview of a switch to that output's
 * profile. With no such profile, `to` is "". Writes nothing. */
thock_status thock_games_status(const char *output, thock_switch *result, thock_error *error);

/* A game that cannot follow is no failure, but has a problem. THOCK_BAD_ARGUMENT if `from` is
 * needed. */
thock_status thock_switch_games(const thock_switch_request *request, thock_switch *result,
                                thock_error *error);

/* Switches to the output's profile if the output has changed since the last call, by any process.
 * Otherwise what was done by hand stands, and games that were left behind catch up. With no
 * profile, `to` is "" and no game changes. THOCK_AMBIGUOUS before the first switch. */
thock_status thock_follow_output(const char *output, thock_switch *result, thock_error *error);

/* Puts back what the last switch replaced. While one game cannot go back, that switch stays the
 * last. THOCK_NOT_FOUND if there is none. */
thock_status thock_undo_switch(thock_switch *result, thock_error *error);

void thock_free_switch(thock_switch *result);

bool thock_can_undo_switch(void);

/* The profile of the last switch. False, and "", if there has been none. */
bool thock_games_profile(char name[THOCK_PROFILE_TEXT_BYTES]);

/* What is done to a profile together with all that the games have on it. */

/* Keeps all that was tuned on it. THOCK_BAD_ARGUMENT if the new name is taken. */
thock_status thock_rename_profile(const char *name, const char *new_name, thock_error *error);

/* As thock_profile_remove, and a later profile of that name gets none of its tuned values. */
thock_status thock_remove_profile(const char *name, thock_error *error);

/* The output's profile; of several, the one last used. False, and "", if it has none. */
bool thock_profile_of_output(const char *output, char name[THOCK_PROFILE_TEXT_BYTES]);

#endif
