/* Moves every game on the machine to a profile, and takes that back. */
#ifndef CALIB_GAMES_SWITCH_H
#define CALIB_GAMES_SWITCH_H

#include "calib/games/difference.h"
#include "calib/games/export.h"

enum { THOCK_MAX_SWITCHES = 50 }; /* that can be undone */

typedef struct {
    const char *to;
    /* The profile of the games that thock cannot place; may be NULL after the first switch. */
    const char *from;
    /* `from` also holds for games that were retuned since thock saw them; and without `from`, a new
     * game is taken to be on the last profile, rather than being a problem. */
    bool insists;
    bool afresh; /* shift a game even where values are remembered */
    bool write;
} thock_switch_request;

typedef struct {
    thock_export_plan plan;
    thock_error problem; /* why it stays on its profile; THOCK_OK if it follows */
} thock_switched_game;

typedef struct {
    char from[THOCK_PROFILE_TEXT_BYTES], to[THOCK_PROFILE_TEXT_BYTES];
    thock_difference difference; /* absent if the two cannot be compared, or are one */
    thock_switched_game *games;  /* those that were found, and those that are typed into */
    size_t game_count, problem_count;
    thock_notices notices; /* the games' own are among them */
    bool written, undone;
} thock_switch;

/* The profile of the last switch. False, and "", if there has been none. */
bool thock_games_profile(char name[THOCK_PROFILE_TEXT_BYTES]);

/* A game that cannot follow is no failure, but has a problem. THOCK_BAD_ARGUMENT if `from` is
 * needed. Free the result, whatever the outcome. */
thock_status thock_switch_games(const thock_switch_request *request, thock_switch *result,
                                thock_error *error);

/* Moves the games of the last switch back. While one of them cannot go back, that switch stays the
 * last. THOCK_NOT_FOUND if there is none. */
thock_status thock_undo_switch(thock_switch *result, thock_error *error);
bool thock_can_undo_switch(void);

void thock_free_switch(thock_switch *result);

#endif
