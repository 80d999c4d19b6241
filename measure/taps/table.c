#include "measure/taps/table.h"

#include "calib/support/array.h"
#include "calib/support/number.h"
#include "calib/support/text.h"

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

/* Points into the text; trimmed, and without its quotes. */
typedef struct {
    const char *text;
    size_t length;
} table_cell;

typedef struct {
    const char *at, *end;
    size_t line;    /* of `at`, from 1 */
    char separator; /* '\0' for a single column */
} table_cursor;

/* What the numbers of a table show of their marks. Start from {0}. */
typedef struct {
    char decimal;   /* '.' or ',' once a number has proved it */
    char undecided; /* seen only as in 1,200, which may be a thousand or a fraction */
    bool mixed;     /* both were proved */
} number_marks;

enum { GROUP_DIGITS = 3, MAX_NUMBER_BYTES = 64 };
static const char NO_BREAK_SPACE[] = "\xc2\xa0";

static bool is_line_end(char byte)
{
    return byte == '\n' || byte == '\r';
}

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static bool ends_cell(const table_cursor *cursor)
{
    return cursor->at == cursor->end || is_line_end(*cursor->at) ||
           (cursor->separator && *cursor->at == cursor->separator);
}

/* Past one byte, or one CRLF. */
static void step(table_cursor *cursor)
{
    if (cursor->at == cursor->end)
        return;
    char byte = *cursor->at++;
    if (byte == '\r' && cursor->at < cursor->end && *cursor->at == '\n')
        cursor->at++;
    cursor->line += is_line_end(byte);
}

static void skip_spaces(table_cursor *cursor)
{
    while (cursor->at < cursor->end && *cursor->at == ' ')
        cursor->at++;
}

/* A quote that is never closed, or not at the end of a cell, is plain text. */
static bool take_quoted(table_cursor *cursor, table_cell *cell)
{
    table_cursor ahead = *cursor;
    if (ahead.at == ahead.end || *ahead.at != '"')
        return false;
    const char *start = ++ahead.at;
    for (; ahead.at < ahead.end; step(&ahead)) {
        if (*ahead.at != '"')
            continue;
        if (++ahead.at == ahead.end || *ahead.at != '"') {
            *cell = (table_cell){start, (size_t)(ahead.at - 1 - start)};
            skip_spaces(&ahead);
            if (ends_cell(&ahead))
                *cursor = ahead;
            return ends_cell(&ahead);
        }
    }
    return false;
}

/* Takes one cell. False if it was the last of its row; the cursor is then on the next row. */
static bool table_take_cell(table_cursor *cursor, table_cell *cell)
{
    skip_spaces(cursor);
    if (!take_quoted(cursor, cell)) {
        cell->text = cursor->at;
        while (!ends_cell(cursor))
            cursor->at++;
        cell->length = (size_t)(cursor->at - cell->text);
    }
    thock_trim(&cell->text, &cell->length);
    bool has_more = cursor->at < cursor->end && !is_line_end(*cursor->at);
    step(cursor);
    return has_more;
}

/* A cursor over the next line alone, which is taken. */
static table_cursor table_take_line(table_cursor *cursor)
{
    table_cursor line = *cursor;
    while (cursor->at < cursor->end && !is_line_end(*cursor->at))
        cursor->at++;
    line.end = cursor->at;
    step(cursor);
    return line;
}

/* Compares its letters and digits, in either case, with `word`: "Tap (ms)" spells "tapms". */
static bool cell_spells(table_cell cell, const char *word)
{
    for (size_t i = 0; i < cell.length; i++) {
        if (i + 1 < cell.length && memcmp(cell.text + i, NO_BREAK_SPACE, 2) == 0) {
            i++;
            continue;
        }
        char byte = cell.text[i];
        if (byte >= 'A' && byte <= 'Z')
            byte = (char)(byte - 'A' + 'a');
        bool is_ascii = (unsigned char)byte < 0x80;
        if ((is_digit(byte) || (byte >= 'a' && byte <= 'z') || !is_ascii) && byte != *word++)
            return false;
    }
    return *word == '\0';
}

