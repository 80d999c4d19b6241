#include "calib/support/text.h"

#include "calib/support/units.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NAME_BYTES = 48 };

size_t thock_utf8_decode(const char *text, size_t length, uint32_t *code_point)
{
    static const uint32_t lowest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    if (length == 0 || (bytes[0] >= 0x80 && bytes[0] < 0xc0) || bytes[0] >= 0xf8)
        return 0;
    size_t count = bytes[0] < 0x80 ? 1 : bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    if (count > length)
        return 0;
    uint32_t value = count == 1 ? bytes[0] : bytes[0] & (0x7fU >> count);
    for (size_t i = 1; i < count; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        value = value << 6 | (bytes[i] & 0x3fU);
    }
    if (value < lowest[count] || value > 0x10ffff || (value >= 0xd800 && value <= 0xdfff))
        return 0;
    *code_point = value;
    return count;
}

size_t thock_utf8_encode(uint32_t code_point, char *to)
{
    static const uint32_t lead[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t count = code_point < 0x80 ? 1 : code_point < 0x800 ? 2 : code_point < 0x10000 ? 3 : 4;
    for (size_t i = count - 1; i > 0; i--, code_point >>= 6)
        to[i] = (char)(0x80 | (code_point & 0x3f));
    to[0] = (char)(lead[count] | code_point);
    return count;
}

static void copy_characters(char *to, size_t capacity, const char *from, bool printable_only)
{
    size_t used = 0, left = strlen(from);
    while (left > 0) {
        uint32_t code_point = 0;
        size_t decoded = thock_utf8_decode(from, left, &code_point);
        size_t step = decoded ? decoded : 1;
        bool control = code_point < 0x20 || (code_point >= 0x7f && code_point < 0xa0);
        bool replaced = printable_only && control;
        size_t count = replaced ? 1 : step;
        if (used + count >= capacity)
            break;
        memmove(to + used, replaced ? "?" : from, count);
        used += count;
        from += step;
        left -= step;
    }
    to[used] = '\0';
}

void thock_copy_text(char *to, size_t capacity, const char *from)
{
    copy_characters(to, capacity, from, false);
}

void thock_copy_printable(char *to, size_t capacity, const char *from)
{
    copy_characters(to, capacity, from, true);
}

void thock_print_to(char *to, size_t capacity, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(to, capacity, format, arguments);
    va_end(arguments);
}

void thock_append_to(char *to, size_t capacity, const char *format, ...)
{
    size_t used = strlen(to);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(to + used, capacity - used, format, arguments);
    va_end(arguments);
}

char *thock_duplicate_text(const char *text, size_t length)
{
    char *copy = malloc(length + 1);
    if (copy) {
        memcpy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}

static bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

static bool is_no_break_space(const char *text)
{
    return text[0] == '\xc2' && text[1] == '\xa0';
}

void thock_trim(const char **text, size_t *length)
{
    const char *start = *text, *end = start + *length;
    while (start < end && (is_blank(*start) || (end - start > 1 && is_no_break_space(start))))
        start += is_blank(*start) ? 1 : 2;
    while (start < end && (is_blank(end[-1]) || (end - start > 1 && is_no_break_space(end - 2))))
        end -= is_blank(end[-1]) ? 1 : 2;
    *text = start;
    *length = (size_t)(end - start);
}

static int folded(char byte)
{
    return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
}

static bool starts_ignoring_case(const char *text, const char *start)
{
    for (; *start; text++, start++)
        if (folded(*text) != folded(*start))
            return false;
    return true;
}

bool thock_same_ignoring_case(const char *a, const char *b)
{
    return strlen(a) == strlen(b) && starts_ignoring_case(a, b);
}

bool thock_contains_ignoring_case(const char *text, const char *part)
{
    for (; *text; text++)
        if (starts_ignoring_case(text, part))
            return true;
    return !*part;
}

/* Levenshtein's distance, on the first MAX_NAME_BYTES of each. */
static size_t edits_between(const char *a, const char *b)
{
    size_t a_length = min_size(strlen(a), MAX_NAME_BYTES);
    size_t b_length = min_size(strlen(b), MAX_NAME_BYTES);
    size_t row[MAX_NAME_BYTES + 1];
    for (size_t j = 0; j <= MAX_NAME_BYTES; j++)
        row[j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= b_length; j++) {
            size_t swapped = diagonal + (folded(a[i - 1]) != folded(b[j - 1]));
            diagonal = row[j];
            row[j] = min_size(swapped, min_size(row[j], row[j - 1]) + 1);
        }
    }
    return row[b_length];
}

void thock_offer_name(thock_nearest_name *nearest, const char *candidate)
{
    size_t typed_length = strlen(nearest->typed);
    size_t edits = edits_between(nearest->typed, candidate);
    if (typed_length >= 3 && starts_ignoring_case(candidate, nearest->typed))
        edits = min_size(edits, 1);
    if (edits <= max_size(2, typed_length / 2) && (!nearest->best || edits < nearest->best_edits)) {
        nearest->best = candidate;
        nearest->best_edits = edits;
    }
}
