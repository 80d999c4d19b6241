/* Every change to a game goes the same way:
 *   begin   opens its file, and brings the journal's record of it up to date;
 *   target  says what each key should become;
 *   finish  turns the targets into changes that can be shown;
 *   stage   enters them in the journal, as pending;
 *   commit  writes the file, and confirms the entry. */
#ifndef CALIB_GAMES_PLANNER_H
#define CALIB_GAMES_PLANNER_H

#include "calib/games/export.h"
#include "calib/games/journal.h"

typedef enum {
    THOCK_TARGET_NOTHING,
    THOCK_TARGET_MISSING, /* its quantity was not measured; `why` names that */
    THOCK_TARGET_NUMBER,  /* `ms` */
    THOCK_TARGET_STEP,    /* `ms` more than a value that thock does not know */
    THOCK_TARGET_FORMER   /* `former`, as it was spelt */
} thock_target_kind;

typedef struct {
    thock_target_kind kind;
    double ms;
    thock_value former;
    char why[192];
} thock_target;

typedef struct {
    const thock_game *game;
    thock_game_file file;
    thock_journal *journal;
    thock_record *record; /* up to date with the file; NULL if that was not found */
    bool was_retuned;     /* since thock last saw it */
    thock_export_plan *plan;
    thock_target targets[THOCK_MAX_GAME_KEYS];
} thock_planner;

/* plan.c */

/* Opens the game's file and starts the plan. Close work->file, whatever the outcome. */
thock_status thock_begin_plan(const thock_export_request *request, thock_journal *journal,
                              thock_planner *work, thock_export_plan *plan, thock_error *error);

/* The same for a game on its own, with the journal. Close the plan, whatever the outcome. */
thock_status thock_open_plan(const thock_export_request *request, bool to_write,
                             thock_journal *journal, thock_planner *work, thock_export_plan *plan,
                             thock_error *error);
void thock_close_plan(thock_planner *work);

/* Takes the present values of these keys to be tuned for `profile`, which becomes plan->from. */
thock_status thock_assign_game(thock_planner *work, const char *profile, unsigned keys,
                               int64_t batch, thock_error *error);

/* The keys that are not at their default. A default that a first guess replaces was never tuned. */
unsigned thock_chosen_keys(const thock_planner *work);

/* Lists the changes that the targets come to, with the notices that go with them. */
thock_status thock_finish_plan(thock_planner *work, thock_error *error);

/* Whether applying it would change neither the game nor what is known of it. */
bool thock_is_idle(const thock_export_plan *plan);

/* Yields THOCK_NOT_FOUND. */
thock_status thock_nothing_to_undo(const char *subject, thock_error *error);

/* targets.c */

/* The present value plus `step_ms`. THOCK_BAD_FILE if the file's is no number. */
thock_status thock_target_step(thock_planner *work, size_t index, double step_ms,
                               thock_error *error);

thock_status thock_target_first_guess(thock_planner *work, const thock_profile *profile,
                                      thock_error *error);

/* The game's values on `to`. `afresh` passes over those that were tuned there. */
thock_status thock_target_profile(thock_planner *work, const char *to, bool afresh,
                                  thock_error *error);

/* What the write replaced, and these other keys as they were then. */
void thock_target_undo(thock_planner *work, const thock_event *write, unsigned keys);

/* How far one key moves from one profile to another, in the game's sign. Adds to the plan's
 * notices, and sets its `allowed` or `missing`. The errors of thock_profile_load and
 * thock_profile_difference. */
thock_status thock_shift_ms(const thock_game_file *file, thock_export_plan *plan, size_t key,
                            const char *from, const char *to, double *step_ms, thock_error *error);

/* apply.c */

/* Adds the plan to the record, as pending if there is anything to write. Save the journal, commit,
 * and save it again. */
thock_status thock_stage_plan(thock_planner *work, int64_t batch, thock_error *error);
thock_status thock_commit_plan(thock_export_plan *plan, thock_journal *journal, thock_error *error);

/* engine_file.c */

/* Its path is the file given; or the engine's usual name, in the folder given or the current one.
 */
thock_export_plan thock_begin_engine_plan(const thock_game *game, const char *given,
                                          thock_basis basis);
thock_status thock_plan_engine_file(const thock_export_request *request, thock_export_plan *plan,
                                    thock_error *error);
thock_status thock_apply_to_engine(thock_export_plan *plan, thock_journal *journal,
                                   thock_error *error);

#endif