static size_t digits_from(table_cell cell, size_t at)
{
    size_t count = 0;
    while (at + count < cell.length && is_digit(cell.text[at + count]))
        count++;
    return count;
}

static bool could_group(table_cell cell, size_t mark)
{
    size_t start = mark;
    while (start > 0 && is_digit(cell.text[start - 1]))
        start--;
    return digits_from(cell, mark + 1) == GROUP_DIGITS && start < mark &&
           mark - start <= GROUP_DIGITS && cell.text[start] != '0';
}

static char other_mark(char mark)
{
    return mark == '.' ? ',' : '.';
}

static void marks_learn(number_marks *marks, table_cell cell)
{
    size_t count = 0, last = 0;
    bool differ = false;
    for (size_t i = 0; i < cell.length; i++) {
        if (cell.text[i] != '.' && cell.text[i] != ',')
            continue;
        differ = count++ > 0 && cell.text[i] != cell.text[last];
        last = i;
    }
    if (count == 0)
        return;
    char mark = cell.text[last];
    if (count == 1 && could_group(cell, last)) {
        marks->undecided = mark;
        return;
    }
    if (count > 1 && !differ)
        mark = other_mark(mark);
    marks->mixed |= marks->decimal && marks->decimal != mark;
    marks->decimal = mark;
}

/* The bytes of a mark that groups thousands at `at`, or 0. */
static size_t group_mark_bytes(table_cell cell, size_t at, char decimal)
{
    /* After the ASCII ones: a no-break space, a narrow one, a thin one and an apostrophe. */
    static const char *const marks[] = {
        ".", ",", " ", "'", NO_BREAK_SPACE, "\xe2\x80\xaf", "\xe2\x80\x89", "\xe2\x80\x99"};
    for (size_t i = 0; at > 0 && is_digit(cell.text[at - 1]) && i < THOCK_COUNT(marks); i++) {
        size_t bytes = strlen(marks[i]);
        if (marks[i][0] != decimal && at + bytes < cell.length &&
            memcmp(cell.text + at, marks[i], bytes) == 0 &&
            digits_from(cell, at + bytes) == GROUP_DIGITS)
            return bytes;
    }
    return 0;
}

/* A keyboard that is set to Japanese or Chinese types digits, signs and points in full width. */
static table_cell narrowed(table_cell cell, char to[MAX_NUMBER_BYTES])
{
    enum { FULL_WIDTH_SHIFT = 0xfee0 };
    size_t length = 0;
    for (size_t at = 0; at < cell.length; length++) {
        uint32_t code_point = 0;
        size_t bytes = thock_utf8_decode(cell.text + at, cell.length - at, &code_point);
        uint32_t plain = code_point - FULL_WIDTH_SHIFT;
        bool is_wide = bytes > 0 && plain >= '+' && plain <= '9' && plain != ',';
        to[length] = is_wide ? (char)plain : cell.text[at];
        at += is_wide ? bytes : 1;
    }
    return (table_cell){to, length};
}

/* Any mark but `decimal` must group thousands. A unit "ms" may follow. */
static bool cell_number(table_cell cell, char decimal, double *value)
{
    if (cell.length > 2 && memcmp(cell.text + cell.length - 2, "ms", 2) == 0)
        cell.length -= 2;
    if (cell.length > MAX_NUMBER_BYTES)
        return false;
    char narrow[MAX_NUMBER_BYTES], plain[MAX_NUMBER_BYTES];
    cell = narrowed(cell, narrow);
    size_t length = 0;
    for (size_t at = 0; at < cell.length; at++) {
        at += group_mark_bytes(cell, at, decimal);
        if (cell.text[at] == other_mark(decimal))
            return false;
        plain[length++] = cell.text[at];
    }
    return thock_parse_number(plain, length, value);
}

