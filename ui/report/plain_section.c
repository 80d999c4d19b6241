#include "ui/report/sections.h"

#include "calib/support/array.h"
#include "calib/support/text.h"
#include "ui/cli/outcome.h"

#include <math.h>
#include <string.h>

enum { MOST_FIELDS = 40, MOST_ROWS = 100, MOST_COLUMNS = 12, MOST_DECIMALS = 4, NAME_BYTES = 80 };

static bool is_shown_elsewhere(const char *key)
{
    static const char *const keys[] = {"command", "format", "verdict",   "warnings",
                                       "run",     "stream", "simulated", "notes"};
    for (size_t i = 0; i < THOCK_COUNT(keys); i++)
        if (strcmp(key, keys[i]) == 0)
            return true;
    return false;
}

static bool is_plain(const json_t *value)
{
    return json_is_string(value) || json_is_number(value) || json_is_boolean(value);
}

static prose name_of(const char *key)
{
    prose name;
    thock_copy_text(name.text, NAME_BYTES, key);
    for (char *at = name.text; (at = strchr(at, '_'));)
        *at = ' ';
    return name;
}

static int decimals_of(double number)
{
    int decimals = 0;
    while (decimals < MOST_DECIMALS &&
           number != round(number * pow(10, decimals)) / pow(10, decimals))
        decimals++;
    return decimals;
}

static void write_value(html *page, const json_t *value)
{
    if (json_is_string(value))
        html_write(page, "%s", json_string_value(value));
    else if (json_is_boolean(value))
        html_write(page, "%s", json_is_true(value) ? "yes" : "no");
    else
        html_write(page, "%.*f", decimals_of(number_of(value)), number_of(value));
}

/* A list of objects, with a column for each plain field of the first. */
static void write_list(html *page, const char *list_key, field_list rows)
{
    const char *columns[MOST_COLUMNS], *key;
    size_t column_count = 0;
    json_t *value;
    html_write(page, "<div class='table'><table><caption>%s</caption><thead><tr>",
               name_of(list_key).text);
    json_object_foreach(item_at(rows, 0), key, value)
    {
        if (column_count == MOST_COLUMNS || !(is_plain(value) || json_is_null(value)))
            continue;
        columns[column_count++] = key;
        html_write(page, "<th>%s</th>", name_of(key).text);
    }
    html_write(page, "</tr></thead><tbody>\n");
    for (size_t row = 0; row < rows.count; row++) {
        html_write(page, "<tr>");
        for (size_t column = 0; column < column_count; column++) {
            html_write(page, "<td>");
            write_value(page, json_object_get(item_at(rows, row), columns[column]));
            html_write(page, "</td>");
        }
        html_write(page, "</tr>\n");
    }
    html_write(page, "</tbody></table></div>\n");
    write_left_out(page, rows.left_out, "rows");
}

void write_plain_section(html *page, const json_t *result)
{
    json_t *fields = (json_t *)result; /* Jansson has no read-only iterator */
    const char *key;
    json_t *value;
    size_t count = 0;
    html_write(page, "<dl class='facts'>");
    json_object_foreach(fields, key, value)
    {
        if (!is_plain(value) || is_shown_elsewhere(key) || count++ >= MOST_FIELDS)
            continue;
        html_write(page, "<dt>%s</dt><dd>", name_of(key).text);
        write_value(page, value);
        html_write(page, "</dd>\n");
    }
    html_write(page, "</dl>\n");
    json_object_foreach(fields, key, value)
    {
        if (json_is_object(json_array_get(value, 0)) && !is_shown_elsewhere(key) &&
            count++ < MOST_FIELDS)
            write_list(page, key, field_items(result, &(field){.key = key}, MOST_ROWS));
    }
    field_list notes = field_items(result, &(field){.key = "notes"}, MOST_FIELDS);
    for (size_t i = 0; i < notes.count; i++)
        html_write(page, "<p class='aside'>%s</p>\n", item_text(notes, i, &MESSAGE.message));
}
