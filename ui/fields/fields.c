#include "ui/fields/fields.h"

#include "calib/file/encoding.h"
#include "calib/support/number.h"
#include "calib/support/text.h"
#include "calib/support/units.h"
#include "measure/figure/rounding.h"

#include <stdlib.h>
#include <string.h>

/* Past this a double drops whole numbers, and sums of several could overflow a chart's axis. */
#define LARGEST_NUMBER 0x1p53

static const struct {
    const char *name;
    int stored_decimals, shown_decimals;
} UNITS[] = {
    [UNIT_NONE] = {"", 4, 2},         [UNIT_MS] = {"ms", 6, 1},   [UNIT_S] = {"s", 6, 2},
    [UNIT_FRAMES] = {"frames", 5, 0}, [UNIT_PPM] = {"ppm", 4, 1}, [UNIT_DB] = {"dB", 1, 0},
    [UNIT_HZ] = {"Hz", 3, 0},
};

const char *unit_name(field_unit unit)
{
    return UNITS[unit].name;
}

json_t *json_number(double value, int decimals)
{
    double scale = pow(10, decimals);
    double rounded = round(value * scale) / scale;
    if (!isfinite(rounded))
        return json_null();
    return json_real(rounded == 0 ? 0 : rounded); /* never -0 */
}

json_t *json_in_unit(double value, field_unit unit)
{
    return json_number(value, UNITS[unit].stored_decimals);
}

json_t *json_text(const char *text)
{
    if (!text)
        return json_null();
    json_t *value = json_string(text);
    thock_bytes decoded;
    if (value || !thock_decode_text(text, strlen(text), &decoded))
        return value;
    value = json_string(decoded.data);
    free(decoded.data);
    return value;
}

json_t *json_range(double lowest, double highest, field_unit unit)
{
    return json_pack("[o, o]", json_in_unit(lowest, unit), json_in_unit(highest, unit));
}

json_t *json_summary_in(thock_summary summary, field_unit unit)
{
    if (summary.n == 0)
        return json_null();
    return json_pack("{s:I, s:o, s:o, s:o, s:o, s:o}", "n", (json_int_t)summary.n, "min",
                     json_in_unit(summary.min, unit), "median", json_in_unit(summary.median, unit),
                     "p95", json_in_unit(summary.p95, unit), "max", json_in_unit(summary.max, unit),
                     "sd", json_in_unit(summary.sd, unit));
}

void field_put(json_t *object, const field *row, json_t *value)
{
    if (row->kind == FIELD_PART)
        (void)json_object_update_new(object, value);
    else if (value && !json_is_null(value))
        (void)json_object_set_new(object, row->key, value);
    else if (!row->is_optional)
        (void)json_object_set_new(object, row->key, json_null());
}

json_t *field_value(const json_t *object, const field *row)
{
    return row->kind == FIELD_PART ? (json_t *)object : json_object_get(object, row->key);
}

double number_of(const json_t *value)
{
    double number = json_is_number(value) ? json_number_value(value) : NAN;
    return fabs(number) <= LARGEST_NUMBER ? number : NAN;
}

static thock_summary field_summary(const json_t *object, const field *row)
{
    const json_t *summary = field_value(object, row);
    double count = number_of(json_object_get(summary, "n"));
    return (thock_summary){.n = count > 0 ? (size_t)count : 0,
                           .min = number_of(json_object_get(summary, "min")),
                           .median = number_of(json_object_get(summary, "median")),
                           .p95 = number_of(json_object_get(summary, "p95")),
                           .max = number_of(json_object_get(summary, "max")),
                           .sd = number_of(json_object_get(summary, "sd"))};
}

double field_number(const json_t *object, const field *row)
{
    return row->kind == FIELD_SUMMARY ? field_summary(object, row).median
                                      : number_of(field_value(object, row));
}

const char *field_text(const json_t *object, const field *row, const char *otherwise)
{
    const char *text = json_string_value(field_value(object, row));
    return text ? text : otherwise;
}

bool field_flag(const json_t *object, const field *row)
{
    return json_is_true(field_value(object, row));
}

