/* Finds a game on this machine: its settings file, and whether it is running. */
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

typedef void thock_library_visitor(const char *library, void *user);

/* The libraries named in the text of a libraryfolders.vdf. */
void thock_visit_listed_libraries(const char *text, thock_library_visitor *visit, void *user);

/* Whether the program at this path is the game. */
bool thock_game_owns_program(const thock_game *game, const char *program);

/* A game that is running saves its own values over any that thock writes. */
bool thock_game_is_running(const thock_game *game);

/* Yields THOCK_NOT_READY. */
thock_status thock_refuse_running(const thock_game *game, thock_error *error);

#endif
