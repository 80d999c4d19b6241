/* What the ways of choosing new values share. Each says what it wants of each key, and plan.c turns
 * that into changes. */
#ifndef CALIB_GAMES_PLANNER_H
#define CALIB_GAMES_PLANNER_H

#include "calib/games/export.h"
#include "calib/games/memory.h"

typedef enum {
    THOCK_WANT_NOTHING,
    THOCK_WANT_MISSING, /* its quantity was not measured; `why` names that */
    THOCK_WANT_NUMBER,  /* `ms` */
    THOCK_WANT_STEP,    /* `ms` more than a value that thock does not know */
    THOCK_WANT_FORMER   /* `former`, as it was spelt */
} thock_want_kind;

typedef struct {
    thock_want_kind kind;
    double ms;
    thock_value former;
    char why[192];
} thock_want;

typedef struct {
    const thock_game *game;
    thock_game_file file;
    thock_export_plan *plan;
    thock_want wants[THOCK_MAX_GAME_KEYS];
} thock_planner;

/* Opens the game's file and starts the plan. Close work->file, whatever the outcome. */
thock_status thock_begin_plan(const thock_export_request *request, thock_planner *work,
                              thock_export_plan *plan, thock_error *error);

/* Lists the changes that the wants come to, with the notes and warnings that go with them. */
thock_status thock_finish_plan(thock_planner *work, thock_error *error);

/* Wants the present value plus `step_ms`. THOCK_BAD_FILE if the file's is no number. */
thock_status thock_want_step(thock_planner *work, size_t index, double step_ms, thock_error *error);

/* Whether the game, as it is set, takes out the latency that the driver reports. */
bool thock_removes_reported(const thock_planner *work);

thock_status thock_want_first_guess(thock_planner *work, const thock_profile *profile,
                                    thock_error *error);

/* Wants what `to` needs of a game that is on plan->from: what is remembered for it, unless
 * `afresh`, or else a shift. */
thock_status thock_want_move(thock_planner *work, thock_memory *memory, const char *to, bool afresh,
                             thock_error *error);

/* thock_export_apply, for a caller that has `memory` open to write. */
thock_status thock_apply_with_memory(thock_export_plan *plan, thock_memory *memory,
                                     thock_error *error);

#endif