double field_lowest(const json_t *object, const field *row)
{
    return number_of(json_array_get(field_value(object, row), 0));
}

double field_highest(const json_t *object, const field *row)
{
    return number_of(json_array_get(field_value(object, row), 1));
}

field_list field_items(const json_t *object, const field *row, size_t most)
{
    const json_t *array = field_value(object, row);
    size_t count = min_size(json_array_size(array), most);
    return (field_list){array, count, json_array_size(array) - count};
}

json_t *item_at(field_list list, size_t index)
{
    return json_array_get(list.array, index);
}

double item_number(field_list list, size_t index, const field *row)
{
    return row ? field_number(item_at(list, index), row) : number_of(item_at(list, index));
}

const char *item_text(field_list list, size_t index, const field *row)
{
    const char *text =
        json_string_value(row ? field_value(item_at(list, index), row) : item_at(list, index));
    return text ? text : "";
}

static size_t add_shown(const json_t *object, const field *table, bool details, shown_field *shown,
                        size_t count)
{
    for (const field *row = table; row->key && count < MOST_SHOWN_FIELDS; row++) {
        bool is_shown = row->label && (details || row->is_main);
        if (row->inner && (row->kind == FIELD_PART || (row->kind == FIELD_OBJECT && is_shown)))
            count = add_shown(field_value(object, row), row->inner, details, shown, count);
        else if (is_shown)
            shown[count++] = (shown_field){object, row};
    }
    return count;
}

size_t fields_shown(const json_t *object, const field *table, bool details,
                    shown_field shown[MOST_SHOWN_FIELDS])
{
    return add_shown(object, table, details, shown, 0);
}

prose field_heading(const field *column)
{
    return prose_of("%s%s%s", column->label, column->unit == UNIT_NONE ? "" : ", ",
                    unit_name(column->unit));
}

#define SAY(into, ...) thock_print_to(into, sizeof(into), __VA_ARGS__)

static void join_items(const json_t *list, field_words *words)
{
    for (size_t i = 0; i < json_array_size(list) && !words->value[sizeof words->value - 8]; i++) {
        const json_t *item = json_array_get(list, i);
        thock_append_to(words->value, sizeof words->value, "%s%s", i ? ", " : "",
                        json_is_string(item) ? json_string_value(item)
                                             : thock_short_number(number_of(item)).text);
    }
    thock_copy_printable(words->value, sizeof words->value, words->value);
}

field_words field_in_words(const json_t *object, const field *row)
{
    field_words words = {.unit = UNITS[row->unit].name};
    int decimals = row->kind == FIELD_COUNT ? 0 : UNITS[row->unit].shown_decimals;
    decimals = row->decimals ? row->decimals : decimals;
    double number = field_number(object, row);
    double margin = row->margin ? field_number(object, row->margin) : NAN;
    double lowest = field_lowest(object, row), highest = field_highest(object, row);

    if (row->kind == FIELD_TEXT)
        thock_copy_printable(words.value, sizeof words.value, field_text(object, row, ""));
    else if (row->kind == FIELD_FLAG && json_is_boolean(field_value(object, row)))
        SAY(words.value, "%s", field_flag(object, row) ? "yes" : "no");
    else if (row->kind == FIELD_LIST && !row->inner)
        join_items(field_value(object, row), &words);
    else if (row->kind == FIELD_RANGE && lowest < highest)
        SAY(words.value, "%s", figure_bounds(lowest, highest, decimals).text);
    else if (!isnan(number) && margin > 0)
        SAY(words.value, "%s", figure_with_uncertainty(number, margin).text);
    else if (!isnan(number))
        SAY(words.value, "%s", thock_format_number(number, decimals).text);

    thock_summary summary = field_summary(object, row);
    if (row->kind == FIELD_SUMMARY && summary.max - summary.min > pow(10, -decimals) / 2)
        SAY(words.spread, "SD %s, from %s", thock_format_number(summary.sd, decimals + 1).text,
            figure_bounds(summary.min, summary.max, decimals).text);
    return words;
}