enum { ASYNCHRONY, BEAT, TAP, COLUMNS };
static const char *const COLUMN_NAMES[COLUMNS] = {"asynchrony_ms", "beat_ms", "tap_ms"};
static const char *const COLUMN_WORDS[COLUMNS] = {"asynchronyms", "beatms", "tapms"};

enum { MIN_ROWS_TO_JUDGE = 4, SHOWN_CELL_BYTES = 40 };
static const double MAX_TIME_MS = 1e14; /* room for times since 1970 */
static const double MIN_BEAT_MS = 20;   /* any quicker, and the times are in seconds */
/* Asynchronies in seconds: how far from zero and from their mean this share of them lies. */
static const double MAX_LAG_S = 5, MAX_SCATTER_S = 0.5, BUNCHED_SHARE = 0.75;

typedef struct {
    const char *path;
    table_cursor body;
    size_t width;
    size_t places[COLUMNS]; /* from 1; 0 if the column is absent or not needed */
    bool named_twice;
    char decimal;
} table_layout;

typedef struct {
    size_t line;
    table_cell cells[COLUMNS];
    bool is_total;
    bool too_wide;
} table_row;

static bool read_header(table_cursor line, table_layout *layout)
{
    for (bool more = true; more;) {
        table_cell cell;
        more = table_take_cell(&line, &cell);
        layout->width++;
        for (size_t column = 0; column < COLUMNS; column++) {
            if (!cell_spells(cell, COLUMN_WORDS[column]))
                continue;
            layout->named_twice |= layout->places[column] != 0;
            layout->places[column] = layout->width;
        }
    }
    if (layout->places[ASYNCHRONY])
        layout->places[BEAT] = layout->places[TAP] = 0;
    return layout->places[ASYNCHRONY] || (layout->places[BEAT] && layout->places[TAP]);
}

static thock_status find_header(table_cursor text, table_layout *layout, thock_error *error)
{
    static const char separators[] = {'\t', ';', ',', '\0'};
    while (text.at < text.end && text.line <= TAP_TABLE_MAX_TITLE_LINES) {
        table_cursor line = table_take_line(&text);
        for (size_t i = 0; i < sizeof separators; i++) {
            table_layout tried = {.path = layout->path, .body = text};
            line.separator = tried.body.separator = separators[i];
            bool splits = !line.separator ||
                          memchr(line.at, line.separator, (size_t)(line.end - line.at)) != NULL;
            if (!splits || !read_header(line, &tried))
                continue;
            *layout = tried;
            if (!tried.named_twice)
                return THOCK_OK;
            return THOCK_FAIL(error, THOCK_BAD_FILE,
                              "%s, line %zu: a column is named twice. Keep one of them.",
                              layout->path, line.line);
        }
    }
    return THOCK_FAIL(error, THOCK_BAD_FILE,
                      "%s has no column asynchrony_ms, nor both beat_ms and tap_ms, in its first "
                      "%d lines. Give the columns those names, with times in milliseconds and not "
                      "in seconds, and save the table as CSV.",
                      layout->path, TAP_TABLE_MAX_TITLE_LINES);
}

static bool spells_any(table_cell cell, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (cell_spells(cell, words[i]))
            return true;
    return false;
}

static table_row take_row(table_cursor *cursor, const table_layout *layout)
{
    static const char *const totals[] = {"total", "sum", "mean", "average", "median", "sd"};
    table_row row = {.line = cursor->line, .cells = {{"", 0}, {"", 0}, {"", 0}}};
    size_t place = 1;
    for (bool more = true; more; place++) {
        table_cell cell;
        more = table_take_cell(cursor, &cell);
        row.too_wide |= place > layout->width && cell.length > 0;
        row.is_total |= place == 1 && spells_any(cell, totals, THOCK_COUNT(totals));
        for (size_t column = 0; column < COLUMNS; column++)
            if (layout->places[column] == place)
                row.cells[column] = cell;
    }
    return row;
}

/* Where the numbers leave the mark open, times of beats run past 1000 ms, so that 1,200 groups
 * thousands; and asynchronies seldom do, so that 41.500 is a fraction. */
