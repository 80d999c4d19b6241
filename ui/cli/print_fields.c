
#include "calib/support/text.h"
#include "ui/cli/terminal.h"

enum { MOST_ROWS = 40, MOST_COLUMNS = 12, GAP = 2 };

static bool is_shown(const field *row, bool details)
{
    return row->label && (details || row->is_main);
}

static bool is_nested(const field *row)
{
    return (row->kind == FIELD_OBJECT || row->kind == FIELD_PART) && row->inner;
}

/* A part has no label, and its own fields choose. */
static bool is_entered(const field *row, bool details)
{
    return is_nested(row) && (row->kind == FIELD_PART || is_shown(row, details));
}

static int widest_label(const json_t *object, const field *table, bool details)
{
    int widest = 0;
    for (const field *row = table; row->key; row++) {
        int width = 0;
        if (is_entered(row, details))
            width = widest_label(field_value(object, row), row->inner, details);
        else if (is_shown(row, details) && field_in_words(object, row).value[0])
            width = cli_columns(row->label);
        widest = width > widest ? width : widest;
    }
    return widest;
}

static void print_lines(const json_t *object, const field *table, bool details, int indent)
{
    for (const field *row = table; row->key; row++) {
        field_words words = field_in_words(object, row);
        if (is_entered(row, details))
            print_lines(field_value(object, row), row->inner, details, indent);
        else if (is_shown(row, details) && words.value[0])
            cli_labelled(row->label, indent, "%s%s%s%s%s%s", words.value, *words.unit ? " " : "",
                         words.unit, *words.spread ? "  (" : "", words.spread,
                         *words.spread ? ")" : "");
    }
}

static void print_lists(const json_t *object, const field *table, bool details)
{
    for (const field *row = table; row->key; row++) {
        field_list items = field_items(object, row, MOST_ROWS);
        if (is_entered(row, details)) {
            print_lists(field_value(object, row), row->inner, details);
        } else if (row->kind == FIELD_LIST && row->inner && is_shown(row, details) && items.count) {
            cli_print("\n%s\n", row->label);
            print_table(items, row->inner);
        }
    }
}

void print_fields(const json_t *object, const field *table, bool details)
{
    print_lines(object, table, details, widest_label(object, table, details) + GAP);
    print_lists(object, table, details);
}

/* Row 0 is the heading. */
static field_words cell(field_list items, const field *column, size_t row)
{
    if (row > 0)
        return field_in_words(item_at(items, row - 1), column);
    field_words heading = {0};
    thock_print_to(heading.value, sizeof heading.value, "%s%s%s", column->label,
                   column->unit == UNIT_NONE ? "" : ", ", unit_name(column->unit));
    return heading;
}

void print_table(field_list items, const field *table)
{
    const field *columns[MOST_COLUMNS];
    int widths[MOST_COLUMNS];
    size_t count = 0;
    for (const field *column = table; column->key && count < MOST_COLUMNS; column++) {
        int width = 0;
        for (size_t row = 1; is_shown(column, false) && row <= items.count; row++) {
            int own = cli_columns(cell(items, column, row).value);
            width = own > width ? own : width;
        }
        if (width == 0)
            continue;
        int heading = cli_columns(cell(items, column, 0).value);
        widths[count] = heading > width ? heading : width;
        columns[count++] = column;
    }
    for (size_t row = 0; count > 0 && row <= items.count; row++) {
        for (size_t i = 0; i < count; i++) {
            field_words words = cell(items, columns[i], row);
            const char *text = words.value[0] ? words.value : "-";
            int blanks = widths[i] - cli_columns(text);
            bool is_text = columns[i]->kind == FIELD_TEXT;
            cli_print("%*s%s%*s", (i ? GAP : 0) + (is_text ? 0 : blanks), "", text,
                      is_text && i + 1 < count ? blanks : 0, "");
            if (i + 1 == count && columns[i]->with_spread && words.spread[0])
                cli_print("  (%s)", words.spread);
        }
        cli_print("\n");
    }
    if (items.left_out)
        cli_print("… and %zu more; --json lists them.\n", items.left_out);
}
