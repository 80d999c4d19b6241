#include "measure/taps/cells.h"

#include "calib/support/array.h"
#include "calib/support/number.h"
#include "calib/support/text.h"

#include <string.h>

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
            if (ahead.separator != ' ')
                skip_spaces(&ahead);
            if (ends_cell(&ahead))
                *cursor = ahead;
            return ends_cell(&ahead);
        }
    }
    return false;
}

bool table_take_cell(table_cursor *cursor, table_cell *cell)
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

table_cursor table_take_line(table_cursor *cursor)
{
    table_cursor line = *cursor;
    while (cursor->at < cursor->end && !is_line_end(*cursor->at))
        cursor->at++;
    line.end = cursor->at;
    step(cursor);
    return line;
}

bool cell_spells(table_cell cell, const char *word)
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

void marks_learn(number_marks *marks, table_cell cell)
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

bool cell_number(table_cell cell, char decimal, double *value)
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
