/* Finds a game's settings file. */
#ifndef CALIB_GAMES_LOCATE_H
#define CALIB_GAMES_LOCATE_H

#include "calib/file/file.h"
#include "calib/games/games.h"

/* `given` is the file, the game's folder, or NULL for the place that the player chose, or else
 * the usual ones. Warns of a second install. */
thock_status thock_locate_settings(const thock_game *game, const char *given, thock_path *path,
                                   thock_notices *notices, thock_error *error);

/* Likewise, for a caller that needs no reason. */
bool thock_game_find_settings(const thock_game *game, const char *given, thock_path *path);

#endif
