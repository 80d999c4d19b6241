#include "ui/cli/terminal.h"

#include "calib/support/units.h"

enum { MOST_ROWS = 40, MOST_COLUMNS = 12, GAP = 2 };

void print_field(const json_t *object, const field *row, int indent)
{
    field_words words = field_in_words(object, row);
    if (words.value[0])
        cli_labelled(row->label, indent, "%s%s%s%s", words.value, *words.unit ? " " : "",
                     words.unit, *words.spread ? prose_of("  (%s)", words.spread).text : "");
}

void print_fields(const json_t *object, const field *table, bool details)
{
    shown_field shown[MOST_SHOWN_FIELDS];
    size_t count = fields_shown(object, table, details, shown);
    double widest = 0;
    for (size_t i = 0; i < count; i++)
        if (field_in_words(shown[i].object, shown[i].row).value[0])
            widest = fmax(widest, cli_columns(shown[i].row->label));
    for (size_t i = 0; i < count; i++)
        print_field(shown[i].object, shown[i].row, (int)widest + GAP);
    for (size_t i = 0; i < count; i++) {
        field_list items = field_items(shown[i].object, shown[i].row, MOST_ROWS);
        if (shown[i].row->inner && items.count) {
            cli_print("\n%s\n", shown[i].row->label);
            print_table(items, shown[i].row->inner);
        }
    }
}

/* Row 0 is the heading. */
static prose cell(field_list items, const field *column, size_t row)
{
    return row ? prose_of("%s", field_in_words(item_at(items, row - 1), column).value)
               : field_heading(column);
}

void print_table(field_list items, const field *table)
{
    const field *columns[MOST_COLUMNS];
    int widths[MOST_COLUMNS];
    size_t count = 0;
    for (const field *column = table; column->key && count < MOST_COLUMNS; column++) {
        double width = 0;
        for (size_t row = 1; column->label && column->is_main && row <= items.count; row++)
            width = fmax(width, cli_columns(cell(items, column, row).text));
        if (width == 0)
            continue;
        widths[count] = (int)fmax(width, cli_columns(field_heading(column).text));
        columns[count++] = column;
    }
    for (size_t row = 0; count > 0 && row <= items.count; row++) {
        for (size_t i = 0; i < count; i++) {
            prose words = cell(items, columns[i], row);
            const char *text = words.text[0] ? words.text : "-";
            int blanks = widths[i] - cli_columns(text);
            bool is_text = columns[i]->kind == FIELD_TEXT;
            cli_print("%*s%s%*s", (i ? GAP : 0) + (is_text ? 0 : blanks), "", text,
                      is_text && i + 1 < count ? blanks : 0, "");
        }
        field_words last = field_in_words(row ? item_at(items, row - 1) : NULL, columns[count - 1]);
        if (columns[count - 1]->with_spread && last.spread[0])
            cli_print("  (%s)", last.spread);
        cli_print("\n");
    }
    if (items.left_out)
        cli_print("… and %zu more; --json lists them.\n", items.left_out);
}
