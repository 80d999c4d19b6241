/* Made-up settings files, shaped like the games' own, and short ways to export to them. */
#ifndef TESTS_SUPPORT_GAMES_H
#define TESTS_SUPPORT_GAMES_H

#include "calib/games/export.h"

typedef struct {
    const char *id;
    const char *before;
    const char *after; /* with example_profile() written into it */
} game_sample;

/* One for each game whose settings file thock can fill in, then {0}. */
extern const game_sample game_samples[];

const game_sample *sample_of(const char *id);

/* Sound 130 ms, picture 40, reported 20, round trip 150. */
thock_profile example_profile(void);

/* Writes `text` under the game's own file name, in a new folder. Returns the path. */
const char *lay_settings(const char *id, const char *text);

/* Each fails the test on any other status, and returns the error's message. */
const char *plan_expecting(thock_status status, thock_export_request request,
                           thock_export_plan *plan);
const char *undo_expecting(thock_status status, const char *id, const char *path,
                           thock_export_plan *plan);

thock_export_request request_for(const char *id, const char *path, const thock_profile *profile);

/* Plans and applies. */
void write_export(thock_export_request request, thock_export_plan *plan);

/* The new value of a key, or "" if the plan does not change it. */
const char *new_value(const thock_export_plan *plan, const char *key);

#endif
