/* What a game does that its row in the table cannot say. */
#ifndef CALIB_GAMES_TRAPS_H
#define CALIB_GAMES_TRAPS_H

#include "calib/games/export.h"
#include "calib/games/game_file.h"

/* Any member may be NULL. */
struct thock_game_traps {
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

    /* It reads a number with a decimal point as the key's default. */
    bool whole_numbers_only;
};

extern const thock_game_traps thock_osu_traps, thock_osu_stable_traps, thock_stepmania_traps,
    thock_itgmania_traps, thock_quaver_traps, thock_yarg_traps, thock_beatoraja_traps,
    thock_usc_traps, thock_usdx_traps;

#endif
