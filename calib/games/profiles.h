/* What is done to a profile together with all that the games have on it. */
#ifndef CALIB_GAMES_PROFILES_H
#define CALIB_GAMES_PROFILES_H

#include "calib/games/journal.h"

/* Keeps all that was tuned on it. THOCK_BAD_ARGUMENT if the new name is taken. */
thock_status thock_rename_profile(const char *name, const char *new_name, thock_error *error);

/* As thock_profile_remove, and a later profile of that name gets none of its tuned values. */
thock_status thock_remove_profile(const char *name, thock_error *error);

/* The output's profile; of several, the one last used. False, and "", if it has none. */
bool thock_profile_of_output(const char *output, char name[THOCK_PROFILE_TEXT_BYTES]);

/* Likewise, for a caller that has the journal open. */
bool thock_output_profile(const thock_names *used, const char *output,
                          char name[THOCK_PROFILE_TEXT_BYTES]);

#endif
