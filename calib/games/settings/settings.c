#include "calib/games/settings/formats.h"

#include "calib/support/text.h"

#include <stdlib.h>
#include <string.h>

/* Stands in `text` for a UTF-16 unit outside ASCII: a letter, and part of no game's key. */
static const char NOT_ASCII = '\xc0';

static const struct {
    const char *name;
    thock_status (*scan)(thock_settings *settings, size_t *at);
    thock_splice (*insert)(const thock_settings *settings, const char *section, const char *key,
                           const char *number);
} FORMATS[] = {
    [THOCK_SETTINGS_INI] = {"INI", thock_scan_ini, thock_insert_ini},
    [THOCK_SETTINGS_JSON] = {"JSON", thock_scan_json, thock_insert_json},
    [THOCK_SETTINGS_XML] = {"XML", thock_scan_xml, thock_insert_xml},
};

static size_t unit_bytes(const thock_settings *settings)
{
    return settings->encoding == THOCK_UTF8 ? 1 : 2;
}

/* Which byte of a code unit holds an ASCII letter. */
static size_t letter_byte(const thock_settings *settings)
{
    return settings->encoding == THOCK_UTF16_BIG ? 1 : 0;
}

static size_t raw_offset(const thock_settings *settings, size_t at)
{
    return settings->mark_bytes + at * unit_bytes(settings);
}

static bool narrow(thock_settings *settings)
{
    settings->length = (settings->raw.size - settings->mark_bytes) / unit_bytes(settings);
    settings->text = calloc(settings->length + 1, 1);
    if (!settings->text)
        return false;
    size_t low = letter_byte(settings);
    for (size_t at = 0; at < settings->length; at++) {
        const char *unit = settings->raw.data + raw_offset(settings, at);
        bool wide = unit_bytes(settings) == 2 && (unit[1 - low] || unit[low] & 0x80);
        settings->text[at] = wide ? NOT_ASCII : unit[low];
    }
    return true;
}

static thock_status scan(thock_settings *settings, const char *name, thock_error *error)
{
    size_t at = 0;
    thock_status status =
        narrow(settings) ? FORMATS[settings->syntax.format].scan(settings, &at) : THOCK_NO_MEMORY;
    if (status == THOCK_BAD_FILE)
        return THOCK_FAIL(error, status,
                          "%s is not valid %s (line %zu), so it is damaged or not this game's. "
                          "Mend that line, or name the right file.",
                          name, FORMATS[settings->syntax.format].name,
                          thock_settings_line(settings, at));
    if (status == THOCK_TOO_LARGE)
        return THOCK_FAIL(error, status,
                          "%s has more than %d settings or %d levels of nesting, unlike any "
                          "game's file. Check that it is the right one.",
                          name, THOCK_MAX_SETTINGS_ENTRIES, THOCK_MAX_SETTINGS_DEPTH);
    return status == THOCK_OK ? THOCK_OK : THOCK_OUT_OF_MEMORY(error);
}

/* Takes `raw` over, whatever the outcome. */
static thock_status adopt(thock_bytes raw, thock_settings_syntax syntax, const char *name,
                          thock_settings *settings, thock_error *error)
{
    size_t mark_bytes;
    thock_encoding encoding = thock_detect_encoding(raw.data, raw.size, &mark_bytes);
    *settings = (thock_settings){
        .syntax = syntax, .raw = raw, .encoding = encoding, .mark_bytes = mark_bytes};
    thock_status status = scan(settings, name, error);
    if (status != THOCK_OK)
        thock_settings_free(settings);
    return status;
}

thock_status thock_settings_parse(const char *bytes, size_t size, thock_settings_syntax syntax,
                                  const char *name, thock_settings *settings, thock_error *error)
{
    *settings = (thock_settings){0};
    thock_bytes raw = {thock_duplicate_text(bytes, size), size};
    if (!raw.data)
        return THOCK_OUT_OF_MEMORY(error);
    return adopt(raw, syntax, name, settings, error);
}

thock_status thock_settings_read(const char *path, thock_settings_syntax syntax,
                                 thock_settings *settings, thock_error *error)
{
    *settings = (thock_settings){0};
    thock_bytes raw;
    thock_status status = thock_read_file(path, THOCK_MAX_SETTINGS_BYTES, &raw, error);
    return status == THOCK_OK ? adopt(raw, syntax, path, settings, error) : status;
}

void thock_settings_free(thock_settings *settings)
{
    free(settings->raw.data);
    free(settings->text);
    free(settings->entries);
    *settings = (thock_settings){0};
}

static bool entry_is(const thock_settings *settings, size_t index, const char *section,
                     const char *key)
{
    return thock_span_is(settings, settings->entries[index].key, key) &&
           thock_span_is(settings, settings->entries[index].section, section);
}

const thock_entry *thock_settings_find(const thock_settings *settings, const char *section,
                                       const char *key)
{
    for (size_t index = settings->entry_count; index-- > 0;)
        if (entry_is(settings, index, section, key))
            return &settings->entries[index];
    return NULL;
}

size_t thock_settings_count(const thock_settings *settings, const char *section, const char *key)
{
    size_t count = 0;
    for (size_t index = 0; index < settings->entry_count; index++)
        count += entry_is(settings, index, section, key);
    return count;
}

