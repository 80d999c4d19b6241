#include "calib/games/settings/formats.h"

#include "calib/support/array.h"

#include <string.h>

thock_status thock_add_entry(thock_settings *settings, thock_entry entry)
{
    if (settings->entry_count == THOCK_MAX_SETTINGS_ENTRIES)
        return THOCK_TOO_LARGE;
    thock_entry *entries = thock_grow(settings->entries, &settings->entry_capacity,
                                      settings->entry_count + 1, sizeof entry);
    if (!entries)
        return THOCK_NO_MEMORY;
    settings->entries = entries;
    entries[settings->entry_count++] = entry;
    return THOCK_OK;
}

static int folded(char letter, bool ignores_case)
{
    return ignores_case && letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool thock_span_is(const thock_settings *settings, thock_text_span span, const char *text)
{
    bool ignores_case = settings->syntax.ignores_case;
    if (span.end - span.start != strlen(text))
        return false;
    for (size_t at = span.start; at < span.end; at++)
        if (folded(settings->text[at], ignores_case) != folded(*text++, ignores_case))
            return false;
    return true;
}

size_t thock_settings_line(const thock_settings *settings, size_t at)
{
    size_t line = 1;
    for (size_t before = 0; before < at && before < settings->length; before++)
        line += settings->text[before] == '\n' ||
                (settings->text[before] == '\r' && settings->text[before + 1] != '\n');
    return line;
}

const char *thock_line_end(const thock_settings *settings)
{
    const char *end = settings->text + strcspn(settings->text, "\r\n");
    if (end[0] != '\r')
        return "\n";
    return end[1] == '\n' ? "\r\n" : "\r";
}

bool thock_starts_line(const thock_settings *settings, size_t at, thock_text_span *indent)
{
    size_t start = at;
    while (start > 0 && thock_is_blank(settings->text[start - 1]))
        start--;
    if (start > 0 && !thock_is_line_end(settings->text[start - 1]))
        return false;
    *indent = (thock_text_span){start, at};
    return true;
}
