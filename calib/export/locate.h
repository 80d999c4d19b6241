/* Finds a game's settings file. */
#ifndef CALIB_EXPORT_LOCATE_H
#define CALIB_EXPORT_LOCATE_H

#include "calib/export/games.h"
#include "calib/export/paths.h"

/* `given` is the file, the game's folder, or NULL for the place that the player chose, or else
 * the usual ones. Warns of a second install. */
thock_status thock_locate_settings(const thock_game *game, const char *given, thock_path *path,
                                   thock_warnings *warnings, thock_error *error);

/* Likewise, for a caller that needs no reason. */
bool thock_game_find_settings(const thock_game *game, const char *given, thock_path *path);

#endif
