#include "calib/games/settings/formats.h"

#include "calib/support/text.h"

#include <string.h>

typedef enum { LINE_IGNORED, LINE_SECTION, LINE_ENTRY, LINE_STRAY } line_kind;

/* Zero stands before the first line. */
typedef struct {
    line_kind kind;
    thock_text_span content; /* without the blanks around it */
    thock_text_span section;
    size_t start, next; /* where this line and the next begin */
    bool ended;         /* by a line end */
    bool continued;     /* on the next line */
} ini_line;

static thock_text_span trimmed(const char *text, thock_text_span span)
{
    while (span.start < span.end && thock_is_blank(text[span.start]))
        span.start++;
    while (span.end > span.start && thock_is_blank(text[span.end - 1]))
        span.end--;
    return span;
}

/* The first place of any of `letters`, or the span's end. */
static size_t first_of(const char *text, thock_text_span span, const char *letters)
{
    while (span.start < span.end && !(text[span.start] && strchr(letters, text[span.start])))
        span.start++;
    return span.start;
}

static line_kind kind_of(const char *text, thock_text_span content)
{
    const char *first = text + content.start;
    if (content.start == content.end || *first == ';' || *first == '#' ||
        strncmp(first, "//", 2) == 0)
        return LINE_IGNORED;
    if (*first == '[' && first_of(text, content, "]") < content.end)
        return LINE_SECTION;
    return first_of(text, content, "=") < content.end ? LINE_ENTRY : LINE_STRAY;
}

static bool next_line(const thock_settings *settings, ini_line *line)
{
    const char *text = settings->text;
    if (line->next == settings->length)
        return false;
    line->start = line->next;
    size_t end = first_of(text, (thock_text_span){line->start, settings->length}, "\r\n");
    line->ended = end < settings->length;
    line->next = end + (strncmp(text + end, "\r\n", 2) == 0 ? 2 : line->ended);
    line->content = trimmed(text, (thock_text_span){line->start, end});
    line->kind = line->continued ? LINE_IGNORED : kind_of(text, line->content);
    line->continued = settings->syntax.joins_lines && end > line->start && text[end - 1] == '\\';
    if (line->kind == LINE_SECTION)
        line->section = trimmed(
            text, (thock_text_span){line->content.start + 1, first_of(text, line->content, "]")});
    return true;
}

static thock_entry entry_of(const char *text, const ini_line *line)
{
    size_t equals = first_of(text, line->content, "=");
    thock_text_span value = trimmed(text, (thock_text_span){equals + 1, line->content.end});
    thock_text_span number =
        trimmed(text, (thock_text_span){value.start, first_of(text, value, ";#/")});
    return (thock_entry){.section = line->section,
                         .key = trimmed(text, (thock_text_span){line->content.start, equals}),
                         .value = value,
                         .comment = {number.end, value.end}};
}

thock_status thock_scan_ini(thock_settings *settings, size_t *at)
{
    thock_status status = THOCK_OK;
    for (ini_line line = {0}; status == THOCK_OK && next_line(settings, &line);) {
        *at = line.start;
        if (line.kind == LINE_ENTRY)
            status = thock_add_entry(settings, entry_of(settings->text, &line));
        else if (line.kind == LINE_STRAY && !settings->stray_line)
            settings->stray_line = thock_settings_line(settings, line.start);
    }
    return status;
}

/* After the section's last line that has a line end, so that no line has to gain one. */
static bool find_place_in(const thock_settings *settings, const char *section, size_t *place)
{
    bool found = !*section;
    *place = 0;
    for (ini_line line = {0}; next_line(settings, &line);) {
        if (line.kind != LINE_IGNORED && line.ended && !line.continued &&
            thock_span_is(settings, line.section, section)) {
            *place = line.next;
            found = true;
        }
    }
    return found;
}

thock_splice thock_insert_ini(const thock_settings *settings, const char *section, const char *key,
                              const char *number)
{
    const char *line_end = thock_line_end(settings);
    thock_splice splice = {0};
    size_t place;
    if (!find_place_in(settings, section, &place)) {
        place = settings->length;
        bool ended = place == 0 || thock_is_line_end(settings->text[place - 1]);
        thock_print_to(splice.text, sizeof splice.text, "%s[%s]%s", ended ? "" : line_end, section,
                       line_end);
    }
    splice.span = (thock_text_span){place, place};
    thock_append_to(splice.text, sizeof splice.text, "%s%s%s%s", key,
                    settings->syntax.pads_equals ? " = " : "=", number, line_end);
    return splice;
}
