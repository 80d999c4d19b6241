/* A game's values as text and as ms, and which of them differ. */
#include "calib/games/game_file.h"

#include "calib/support/text.h"
#include "calib/support/units.h"

#include <math.h>
#include <string.h>

enum { MS_PER_S = 1000, SECONDS_DECIMALS = 6, CLAMPED_WITHIN_MS = 25 };

/* Games keep whole ms in 32 bits. */
static const double LARGEST_VALUE_MS = 1e9;

thock_number_text thock_value_text(double value_ms, thock_value_form form)
{
    if (form == THOCK_FORM_SECONDS)
        return thock_format_number(value_ms / MS_PER_S, SECONDS_DECIMALS);
    return thock_format_number(round(value_ms), form == THOCK_FORM_WHOLE_MS_POINT_ZERO);
}

double thock_value_ms(const char *text, thock_value_form form)
{
    double value;
    if (!thock_parse_number(text, strlen(text), &value))
        return NAN;
    value *= form == THOCK_FORM_SECONDS ? MS_PER_S : 1;
    return fabs(value) <= LARGEST_VALUE_MS ? value : NAN;
}

double thock_rounded_ms(double value_ms, thock_value_form form)
{
    return thock_value_ms(thock_value_text(value_ms, form).text, form);
}

bool thock_is_whole_number(const char *text)
{
    return !text[strspn(text, "+-0123456789")];
}

static thock_value read_value(const thock_game *game, const thock_settings *settings,
                              const thock_game_key *key)
{
    const thock_entry *entry = thock_settings_find(settings, game->section, key->name);
    thock_value value = {.present = entry != NULL};
    if (entry)
        thock_settings_number_text(settings, entry, value.text, sizeof value.text);
    return value;
}

thock_value thock_read_value(const thock_game_file *file, const thock_game_key *key)
{
    return read_value(file->game, &file->settings, key);
}

thock_values thock_read_values(const thock_game_file *file)
{
    thock_values values = {0};
    for (size_t i = 0; i < thock_game_key_count(file->game); i++)
        values.of[i] = thock_read_value(file, &file->game->keys[i]);
    return values;
}

bool thock_same_value(const thock_value *one, const thock_value *other)
{
    return one->present == other->present && strcmp(one->text, other->text) == 0;
}

double thock_used_ms(const thock_game_file *file, const thock_game_key *key, thock_value value)
{
    if (!value.present && file->by_hand)
        return NAN;
    if (!value.present)
        value = read_value(file->game, &file->beneath, key);
    bool misread = file->game->whole_numbers_only && !thock_is_whole_number(value.text);
    return !value.text[0] || misread ? key->default_ms : thock_value_ms(value.text, key->form);
}

double thock_present_ms(const thock_game_file *file, const thock_game_key *key)
{
    return thock_used_ms(file, key, thock_read_value(file, key));
}

static double key_gap_ms(const thock_game_file *file, size_t key, const thock_values *one,
                         const thock_values *other)
{
    double one_ms = thock_used_ms(file, &file->game->keys[key], one->of[key]);
    double other_ms = thock_used_ms(file, &file->game->keys[key], other->of[key]);
    if (isnan(one_ms) || isnan(other_ms))
        return isnan(one_ms) && isnan(other_ms) ? 0 : INFINITY;
    return fabs(one_ms - other_ms);
}

double thock_values_gap_ms(const thock_game_file *file, const thock_values *one,
                           const thock_values *other)
{
    double gap_ms = 0;
    for (size_t i = 0; i < thock_game_key_count(file->game); i++)
        gap_ms = fmax(gap_ms, key_gap_ms(file, i, one, other));
    return gap_ms;
}

unsigned thock_moved_keys(const thock_game_file *file, const thock_values *one,
                          const thock_values *other)
{
    unsigned keys = 0;
    for (size_t i = 0; i < thock_game_key_count(file->game); i++)
        keys |= (unsigned)(key_gap_ms(file, i, one, other) >= THOCK_SAME_WITHIN_MS) << i;
    return keys;
}

unsigned thock_respelt_keys(const thock_values *one, const thock_values *other)
{
    unsigned keys = 0;
    for (size_t i = 0; i < THOCK_MAX_GAME_KEYS; i++)
        keys |= (unsigned)!thock_same_value(&one->of[i], &other->of[i]) << i;
    return keys;
}

unsigned thock_numeric_keys(const thock_game_file *file, const thock_values *values)
{
    unsigned keys = 0;
    for (size_t i = 0; i < thock_game_key_count(file->game); i++)
        keys |= (unsigned)!isnan(thock_used_ms(file, &file->game->keys[i], values->of[i])) << i;
    return keys;
}

static thock_status refuse_range(const thock_game *game, const thock_game_key *key, double value_ms,
                                 thock_error *error)
{
    thock_number_text lowest = thock_short_number(fmax(key->min_ms, -LARGEST_VALUE_MS));
    char range[2 * sizeof lowest.text];
    if (isinf(key->max_ms) && !isinf(key->min_ms))
        thock_print_to(range, sizeof range, "%s ms or more", lowest.text);
    else
        thock_print_to(range, sizeof range, "%s to %s ms", lowest.text,
                       thock_short_number(fmin(key->max_ms, LARGEST_VALUE_MS)).text);
    bool too_late = (value_ms > key->max_ms) == (key->sign > 0);
    return THOCK_FAIL(error, THOCK_OUT_OF_RANGE,
                      "%s's \"%s\" would have to be %s ms, but the game only takes %s. Nothing "
                      "was changed. %s",
                      game->name, key->label, thock_short_number(round(value_ms)).text, range,
                      too_late ? "Play it on a faster output, such as wired headphones."
                               : "Choose a value in that range, or measure again.");
}

thock_status thock_fit_to_range(const thock_game *game, const thock_game_key *key, double *value_ms,
                                thock_notices *notices, thock_error *error)
{
    double rounded_ms = thock_rounded_ms(*value_ms, key->form);
    double fitted_ms = clamp(rounded_ms, key->min_ms, key->max_ms);
    double beyond_ms = fabs(rounded_ms - fitted_ms);
    if (isnan(beyond_ms) || beyond_ms > CLAMPED_WITHIN_MS)
        return refuse_range(game, key, *value_ms, error);
    if (beyond_ms > 0)
        THOCK_NOTIFY_WITH(notices, NOTICE_CLAMPED, .number = {fitted_ms, beyond_ms},
                          .text = {game->name, key->label});
    *value_ms = fitted_ms;
    return THOCK_OK;
}
