/* What thock remembers of the games: the profile that each is on, its values on the others, the
 * switches that can be undone, and the folders that the player chose. It is one file.
 *
 * A game's file and this one cannot be written as one. So a move is noted here before the game is
 * written, and confirmed after; in between, the game's own values tell which side it is on. */
#ifndef CALIB_GAMES_MEMORY_H
#define CALIB_GAMES_MEMORY_H

#include "calib/games/export.h"

typedef struct {
    json_t *root;
    thock_file_lock lock;
    bool locked;
} thock_memory;

/* With `to_write`, other writers wait until it is closed. Close it, whatever the outcome. */
thock_status thock_open_memory(thock_memory *memory, bool to_write, thock_error *error);
thock_status thock_save_memory(thock_memory *memory, thock_error *error);
void thock_close_memory(thock_memory *memory);

/* The profile of the last switch, which any game without a record is taken to be on; or "". */
const char *thock_last_profile(const thock_memory *memory);
void thock_set_last_profile(thock_memory *memory, const char *profile);

/* The switches, oldest first, for switch.c to fill. */
json_t *thock_switches(thock_memory *memory);

typedef struct {
    char profile[THOCK_PROFILE_TEXT_BYTES]; /* "" if unknown */
    bool recorded;                          /* else `profile` is that of the last switch */
    bool retuned;                           /* its values have changed since thock last saw them */
} thock_standing;

/* Here and below, a file that could not be read has only its path. */
thock_standing thock_standing_of(thock_memory *memory, const thock_game *game,
                                 const thock_game_file *file);

/* False if nothing is remembered for that profile. */
bool thock_recall(thock_memory *memory, const thock_game *game, const thock_game_file *file,
                  const char *profile, thock_values *values);

/* Remembers the present values for plan->from, and notes that the game is about to get
 * plan->after. If it never does, it stays on plan->from. */
void thock_note_move(thock_memory *memory, const thock_game_file *file,
                     const thock_export_plan *plan);
void thock_confirm_move(thock_memory *memory, const thock_game_file *file,
                        const thock_export_plan *plan);

/* Values that a first guess replaced before thock knew their profile become those of `profile`. */
void thock_claim_unplaced_values(thock_memory *memory, const thock_game *game,
                                 const thock_game_file *file, const char *profile);

/* Drops the belief that the game is on `profile`, with the values remembered for it. */
void thock_forget_standing(thock_memory *memory, const thock_game *game,
                           const thock_game_file *file, const char *profile);

/* The file or folder that the player chose for this game, or "". */
thock_path thock_chosen_place(const thock_game *game);
thock_status thock_choose_place(const thock_game *game, const char *place, thock_error *error);

#endif
