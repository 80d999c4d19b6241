/* What a switch and its undo share: one pass over the games, under one opening of the journal. */
#ifndef CALIB_GAMES_SWITCHER_H
#define CALIB_GAMES_SWITCHER_H

#include "calib/games/planner.h"
#include "calib/games/switch.h"

#include <string.h>

typedef struct {
    thock_switch_request request;
    bool catches_up;            /* a game that was last moved by hand, on its own, stays */
    const char *unknown_output; /* in use since the last look, and without a profile; or NULL */
    thock_journal journal;
    int64_t batch;
    bool recomputes; /* a game stays on its profile, but gets new values */
    thock_switch *result;
} thock_switcher;

static inline bool thock_is_same_name(const char *one, const char *other)
{
    return strcmp(one, other) == 0;
}

/* End it, whatever the outcome. That gives each game its state. */
thock_status thock_begin_switch(thock_switcher *work, thock_error *error);
void thock_end_switch(thock_switcher *work);

/* NULL if there is none. */
thock_past_switch *thock_last_switch(thock_journal *journal);

/* The next of the result's games, which the caller may then count. Close planner->file. */
thock_switched_game *thock_open_next_game(thock_switcher *work, const thock_export_request *request,
                                          thock_planner *planner);
void thock_finish_game(thock_planner *planner, thock_switched_game *game);

unsigned thock_keys_with_values(const thock_planner *planner);

/* Of a typed-in game whose value is unknown, there is only the step to give. */
void thock_plan_step(thock_switcher *work, thock_planner *planner, thock_switched_game *game);

thock_status thock_write_games(thock_switcher *work, thock_error *error);

/* placing.c: which profile a game's present values belong to. */
thock_status thock_settle_profile(thock_switcher *work, thock_planner *planner, thock_error *error);
void thock_keep_tuning_apart(const thock_switcher *work, thock_planner *planner);

/* switch_back.c: takes the last switch back, or finishes doing so. */
thock_status thock_run_undo(thock_switcher *work, thock_error *error);

#endif
