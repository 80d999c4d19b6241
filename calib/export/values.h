/* A key's value: as the game has it, as a profile wants it, and as text. All in the game's sign. */
#ifndef CALIB_EXPORT_VALUES_H
#define CALIB_EXPORT_VALUES_H

#include "calib/export/export.h"
#include "calib/export/game_file.h"
#include "calib/support/number.h"

/* Rounded to what the form can hold. */
thock_number_text thock_value_text(double value_ms, thock_value_form form);

/* NaN unless `text` is a number that could be an offset. */
double thock_value_ms(const char *text, thock_value_form form);

/* True of "" too. */
bool thock_is_whole_number(const char *text);

/* To three decimals at most, without the zeros at its end. */
thock_number_text thock_short_number(double value);

/* What the game uses now: the file's value, or its default. NaN if the file's is no number. */
double thock_present_ms(const thock_game *game, const thock_game_file *file,
                        const thock_game_key *key);

/* A change of this key, with its old value as `settings` has it and no new one. */
thock_export_change thock_begin_change(const thock_game *game, const thock_settings *settings,
                                       const thock_game_key *key);

/* THOCK_OUT_OF_RANGE, naming the range, if the rounded value lies outside it. */
thock_status thock_check_range(const thock_game *game, const thock_game_key *key, double value_ms,
                               thock_error *error);

#endif
