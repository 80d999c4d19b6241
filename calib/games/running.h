/* A game that is running saves its own values over any that thock writes. */
#ifndef CALIB_GAMES_RUNNING_H
#define CALIB_GAMES_RUNNING_H

#include "calib/games/games.h"

/* Whether the program at this path is the game. */
bool thock_game_owns_program(const thock_game *game, const char *program);

bool thock_game_is_running(const thock_game *game);

/* Yields THOCK_NOT_READY. */
thock_status thock_refuse_running(const thock_game *game, thock_error *error);

#endif
