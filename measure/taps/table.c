/* Reads CSV as spreadsheets save it. The first line that names the columns fixes the separator, and
 * the numbers that can be read in only one way fix the decimal mark. */
#include "measure/taps/table.h"

#include "calib/file/encoding.h"
#include "calib/support/array.h"
#include "calib/support/number.h"
#include "calib/support/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_BYTES = 16 << 20, MAX_TAPS = 1000000, MAX_TITLE_LINES = 200 };
enum { GROUP_DIGITS = 3, MAX_NUMBER_BYTES = 64, SHOWN_CELL_BYTES = 40 };
static const double MAX_TIME_MS = 1e14; /* room for times since 1970 */

enum { ASYNCHRONY, BEAT, TAP, COLUMNS };
static const char *const COLUMN_NAMES[COLUMNS] = {"asynchrony_ms", "beat_ms", "tap_ms"};

/* Points into the text; trimmed, and without its quotes. */
typedef struct {
    const char *text;
    size_t length;
} table_cell;

typedef struct {
    const char *at, *end;
    char separator; /* '\n' for a single column */
} table_cursor;

typedef struct {
    const char *path, *text;
    table_cursor body;
    size_t width;
    size_t places[COLUMNS]; /* from 1; 0 if the column is absent or not needed */
    bool named_twice;
    char decimal;
} table_layout;

typedef struct {
    const char *start;
    table_cell cells[COLUMNS]; /* all empty in a row of totals */
    bool too_wide;
} table_row;

static bool is_line_end(char byte)
{
    return byte == '\n' || byte == '\r';
}

static size_t line_of(const table_layout *layout, const char *place)
{
    size_t line = 1;
    for (const char *at = layout->text; at < place; at++)
        line += *at == '\n' || (*at == '\r' && at[1] != '\n');
    return line;
}

/* The quote that closes the one at `at`, past any doubled ones; NULL if there is none. */
static const char *closing_quote(const char *at, const char *end)
{
    while ((at = memchr(at + 1, '"', (size_t)(end - at - 1))) && at + 1 < end && at[1] == '"')
        at++;
    return at;
}

/* Takes one cell. False if it was the last of its row; the cursor is then on the next row. */
static bool take_cell(table_cursor *cursor, table_cell *cell)
{
    const char *start = cursor->at + strspn(cursor->at, " "), *end = cursor->end;
    const char stops[] = {'\r', '\n', cursor->separator, '\0'};
    const char *quote = *start == '"' ? closing_quote(start, end) : NULL;
    if (quote && !strchr(stops, quote[1 + strspn(quote + 1, " ")]))
        quote = NULL; /* a quote that does not end the cell is plain text */
    const char *at = quote ? quote : start;
    while (at < end && !is_line_end(*at) && *at != cursor->separator)
        at++;
    *cell = quote ? (table_cell){start + 1, (size_t)(quote - start - 1)}
                  : (table_cell){start, (size_t)(at - start)};
    thock_trim(&cell->text, &cell->length);
    cursor->at = at == end ? end : at + 1 + (at[0] == '\r' && at[1] == '\n');
    return at < end && !is_line_end(*at);
}

/* Compares only letters and digits, in either case: "Tap (ms)" spells "tap_ms". */
static bool spells(table_cell cell, const char *word)
{
    for (size_t i = 0; i < cell.length; i++) {
        int byte = (unsigned char)cell.text[i], lower = byte | ('a' - 'A');
        bool is_letter = lower >= 'a' && lower <= 'z';
        word += *word == '_';
        if ((is_letter || (byte >= '0' && byte <= '9')) && (is_letter ? lower : byte) != *word++)
            return false;
    }
    return *word == '\0';
}

static bool read_header(table_cursor line, table_layout *layout)
{
    for (bool more = true; more;) {
        table_cell cell;
        more = take_cell(&line, &cell);
        layout->width++;
        for (size_t column = 0; column < COLUMNS; column++) {
            if (!spells(cell, COLUMN_NAMES[column]))
                continue;
            layout->named_twice |= layout->places[column] != 0;
            layout->places[column] = layout->width;
        }
    }
    if (layout->places[ASYNCHRONY])
        layout->places[BEAT] = layout->places[TAP] = 0;
    return layout->places[ASYNCHRONY] || (layout->places[BEAT] && layout->places[TAP]);
}

