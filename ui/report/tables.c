
#include "ui/report/sections.h"

enum { MOST_COLUMNS = 16 };

static bool is_headline(const field *row)
{
    return row->is_main && row->kind != FIELD_TEXT && row->kind != FIELD_FLAG;
}

static void write_terms(html *page, const json_t *object, const field *table, bool headlines)
{
    shown_field shown[MOST_SHOWN_FIELDS];
    for (size_t i = 0, count = fields_shown(object, table, true, shown); i < count; i++) {
        const field *row = shown[i].row;
        field_words words = field_in_words(shown[i].object, row);
        if (!words.value[0] || is_headline(row) != headlines)
            continue;
        if (headlines)
            html_write(page, "<div><dt>%s</dt><dd><b>%s</b> %s<small>%s</small></dd></div>\n",
                       row->label, words.value, words.unit, words.spread);
        else
            html_write(page, "<dt>%s</dt><dd>%s %s%s%s</dd>\n", row->label, words.value, words.unit,
                       *words.spread ? "; " : "", words.spread);
    }
}

void write_main_fields(html *page, const json_t *object, const field *table)
{
    html_write(page, "<dl class='headlines'>");
    write_terms(page, object, table, true);
    html_write(page, "</dl>\n");
}

void write_other_fields(html *page, const json_t *object, const field *table)
{
    write_terms(page, object, table, false);
}

static bool has_values(field_list items, const field *column)
{
    for (size_t i = 0; column->label && i < items.count; i++)
        if (field_in_words(item_at(items, i), column).value[0])
            return true;
    return false;
}

static const char *class_of(const field *column)
{
    return column->kind == FIELD_TEXT || column->kind == FIELD_FLAG ? "text" : "number";
}

void write_table(html *page, field_list items, const field *table)
{
    const field *columns[MOST_COLUMNS];
    size_t count = 0;
    for (const field *column = table; column->key && count < MOST_COLUMNS; column++)
        if (has_values(items, column))
            columns[count++] = column;
    if (count == 0)
        return;
    html_write(page, "<div class='table'><table><thead><tr>");
    for (size_t i = 0; i < count; i++)
        html_write(page, "<th class='%s'>%s</th>", class_of(columns[i]),
                   field_heading(columns[i]).text);
    html_write(page, "</tr></thead><tbody>\n");
    for (size_t row = 0; row < items.count; row++) {
        html_write(page, "<tr>");
        for (size_t i = 0; i < count; i++) {
            field_words words = field_in_words(item_at(items, row), columns[i]);
            html_write(page, "<td class='%s'>%s <small>%s</small></td>", class_of(columns[i]),
                       words.value[0] ? words.value : "–",
                       columns[i]->with_spread ? words.spread : "");
        }
        html_write(page, "</tr>\n");
    }
    html_write(page, "</tbody></table></div>\n");
    write_left_out(page, items.left_out, "rows");
}