static thock_status choose_decimal_mark(table_layout *layout, thock_error *error)
{
    number_marks marks = {0};
    size_t fractions = 0, wholes = 0;
    for (table_cursor cursor = layout->body; cursor.at < cursor.end;) {
        table_row row = take_row(&cursor, layout);
        for (size_t column = 0; column < COLUMNS && !row.is_total; column++) {
            double as_point = 0, as_comma = 0;
            bool point = cell_number(row.cells[column], '.', &as_point);
            bool comma = cell_number(row.cells[column], ',', &as_comma);
            if (point || comma)
                marks_learn(&marks, row.cells[column]);
            wholes += point && comma && as_point == as_comma;
            fractions += point && comma && as_point != as_comma;
        }
        if (marks.mixed)
            return THOCK_FAIL(error, THOCK_BAD_FILE,
                              "%s, line %zu: decimal points and decimal commas are mixed. Use one "
                              "of them throughout.",
                              layout->path, row.line);
    }
    layout->decimal = marks.decimal ? marks.decimal : marks.undecided ? marks.undecided : '.';
    if (marks.decimal || !marks.undecided)
        return THOCK_OK;
    if (layout->places[BEAT])
        layout->decimal = marks.undecided == '.' ? ',' : '.';
    else if (wholes >= fractions)
        return THOCK_FAIL(error, THOCK_BAD_FILE,
                          "%s has numbers such as 1%c200 among whole ones, which could be "
                          "thousands or fractions. Save it with no thousands mark, or with two "
                          "decimals.",
                          layout->path, marks.undecided);
    return THOCK_OK;
}

typedef struct {
    tap_table table;
    size_t capacity;
    double first_beat_ms, last_beat_ms;
    /* Text where a number belongs: a footer, unless more taps follow. */
    size_t text_line, text_column;
    table_cell text;
} table_reading;

/* "ms" is a row of units. */
static bool is_gap(table_cell cell)
{
    static const char *const gaps[] = {"na", "nan", "ms"};
    return cell.length == 0 || (cell.length == 1 && cell.text[0] == '-') ||
           spells_any(cell, gaps, THOCK_COUNT(gaps));
}

static thock_status not_a_number(const table_layout *layout, const table_reading *reading,
                                 thock_error *error)
{
    char shown[SHOWN_CELL_BYTES];
    thock_print_to(shown, sizeof shown, "%.*s", (int)reading->text.length, reading->text.text);
    thock_copy_printable(shown, sizeof shown, shown);
    return THOCK_FAIL(error, THOCK_BAD_FILE,
                      "%s, line %zu: %s is \"%s\", which is not a time in ms. Correct it, or leave "
                      "the cell empty.",
                      layout->path, reading->text_line, COLUMN_NAMES[reading->text_column], shown);
}

static thock_status add_tap(const table_layout *layout, const double values[COLUMNS],
                            table_reading *reading, thock_error *error)
{
    tap_table *table = &reading->table;
    if (table->count == TAP_TABLE_MAX_TAPS)
        return THOCK_FAIL(error, THOCK_TOO_LARGE, "%s has over %d taps. Give a part of it.",
                          layout->path, TAP_TABLE_MAX_TAPS);
    double *grown =
        thock_grow(table->asynchronies_ms, &reading->capacity, table->count + 1, sizeof *grown);
    if (!grown)
        return THOCK_OUT_OF_MEMORY(error);
    table->asynchronies_ms = grown;
    grown[table->count++] = values[ASYNCHRONY] + values[TAP] - values[BEAT];
    reading->first_beat_ms = fmin(reading->first_beat_ms, values[BEAT]);
    reading->last_beat_ms = fmax(reading->last_beat_ms, values[BEAT]);
    return THOCK_OK;
}

