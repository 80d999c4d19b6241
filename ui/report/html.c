#include "ui/report/html.h"

#include "calib/support/array.h"
#include "calib/support/number.h"
#include "calib/support/text.h"
#include "ui/cli/anonymous.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

static void add_bytes(html *page, const char *bytes, size_t count)
{
    if (page->out_of_memory || count == 0)
        return;
    char *grown = thock_grow(page->text, &page->capacity, page->size + count + 1, 1);
    if (!grown) {
        page->out_of_memory = true;
        return;
    }
    page->text = grown;
    memcpy(page->text + page->size, bytes, count);
    page->size += count;
    page->text[page->size] = '\0';
}

void html_add_markup(html *page, const char *markup)
{
    add_bytes(page, markup, strlen(markup));
}

void html_add_piece(html *page, const html *piece)
{
    add_bytes(page, piece->text, piece->size);
    page->out_of_memory |= piece->out_of_memory;
}

/* Controls, and the marks that would reverse the text after a name. */
static bool is_unprintable(uint32_t code_point)
{
    return code_point < 0x20 || (code_point >= 0x7f && code_point < 0xa0) ||
           (code_point >= 0x202a && code_point <= 0x202e) ||
           (code_point >= 0x2066 && code_point <= 0x2069) || code_point == 0xfffe ||
           code_point == 0xffff;
}

/* NULL for a character that stands for itself. */
static const char *escape_for(uint32_t code_point)
{
    switch (code_point) {
    case '&':
        return "&amp;";
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '"':
        return "&quot;";
    case '\'':
        return "&#39;";
    case '\n':
    case '\t':
        return " ";
    default:
        return is_unprintable(code_point) ? "&#xfffd;" : NULL;
    }
}

static void add_text(html *page, const char *given)
{
    char text[2 * HTML_MAX_TEXT_BYTES];
    copy_anonymous(text, sizeof text, given);
    size_t at = 0;
    while (text[at] && at < HTML_MAX_TEXT_BYTES) {
        uint32_t code_point = 0;
        /* The closing zero ends any broken character, so four bytes are never read past it. */
        size_t count = thock_utf8_decode(text + at, 4, &code_point);
        const char *escape = escape_for(code_point);
        add_bytes(page, escape ? escape : text + at, escape ? strlen(escape) : count);
        at += count ? count : 1;
    }
    if (text[at])
        html_add_markup(page, "…");
}

/* `spec` follows a %. Returns where it ends. */
static const char *add_value(html *page, const char *spec, va_list *values)
{
    if (*spec == 's') {
        const char *text = va_arg(*values, const char *);
        add_text(page, text ? text : "");
        return spec + 1;
    }
    if (*spec == 'z') {
        html_add_markup(page, thock_format_number((double)va_arg(*values, size_t), 0).text);
        return spec + 2;
    }
    if (*spec == '.') {
        int decimals = spec[1] == '*' ? va_arg(*values, int) : spec[1] - '0';
        double number = va_arg(*values, double);
        html_add_markup(page, isfinite(number) ? thock_format_number(number, decimals).text : "–");
        return spec + 3;
    }
    add_bytes(page, "%", 1);
    return spec + 1;
}

void html_write(html *page, const char *markup, ...)
{
    va_list values;
    va_start(values, markup);
    while (*markup) {
        size_t plain = strcspn(markup, "%");
        add_bytes(page, markup, plain);
        markup += plain;
        if (*markup)
            markup = add_value(page, markup + 1, &values);
    }
    va_end(values);
}