static thock_status find_header(table_layout *layout, const char *end, thock_error *error)
{
    const char *line = layout->text;
    for (int number = 1; line < end && number <= MAX_TITLE_LINES; number++) {
        size_t length = strcspn(line, "\r\n");
        const char *next = line + length + (line + length < end);
        next += line[length] == '\r' && *next == '\n';
        for (const char *separator = "\t;,\n"; *separator; separator++) {
            table_layout tried = {layout->path, layout->text, .body = {next, end, *separator}};
            if ((*separator != '\n' && !memchr(line, *separator, length)) ||
                !read_header((table_cursor){line, line + length, *separator}, &tried))
                continue;
            *layout = tried;
            if (!tried.named_twice)
                return THOCK_OK;
            return THOCK_FAIL(error, THOCK_BAD_FILE,
                              "%s, line %d: a column is named twice. Keep one of them.",
                              layout->path, number);
        }
        line = next;
    }
    return THOCK_FAIL(error, THOCK_BAD_FILE,
                      "%s has no column asynchrony_ms, nor both beat_ms and tap_ms, in its first "
                      "%d lines. Give the columns those names, with times in milliseconds and not "
                      "in seconds, and save the table as CSV.",
                      layout->path, MAX_TITLE_LINES);
}

static table_row take_row(table_cursor *cursor, const table_layout *layout)
{
    static const char *const totals[] = {"total", "sum", "mean", "average", "median", "sd"};
    table_row row = {.start = cursor->at};
    bool more = true, is_total = false;
    for (size_t place = 1; more; place++) {
        table_cell cell;
        more = take_cell(cursor, &cell);
        row.too_wide |= place > layout->width && cell.length > 0;
        for (size_t i = 0; place == 1 && i < THOCK_COUNT(totals); i++)
            is_total |= spells(cell, totals[i]);
        for (size_t column = 0; column < COLUMNS && !is_total; column++)
            if (layout->places[column] == place)
                row.cells[column] = cell;
    }
    return row;
}

/* The length of a thousands mark at `at` that has one group of digits after it, or 0. */
static size_t group_mark_bytes(const char *at, char decimal)
{
    /* After the ASCII ones: a no-break space, a narrow one, and the Swiss apostrophe. */
    static const char *const marks[] = {".",           ",", " ", "'", "\xc2\xa0", "\xe2\x80\xaf",
                                        "\xe2\x80\x99"};
    for (size_t i = 0; *at != decimal && i < THOCK_COUNT(marks); i++) {
        size_t bytes = strlen(marks[i]);
        if (strncmp(at, marks[i], bytes) == 0 && strspn(at + bytes, "0123456789") == GROUP_DIGITS)
            return bytes;
    }
    return 0;
}

/* NaN unless it is a time with this decimal mark. Thousands may be grouped, and "ms" may follow. */
static double cell_ms(table_cell cell, char decimal)
{
    if (cell.length > 2 && memcmp(cell.text + cell.length - 2, "ms", 2) == 0)
        cell.length -= 2;
    if (cell.length == 0 || cell.length >= MAX_NUMBER_BYTES)
        return NAN;
    char text[MAX_NUMBER_BYTES] = "";
    memcpy(text, cell.text, cell.length);
    char *first = text + strcspn(text, "0123456789"), *at = first + strspn(first, "0123456789");
    bool can_group = *first != '0' && at - first <= GROUP_DIGITS;
    for (size_t bytes; can_group && (bytes = group_mark_bytes(at, decimal)); at += GROUP_DIGITS) {
        memmove(at, at + bytes, strlen(at + bytes) + 1);
        cell.length -= bytes;
    }
    double ms;
    return !strchr(text, decimal == '.' ? ',' : '.') &&
                   thock_parse_number(text, cell.length, &ms) && fabs(ms) <= MAX_TIME_MS
               ? ms
               : NAN;
}