static thock_status read_row(const table_layout *layout, const table_row *row,
                             table_reading *reading, thock_error *error)
{
    double values[COLUMNS] = {0};
    bool is_whole = true, is_empty = true;
    for (size_t column = 0; column < COLUMNS; column++) {
        table_cell cell = row->cells[column];
        is_empty &= cell.length == 0 || cell_spells(cell, "ms");
        if (!layout->places[column] || (cell_number(cell, layout->decimal, &values[column]) &&
                                        fabs(values[column]) <= MAX_TIME_MS))
            continue;
        is_whole = false;
        if (!is_gap(cell) && !reading->text_line) {
            reading->text_line = row->line;
            reading->text_column = column;
            reading->text = cell;
        }
    }
    if (!is_whole) {
        reading->table.missed += !is_empty && !reading->text_line;
        return THOCK_OK;
    }
    if (reading->text_line)
        return not_a_number(layout, reading, error);
    if (row->too_wide && layout->body.separator == ',')
        return THOCK_FAIL(error, THOCK_BAD_FILE,
                          "%s, line %zu: there are more cells than columns. If the numbers have "
                          "decimal commas, save the table with semicolons.",
                          layout->path, row->line);
    return add_tap(layout, values, reading, error);
}

/* People scatter by many ms, so a tight bunch of small fractions can only be seconds. */
static bool looks_like_seconds(const tap_table *table)
{
    double sum = 0;
    size_t small = 0, bunched = 0;
    bool has_fractions = false;
    for (size_t i = 0; i < table->count; i++) {
        double value = table->asynchronies_ms[i];
        if (fabs(value) > MAX_LAG_S)
            continue;
        small++;
        sum += value;
        has_fractions |= value != round(value);
    }
    for (size_t i = 0; i < table->count && has_fractions; i++)
        bunched += fabs(table->asynchronies_ms[i] - sum / (double)small) <= MAX_SCATTER_S;
    return (double)bunched > BUNCHED_SHARE * (double)table->count;
}

static thock_status read_body(const table_layout *layout, table_reading *reading,
                              thock_error *error)
{
    for (table_cursor cursor = layout->body; cursor.at < cursor.end;) {
        table_row row = take_row(&cursor, layout);
        thock_status status = row.is_total ? THOCK_OK : read_row(layout, &row, reading, error);
        if (status != THOCK_OK)
            return status;
    }
    size_t count = reading->table.count;
    if (count == 0 && reading->text_line)
        return not_a_number(layout, reading, error);
    if (layout->places[BEAT] && count >= MIN_ROWS_TO_JUDGE &&
        reading->last_beat_ms > reading->first_beat_ms &&
        reading->last_beat_ms - reading->first_beat_ms < MIN_BEAT_MS * (double)count)
        return THOCK_FAIL(error, THOCK_BAD_FILE,
                          "%s has beats under %.0f ms apart. If its times are in seconds, multiply "
                          "them by 1000.",
                          layout->path, MIN_BEAT_MS);
    if (layout->places[ASYNCHRONY] && count >= MIN_ROWS_TO_JUDGE &&
        looks_like_seconds(&reading->table))
        return THOCK_FAIL(error, THOCK_BAD_FILE,
                          "The asynchronies in %s, such as %g, seem to be in seconds: nobody taps "
                          "that evenly in milliseconds. Multiply them by 1000.",
                          layout->path, reading->table.asynchronies_ms[0]);
    return THOCK_OK;
}

thock_status tap_table_parse(const char *text, size_t size, const char *path, tap_table *table,
                             thock_notices *notices, thock_error *error)
{
    table_layout layout = {.path = path};
    table_reading reading = {.first_beat_ms = INFINITY, .last_beat_ms = -INFINITY};
    thock_status status = find_header((table_cursor){text, text + size, 1, '\0'}, &layout, error);
    if (status == THOCK_OK)
        status = choose_decimal_mark(&layout, error);
    if (status == THOCK_OK)
        status = read_body(&layout, &reading, error);
    if (status != THOCK_OK) {
        free(reading.table.asynchronies_ms);
        return status;
    }
    if (reading.text_line)
        THOCK_NOTIFY_WITH(notices, NOTICE_IGNORED_LINES, .number = {(double)reading.text_line},
                          .text = {path});
    *table = reading.table;
    return THOCK_OK;
}
