#include "calib/export/values.h"

#include "calib/export/traps.h"
#include "calib/support/text.h"

#include <math.h>
#include <string.h>

enum { MS_PER_S = 1000, SECONDS_DECIMALS = 6, SHORT_DECIMALS = 3 };

/* Games keep whole ms in 32 bits. */
static const double LARGEST_VALUE_MS = 1e9;

static const char *unit_of(thock_value_form form)
{
    return form == THOCK_FORM_SECONDS ? "s" : "ms";
}

static double ms_per_unit(thock_value_form form)
{
    return form == THOCK_FORM_SECONDS ? MS_PER_S : 1;
}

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
    value *= ms_per_unit(form);
    return fabs(value) <= LARGEST_VALUE_MS ? value : NAN;
}

bool thock_is_whole_number(const char *text)
{
    return !text[strspn(text, "+-0123456789")];
}

thock_number_text thock_short_number(double value)
{
    thock_number_text number = thock_format_number(value, SHORT_DECIMALS);
    char *point = strchr(number.text, '.'), *end = number.text + strlen(number.text);
    while (point && end > point && (end[-1] == '0' || end[-1] == '.'))
        *--end = '\0';
    return number;
}

thock_export_change thock_begin_change(const thock_game *game, const thock_settings *settings,
                                       const thock_game_key *key)
{
    thock_export_change change = {.key = key->name, .unit = unit_of(key->form), .sign = key->sign};
    const thock_entry *entry = thock_settings_find(settings, game->section, key->name);
    change.has_old = entry != NULL;
    if (entry)
        thock_settings_number_text(settings, entry, change.old_text, sizeof change.old_text);
    return change;
}

double thock_present_ms(const thock_game *game, const thock_game_file *file,
                        const thock_game_key *key)
{
    thock_export_change present = thock_begin_change(game, &file->settings, key);
    if (!present.has_old)
        present = thock_begin_change(game, &file->beneath, key);
    bool misread =
        game->traps && game->traps->whole_numbers_only && !thock_is_whole_number(present.old_text);
    if (!present.old_text[0] || misread)
        return key->default_ms;
    return thock_value_ms(present.old_text, key->form);
}

thock_status thock_check_range(const thock_game *game, const thock_game_key *key, double value_ms,
                               thock_error *error)
{
    thock_number_text text = thock_value_text(value_ms, key->form);
    double rounded_ms = thock_value_ms(text.text, key->form);
    if (rounded_ms >= key->min_ms && rounded_ms <= key->max_ms)
        return THOCK_OK;

    const char *unit = unit_of(key->form);
    double scale = ms_per_unit(key->form);
    thock_number_text lowest = thock_short_number(fmax(key->min_ms, -LARGEST_VALUE_MS) / scale);
    char range[2 * sizeof lowest.text];
    if (isinf(key->max_ms) && !isinf(key->min_ms))
        thock_print_to(range, sizeof range, "%s %s or more", lowest.text, unit);
    else
        thock_print_to(range, sizeof range, "%s to %s %s", lowest.text,
                       thock_short_number(fmin(key->max_ms, LARGEST_VALUE_MS) / scale).text, unit);
    bool too_late = (rounded_ms > key->max_ms) == (key->sign > 0);
    return THOCK_FAIL(error, THOCK_OUT_OF_RANGE,
                      "%s would need %s = %s, but its range is %s. Nothing was changed. %s",
                      game->name, key->name, text.text, range,
                      too_late ? "Play on a faster output or display, such as wired headphones, "
                                 "and calibrate again."
                               : "Calibrate again, or set the end of that range in the game.");
}
