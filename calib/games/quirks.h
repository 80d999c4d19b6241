/* What a game does that its row in the table cannot say. */
#ifndef CALIB_GAMES_QUIRKS_H
#define CALIB_GAMES_QUIRKS_H

#include "calib/games/export.h"
#include "calib/games/game_file.h"

/* Any member may be NULL. */
struct thock_game_quirks {
    /* Tried before the row's file name. */
    bool (*find_in_folder)(const char *folder, thock_path *path);

    /* A file whose keys win over those of `file`, and so is the one to change. */
    bool (*find_overriding_file)(const thock_game_file *file, thock_path *path);

    /* True if these settings stop the game from taking out the reported latency. Notes why. */
    bool (*keeps_reported)(const thock_game_file *file, thock_export_plan *plan);

    /* True, with its name, if the game plays on an output of its own choice. */
    bool (*find_own_output)(const thock_game_file *file, char name[THOCK_PROFILE_TEXT_BYTES]);

    /* Adds notes and warnings to a finished plan. */
    void (*review)(const thock_game_file *file, thock_export_plan *plan);

    /* Tells its program, by the path, from another game's of the same name. */
    bool (*owns_program)(const char *path);
};

extern const thock_game_quirks thock_osu_quirks, thock_osu_stable_quirks, thock_stepmania_quirks,
    thock_itgmania_quirks, thock_quaver_quirks, thock_yarg_quirks, thock_beatoraja_quirks,
    thock_usc_quirks, thock_usdx_quirks;

#endif
