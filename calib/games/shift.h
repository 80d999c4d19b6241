/* How far a game's keys move from one profile to another. */
#ifndef CALIB_GAMES_SHIFT_H
#define CALIB_GAMES_SHIFT_H

#include "calib/games/export.h"

/* Whether the game, as it is set, takes out the latency that the driver reports. */
bool thock_removes_reported(const thock_game_file *file, thock_export_plan *plan);

/* The step of one key of plan->game, in the game's sign. Adds to the plan's notices, and sets its
 * `allowed` or `missing`. The errors of thock_profile_load and thock_profile_difference. */
thock_status thock_shift_ms(const thock_game_file *file, thock_export_plan *plan, size_t key,
                            const char *from, const char *to, double *step_ms, thock_error *error);

#endif