/* Where every number reads both ways: times of beats run past 1000 ms, so that 1,200 groups
 * thousands; and asynchronies seldom do, so that 41.500 is a fraction. */
static thock_status choose_decimal_mark(table_layout *layout, thock_error *error)
{
    bool needs_point = false, needs_comma = false;
    size_t wholes = 0, ambiguous = 0;
    char mark = '.'; /* in the ambiguous numbers */
    for (table_cursor cursor = layout->body; cursor.at < cursor.end;) {
        table_row row = take_row(&cursor, layout);
        for (size_t column = 0; column < COLUMNS; column++) {
            double point = cell_ms(row.cells[column], '.'), comma = cell_ms(row.cells[column], ',');
            needs_point |= !isnan(point) && isnan(comma);
            needs_comma |= isnan(point) && !isnan(comma);
            wholes += point == comma;
            if (islessgreater(point, comma)) {
                ambiguous++;
                mark = fabs(point) < fabs(comma) ? '.' : ',';
            }
        }
        if (needs_point && needs_comma)
            return THOCK_FAIL(error, THOCK_BAD_FILE,
                              "%s, line %zu: decimal points and decimal commas are mixed. Use one "
                              "of them throughout.",
                              layout->path, line_of(layout, row.start));
    }
    if (needs_point || needs_comma || ambiguous == 0)
        layout->decimal = needs_comma ? ',' : '.';
    else if (layout->places[BEAT])
        layout->decimal = mark == '.' ? ',' : '.';
    else if (wholes < ambiguous)
        layout->decimal = mark;
    else
        return THOCK_FAIL(error, THOCK_BAD_FILE,
                          "%s has numbers such as 1%c200 among whole ones, which could be "
                          "thousands or fractions. Save it with no thousands mark, or with two "
                          "decimals.",
                          layout->path, mark);
    return THOCK_OK;
}

/* Text where a number belongs. It begins a footer, unless more taps follow. */
typedef struct {
    table_cell cell; /* empty until there is any */
    size_t column;
} stray_text;

/* NaN for a row with no tap, which is then counted as missed or noted as text. */
static double row_asynchrony_ms(const table_layout *layout, const table_row *row, tap_table *table,
                                stray_text *stray)
{
    double asynchrony_ms = 0;
    bool is_empty = true;
    for (size_t column = 0; column < COLUMNS; column++) {
        table_cell cell = row->cells[column];
        double ms = layout->places[column] ? cell_ms(cell, layout->decimal) : 0;
        asynchrony_ms += column == BEAT ? -ms : ms;
        if (cell.length == 0 || spells(cell, "ms")) /* a row of units */
            continue;
        is_empty = false;
        bool is_gap =
            (cell.length == 1 && cell.text[0] == '-') || spells(cell, "na") || spells(cell, "nan");
        if (isnan(ms) && !is_gap && !stray->cell.text)
            *stray = (stray_text){cell, column};
    }
    table->missed += isnan(asynchrony_ms) && !is_empty && !stray->cell.text;
    return asynchrony_ms;
}

static thock_status not_a_number(const table_layout *layout, stray_text stray, thock_error *error)
{
    char shown[SHOWN_CELL_BYTES];
    thock_print_to(shown, sizeof shown, "%.*s", (int)stray.cell.length, stray.cell.text);
    thock_copy_printable(shown, sizeof shown, shown);
    return THOCK_FAIL(error, THOCK_BAD_FILE,
                      "%s, line %zu: %s is \"%s\", which is not a time in ms. Correct it, or leave "
                      "the cell empty.",
                      layout->path, line_of(layout, stray.cell.text), COLUMN_NAMES[stray.column],
                      shown);
}

