/* A game's settings file, found, read and known to be that game's. */
#ifndef CALIB_GAMES_GAME_FILE_H
#define CALIB_GAMES_GAME_FILE_H

#include "calib/file/file.h"
#include "calib/games/games.h"

typedef struct {
    thock_path path;
    thock_settings settings;
    thock_settings beneath; /* the file that this one overrides; else empty */
    bool by_hand;           /* it is thock's own record of what the player typed into the game */
} thock_game_file;

/* `given` is as for thock_locate_settings. A game with a `menu` and no file gets thock's own
 * record, which need not exist yet. The caller closes `file`, whatever the outcome. */
thock_status thock_open_game_file(const thock_game *game, const char *given, thock_game_file *file,
                                  thock_notices *notices, thock_error *error);
thock_status thock_open_by_hand(const thock_game *game, thock_game_file *file, thock_error *error);
void thock_close_game_file(thock_game_file *file);

thock_path thock_by_hand_path(const thock_game *game);

/* From now on the game's settings are sought in this file or folder first. */
thock_status thock_choose_place(const thock_game *game, const char *place, thock_error *error);

/* Whether the folder holds this game's settings, and not a like file that another game reads. */
bool thock_folder_holds_game(const thock_game *game, const char *folder);

/* THOCK_BAD_FILE if it is not this game's, or holds one of the keys in a form that the game
 * refuses. */
thock_status thock_check_game_settings(const thock_game *game, const thock_settings *settings,
                                       const char *path, thock_error *error);

#endif
