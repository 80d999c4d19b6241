/* What the ways of choosing new values share. Each says what it wants of each key, and plan.c turns
 * that into changes. */
#ifndef CALIB_GAMES_PLANNER_H
#define CALIB_GAMES_PLANNER_H

#include "calib/games/export.h"
#include "calib/games/migrate.h"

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
    thock_journal *journal;
    thock_record *record; /* up to date with the file; NULL if that was not found */
    bool was_retuned;     /* since thock last saw it */
    thock_export_plan *plan;
    thock_want wants[THOCK_MAX_GAME_KEYS];
} thock_planner;

/* Opens the game's file and starts the plan. Close work->file, whatever the outcome. */
thock_status thock_begin_plan(const thock_export_request *request, thock_journal *journal,
                              thock_planner *work, thock_export_plan *plan, thock_error *error);

/* Takes the present values of these keys to be tuned for `profile`, which becomes plan->from. */
thock_status thock_place_game(thock_planner *work, const char *profile, unsigned keys,
                              int64_t batch, thock_error *error);

/* The keys that are not at their default. A default that a first guess replaces was never tuned. */
unsigned thock_chosen_keys(const thock_planner *work);

/* Lists the changes that the wants come to, with the notices that go with them. */
thock_status thock_finish_plan(thock_planner *work, thock_error *error);

void thock_want_sum(thock_want *want, double start_ms, double step_ms);

/* Wants the present value plus `step_ms`. THOCK_BAD_FILE if the file's is no number. */
thock_status thock_want_step(thock_planner *work, size_t index, double step_ms, thock_error *error);

thock_status thock_want_first_guess(thock_planner *work, const thock_profile *profile,
                                    thock_error *error);

/* Wants the game's values on `to`. `afresh` passes over those that were tuned there. */
thock_status thock_want_move(thock_planner *work, const char *to, bool afresh, thock_error *error);

/* Wants what the write replaced, and these other keys as they were then. */
void thock_want_undo(thock_planner *work, const thock_event *write, unsigned keys);

/* Adds the plan to the record, as pending if there is anything to write. Save the journal, commit,
 * and save it again. */
thock_status thock_stage_plan(thock_planner *work, int64_t batch, thock_error *error);
thock_status thock_commit_plan(thock_export_plan *plan, thock_journal *journal, thock_error *error);

#endif
