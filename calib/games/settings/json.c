/* Jansson cannot say where in a file a value stands, and is stricter than the games: they take
 * comments, a trailing comma, bare keys, and names in any encoding. */
#include "calib/games/settings/formats.h"

#include "calib/support/text.h"

#include <string.h>

typedef struct {
    thock_settings *settings;
    size_t at;
} json_reader;

static char peek(const json_reader *reader)
{
    return reader->settings->text[reader->at]; /* zero at the end */
}

static bool take(json_reader *reader, char letter)
{
    bool found = peek(reader) == letter;
    reader->at += found;
    return found;
}

static void skip_space(json_reader *reader)
{
    for (;;) {
        const char *text = reader->settings->text + reader->at;
        const char *comment_end = strncmp(text, "/*", 2) == 0 ? strstr(text + 2, "*/") : NULL;
        if (thock_is_blank(*text) || thock_is_line_end(*text))
            reader->at++;
        else if (strncmp(text, "//", 2) == 0)
            reader->at += strcspn(text, "\r\n");
        else if (comment_end)
            reader->at += (size_t)(comment_end - text) + 2;
        else
            return;
    }
}

/* A string, a number or a bare word. */
static bool skip_scalar(json_reader *reader)
{
    if (!take(reader, '"')) {
        size_t length = strcspn(reader->settings->text + reader->at, " \t\r\n\"{}[]:,/");
        reader->at += length;
        return length > 0;
    }
    while (peek(reader) && peek(reader) != '"' && !thock_is_line_end(peek(reader))) {
        (void)take(reader, '\\');
        reader->at += peek(reader) != '\0';
    }
    return take(reader, '"');
}

static thock_status read_value(json_reader *reader, int depth);

static thock_status read_member(json_reader *reader, int depth)
{
    size_t start = reader->at, quotes = peek(reader) == '"';
    if (!skip_scalar(reader))
        return THOCK_BAD_FILE;
    thock_entry entry = {.key = {start + quotes, reader->at - quotes}};
    skip_space(reader);
    if (!take(reader, ':'))
        return THOCK_BAD_FILE;
    skip_space(reader);
    entry.value.start = reader->at;
    thock_status status = read_value(reader, depth);
    entry.value.end = reader->at;
    return status == THOCK_OK && depth == 1 ? thock_add_entry(reader->settings, entry) : status;
}

static thock_status read_value(json_reader *reader, int depth)
{
    bool is_object = take(reader, '{');
    if (!is_object && !take(reader, '['))
        return skip_scalar(reader) ? THOCK_OK : THOCK_BAD_FILE;
    if (depth == THOCK_MAX_SETTINGS_DEPTH)
        return THOCK_TOO_LARGE;

    char closer = is_object ? '}' : ']';
    for (skip_space(reader); !take(reader, closer); skip_space(reader)) {
        thock_status status =
            is_object ? read_member(reader, depth + 1) : read_value(reader, depth + 1);
        if (status != THOCK_OK)
            return status;
        skip_space(reader);
        if (!take(reader, ',') && peek(reader) != closer)
            return THOCK_BAD_FILE;
    }
    return THOCK_OK;
}

thock_status thock_scan_json(thock_settings *settings, size_t *at)
{
    json_reader reader = {settings, 0};
    skip_space(&reader);
    settings->root = (thock_text_span){reader.at, reader.at + 1};
    thock_status status = peek(&reader) == '{' ? read_value(&reader, 0) : THOCK_BAD_FILE;
    if (status == THOCK_OK)
        skip_space(&reader);
    *at = reader.at;
    return status == THOCK_OK && reader.at < settings->length ? THOCK_BAD_FILE : status;
}

/* As the first member, since a last one would need a comma on the line before it. */
thock_splice thock_insert_json(const thock_settings *settings, const char *section, const char *key,
                               const char *number)
{
    (void)section;
    size_t place = settings->root.end;
    if (settings->entry_count > 0) {
        place = settings->entries[0].key.start;
        place -= settings->text[place - 1] == '"';
    }
    thock_splice splice = {.span = {place, place}};
    thock_print_to(splice.text, sizeof splice.text, "\"%s\": %s%s", key, number,
                   settings->entry_count > 0 ? "," : "");
    thock_text_span indent;
    if (thock_starts_line(settings, place, &indent))
        thock_append_to(splice.text, sizeof splice.text, "%s%.*s", thock_line_end(settings),
                        thock_print_length(indent), settings->text + indent.start);
    return splice;
}
