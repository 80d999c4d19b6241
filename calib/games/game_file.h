/* A game's settings file, found, read and known to be that game's; and the values in it. */
#ifndef CALIB_GAMES_GAME_FILE_H
#define CALIB_GAMES_GAME_FILE_H

#include "calib/file/file.h"
#include "calib/games/games.h"
#include "calib/support/number.h"

typedef struct {
    const thock_game *game;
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
thock_status thock_check_game_file(const thock_game_file *file, thock_error *error);

/* Reads and checks file->path, and no file that overrides it. */
thock_status thock_read_game_file(thock_game_file *file, thock_error *error);

/* The file's values: as it spells them, and in ms. All are in the game's own sign. */

enum { THOCK_VALUE_TEXT_BYTES = 48, THOCK_ALL_KEYS = (1 << THOCK_MAX_GAME_KEYS) - 1 };

/* A game that keeps its offset in a float may write it back this far off. */
#define THOCK_SAME_WITHIN_MS 0.005

typedef struct {
    bool present; /* in the file */
    char text[THOCK_VALUE_TEXT_BYTES];
} thock_value;

/* In the order of the game's keys. */
typedef struct {
    thock_value of[THOCK_MAX_GAME_KEYS];
} thock_values;

/* Both round to what the form can hold. */
thock_number_text thock_value_text(double value_ms, thock_value_form form);
double thock_rounded_ms(double value_ms, thock_value_form form);

/* NaN unless `text` is a number that could be an offset. */
double thock_value_ms(const char *text, thock_value_form form);

/* True of "" too. */
bool thock_is_whole_number(const char *text);

thock_value thock_read_value(const thock_game_file *file, const thock_game_key *key);
thock_values thock_read_values(const thock_game_file *file);
bool thock_same_value(const thock_value *one, const thock_value *other);

/* What the game would use if `file` held this value: the default if it is absent. NaN if it is no
 * number, or if the player has not said what a typed-in game has. */
double thock_used_ms(const thock_game_file *file, const thock_game_key *key, thock_value value);

/* The same for the value that `file` does hold. */
double thock_present_ms(const thock_game_file *file, const thock_game_key *key);

/* The largest gap between two sets of values, in ms. */
double thock_values_gap_ms(const thock_game_file *file, const thock_values *one,
                           const thock_values *other);

/* Sets of keys, a bit for each: those that the game would use differently; those whose text
 * differs; and those that hold a number. */
unsigned thock_moved_keys(const thock_game_file *file, const thock_values *one,
                          const thock_values *other);
unsigned thock_respelt_keys(const thock_values *one, const thock_values *other);
unsigned thock_numeric_keys(const thock_game_file *file, const thock_values *values);

/* Moves a value that is just beyond the key's range to its end, and warns. THOCK_OUT_OF_RANGE,
 * naming the range, for one that is further out. */
thock_status thock_fit_to_range(const thock_game *game, const thock_game_key *key, double *value_ms,
                                thock_notices *notices, thock_error *error);

#endif
