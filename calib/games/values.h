/* A game's values: as its file spells them, and in ms. All are in the game's own sign. */
#ifndef CALIB_GAMES_VALUES_H
#define CALIB_GAMES_VALUES_H

#include "calib/games/game_file.h"
#include "calib/support/number.h"

#include <jansson.h>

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

/* Rounded to what the form can hold. */
thock_number_text thock_value_text(double value_ms, thock_value_form form);

/* NaN unless `text` is a number that could be an offset. */
double thock_value_ms(const char *text, thock_value_form form);

/* True of "" too. */
bool thock_is_whole_number(const char *text);

thock_value thock_read_value(const thock_game *game, const thock_settings *settings,
                             const thock_game_key *key);
thock_values thock_read_values(const thock_game *game, const thock_settings *settings);
bool thock_same_value(const thock_value *one, const thock_value *other);

/* What the game would use if `file` held this value: the default if it is absent. NaN if it is no
 * number, or if the player has not said what a typed-in game has. */
double thock_used_ms(const thock_game *game, const thock_game_file *file, const thock_game_key *key,
                     thock_value value);

/* The same for the value that `file` does hold. */
double thock_present_ms(const thock_game *game, const thock_game_file *file,
                        const thock_game_key *key);

/* The largest gap between two sets of values, in ms. */
double thock_values_gap_ms(const thock_game *game, const thock_game_file *file,
                           const thock_values *one, const thock_values *other);

/* Sets of keys, a bit for each: those that the game would use differently; those whose text
 * differs; and those that hold a number. */
unsigned thock_moved_keys(const thock_game *game, const thock_game_file *file,
                          const thock_values *one, const thock_values *other);
unsigned thock_respelt_keys(const thock_values *one, const thock_values *other);
unsigned thock_numeric_keys(const thock_game *game, const thock_game_file *file,
                            const thock_values *values);

/* A value is stored as its text, or as null if it was absent. Reading leaves alone the keys that
 * `object` does not name. */
json_t *thock_values_json(const thock_game *game, const thock_values *values);
void thock_values_from_json(const thock_game *game, const json_t *object, thock_values *values);

/* Moves a value that is just beyond the key's range to its end, and warns. THOCK_OUT_OF_RANGE,
 * naming the range, for one that is further out. */
thock_status thock_fit_to_range(const thock_game *game, const thock_game_key *key, double *value_ms,
                                thock_notices *notices, thock_error *error);

#endif