/* Copies what fits of a span, as UTF-8 and without quotes. True if that was all of it. */
static bool copy_span(const thock_settings *settings, thock_text_span span, char *text,
                      size_t capacity)
{
    text[0] = '\0';
    if (span.end - span.start >= 2 && settings->text[span.start] == '"' &&
        settings->text[span.end - 1] == '"')
        span = (thock_text_span){span.start + 1, span.end - 1};

    thock_bytes decoded;
    if (!thock_decode_as(settings->encoding, settings->raw.data + raw_offset(settings, span.start),
                         (span.end - span.start) * unit_bytes(settings), &decoded))
        return false;
    thock_copy_text(text, capacity, decoded.data);
    free(decoded.data);
    return decoded.size < capacity;
}

bool thock_settings_text(const thock_settings *settings, const char *section, const char *key,
                         char *text, size_t capacity)
{
    const thock_entry *entry = thock_settings_find(settings, section, key);
    if (entry && copy_span(settings, entry->value, text, capacity))
        return true;
    text[0] = '\0';
    return false;
}

/* Within its quotes, so that a write keeps them. */
static thock_text_span number_span(const thock_settings *settings, const thock_entry *entry)
{
    bool commented = entry->comment.end > entry->comment.start;
    thock_text_span span = {entry->value.start,
                            commented ? entry->comment.start : entry->value.end};
    char first = settings->text[span.start];
    bool quoted = span.end - span.start >= 2 && (first == '"' || first == '\'') &&
                  settings->text[span.end - 1] == first;
    return (thock_text_span){span.start + quoted, span.end - quoted};
}

void thock_settings_number_text(const thock_settings *settings, const thock_entry *entry,
                                char *text, size_t capacity)
{
    (void)copy_span(settings, number_span(settings, entry), text, capacity);
}

static thock_bytes spliced(const thock_settings *settings, const thock_splice *splice)
{
    size_t head_bytes = raw_offset(settings, splice->span.start);
    size_t tail_start = raw_offset(settings, splice->span.end);
    size_t tail_bytes = settings->raw.size - tail_start;
    size_t new_bytes = strlen(splice->text) * unit_bytes(settings);
    thock_bytes raw = {.size = head_bytes + new_bytes + tail_bytes};
    raw.data = calloc(raw.size + 1, 1);
    if (!raw.data)
        return raw;
    memcpy(raw.data, settings->raw.data, head_bytes);
    for (size_t at = 0; splice->text[at]; at++)
        raw.data[head_bytes + at * unit_bytes(settings) + letter_byte(settings)] = splice->text[at];
    memcpy(raw.data + head_bytes + new_bytes, settings->raw.data + tail_start, tail_bytes);
    return raw;
}

thock_status thock_settings_set(thock_settings *settings, const char *section, const char *key,
                                const char *number, thock_error *error)
{
    const thock_entry *entry = thock_settings_find(settings, section, key);
    size_t entry_count = settings->entry_count + (entry == NULL);
    thock_splice splice = {0};
    if (entry) {
        splice.span = number_span(settings, entry);
        thock_copy_text(splice.text, sizeof splice.text, number);
    } else {
        splice = FORMATS[settings->syntax.format].insert(settings, section, key, number);
    }
    thock_bytes raw = spliced(settings, &splice);
    if (!raw.data)
        return THOCK_OUT_OF_MEMORY(error);

    /* Reading it back keeps a file that the game would choke on from ever being written. */
    thock_settings changed;
    thock_status status = adopt(raw, settings->syntax, "The changed file", &changed, error);
    if (status != THOCK_OK)
        return status;
    entry = thock_settings_find(&changed, section, key);
    if (changed.entry_count != entry_count || !entry ||
        !thock_span_is(&changed, number_span(&changed, entry), number)) {
        thock_settings_free(&changed);
        return THOCK_FAIL(
            error, THOCK_BAD_FILE,
            "%s cannot be set without changing how the game reads the rest of the file. Start and "
            "close the game, so that it writes the file anew, and try again.",
            key);
    }
    thock_settings_free(settings);
    *settings = changed;
    return THOCK_OK;
}

/* With its line end. */
static thock_text_span line_around(const thock_settings *settings, size_t at)
{
    thock_text_span line = {at, at + strcspn(settings->text + at, "\r\n")};
    while (line.start > 0 && !thock_is_line_end(settings->text[line.start - 1]))
        line.start--;
    line.end += settings->text[line.end] == '\r';
    line.end += settings->text[line.end] == '\n';
    return line;
}

bool thock_settings_remove(thock_settings *settings, const char *section, const char *key)
{
    const thock_entry *entry = thock_settings_find(settings, section, key);
    /* A last member of JSON would leave a comma behind, which not every game forgives. */
    if (!entry ||
        (settings->syntax.format == THOCK_SETTINGS_JSON && settings->text[entry->value.end] != ','))
        return false;
    thock_bytes raw =
        spliced(settings, &(thock_splice){.span = line_around(settings, entry->key.start)});
    thock_settings changed;
    if (!raw.data || adopt(raw, settings->syntax, "", &changed, NULL) != THOCK_OK)
        return false;
    bool alone = changed.entry_count + 1 == settings->entry_count &&
                 !thock_settings_find(&changed, section, key);
    thock_settings_free(alone ? settings : &changed);
    if (alone)
        *settings = changed;
    return alone;
}