static thock_status read_taps(const table_layout *layout, tap_table *table, stray_text *stray,
                              thock_error *error)
{
    size_t capacity = 0;
    for (table_cursor cursor = layout->body; cursor.at < cursor.end;) {
        table_row row = take_row(&cursor, layout);
        double asynchrony_ms = row_asynchrony_ms(layout, &row, table, stray);
        if (isnan(asynchrony_ms))
            continue;
        if (stray->cell.text)
            return not_a_number(layout, *stray, error);
        if (row.too_wide && layout->body.separator == ',')
            return THOCK_FAIL(error, THOCK_BAD_FILE,
                              "%s, line %zu: there are more cells than columns. If the numbers "
                              "have decimal commas, save the table with semicolons.",
                              layout->path, line_of(layout, row.start));
        if (table->count == MAX_TAPS)
            return THOCK_FAIL(error, THOCK_TOO_LARGE, "%s has over %d taps. Give a part of it.",
                              layout->path, MAX_TAPS);
        double *grown =
            thock_grow(table->asynchronies_ms, &capacity, table->count + 1, sizeof *grown);
        if (!grown)
            return THOCK_OUT_OF_MEMORY(error);
        table->asynchronies_ms = grown;
        grown[table->count++] = asynchrony_ms;
    }
    return table->count == 0 && stray->cell.text ? not_a_number(layout, *stray, error) : THOCK_OK;
}

/* People scatter by many ms, so a tight bunch of small fractions can only be seconds. */
static bool looks_like_seconds(const tap_table *table)
{
    /* No output is 5 s late, and most taps lie within 0.5 s of their mean. */
    static const double MAX_LAG_S = 5, MAX_SCATTER_S = 0.5, BUNCHED_SHARE = 0.75;
    enum { FEWEST_TO_JUDGE = 4 };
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
    return table->count >= FEWEST_TO_JUDGE &&
           (double)bunched > BUNCHED_SHARE * (double)table->count;
}

thock_status tap_table_parse(const char *text, size_t size, const char *path, tap_table *table,
                             thock_notices *notices, thock_error *error)
{
    table_layout layout = {.path = path, .text = text};
    stray_text stray = {0};
    *table = (tap_table){0};
    thock_status status = find_header(&layout, text + size, error);
    if (status == THOCK_OK)
        status = choose_decimal_mark(&layout, error);
    if (status == THOCK_OK)
        status = read_taps(&layout, table, &stray, error);
    if (status == THOCK_OK && looks_like_seconds(table))
        status = THOCK_FAIL(error, THOCK_BAD_FILE,
                            "The times in %s seem to be in seconds: with asynchronies such as %g, "
                            "nobody taps that evenly in milliseconds. Multiply them by 1000.",
                            path, table->asynchronies_ms[0]);
    if (status != THOCK_OK) {
        free(table->asynchronies_ms);
        *table = (tap_table){0};
    } else if (stray.cell.text) {
        THOCK_NOTIFY_WITH(notices, NOTICE_IGNORED_LINES,
                          .number = {(double)line_of(&layout, stray.cell.text)}, .text = {path});
    }
    return status;
}

thock_status analyze_tap_file(const char *path, tap_file_result *result, thock_notices *notices,
                              thock_error *error)
{
    *result = (tap_file_result){0};
    thock_bytes text;
    thock_status status = thock_read_text_file(path, MAX_BYTES, &text, error);
    if (status != THOCK_OK)
        return status;
    if (text.size == 0)
        status = THOCK_FAIL(error, THOCK_BAD_FILE, "%s is empty. Save the table again.", path);
    else
        status = tap_table_parse(text.data, text.size, path, &result->table, notices, error);
    free(text.data);
    if (status != THOCK_OK)
        return status;
    if (result->table.count == 0)
        return THOCK_FAIL(
            error, THOCK_NO_RHYTHM,
            "%s has the right columns, but no taps in them. Check that the times were saved.",
            path);

    result->used = calloc(result->table.count, sizeof *result->used);
    if (!result->used)
        return THOCK_OUT_OF_MEMORY(error);
    return thock_tap_estimate(result->table.asynchronies_ms, result->table.count, result->used,
                              &result->taps, error);
}

void free_tap_file_result(tap_file_result *result)
{
    free(result->table.asynchronies_ms);
    free(result->used);
    *result = (tap_file_result){0};
}
