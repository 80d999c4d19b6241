/* A settings file whose values can be read and changed while every other byte stays.
 * These files can hold login tokens, so an error gives a line's number and never its text. */
#ifndef CALIB_GAMES_SETTINGS_SETTINGS_H
#define CALIB_GAMES_SETTINGS_SETTINGS_H

#include "calib/file/encoding.h"

enum {
    THOCK_MAX_SETTINGS_BYTES = 4 << 20,
    THOCK_MAX_SETTINGS_ENTRIES = 50000,
    THOCK_MAX_SETTINGS_DEPTH = 64
};

typedef enum { THOCK_SETTINGS_INI, THOCK_SETTINGS_JSON, THOCK_SETTINGS_XML } thock_settings_format;

/* How a game reads its file. */
typedef struct {
    thock_settings_format format;
    bool ignores_case;
    bool joins_lines; /* INI: a backslash at a line's end continues it */
    bool pads_equals; /* INI: a new line is "Key = value", not "Key=value" */
} thock_settings_syntax;

/* Places in thock_settings.text. */
typedef struct {
    size_t start, end;
} thock_text_span;

/* An INI line; a member of the outermost JSON object; or an <entry name= type= value=> under the
 * XML root, whose name is its section. */
typedef struct {
    thock_text_span section, key, value;
    thock_text_span type;    /* XML */
    thock_text_span comment; /* INI: the end of `value`, if that may be a comment */
} thock_entry;

typedef struct {
    thock_settings_syntax syntax;
    thock_bytes raw;
    thock_encoding encoding;
    size_t mark_bytes;
    char *text; /* one char for each code unit of `raw` after its byte order mark */
    size_t length;
    thock_entry *entries;
    size_t entry_count, entry_capacity;
    size_t stray_line;    /* INI: the first line that is no entry, section or comment; or 0 */
    thock_text_span root; /* JSON: the opening brace. XML: the name of the root */
    thock_text_span tail; /* XML: the end tag of the root; empty for <root/> */
} thock_settings;

/* `name` is for messages. On success the caller frees `settings`; on failure it is zeroed. */
thock_status thock_settings_parse(const char *bytes, size_t size, thock_settings_syntax syntax,
                                  const char *name, thock_settings *settings, thock_error *error);
thock_status thock_settings_read(const char *path, thock_settings_syntax syntax,
                                 thock_settings *settings, thock_error *error);
void thock_settings_free(thock_settings *settings);

/* The last entry with this key, or NULL. `section` is "" for none. */
const thock_entry *thock_settings_find(const thock_settings *settings, const char *section,
                                       const char *key);
size_t thock_settings_count(const thock_settings *settings, const char *section, const char *key);

/* The value as UTF-8, without quotes. False, and "", if the key is absent or does not fit. */
bool thock_settings_text(const thock_settings *settings, const char *section, const char *key,
                         char *text, size_t capacity);

/* The same for a number, which leaves out a comment after it; cut short if it does not fit. */
void thock_settings_number_text(const thock_settings *settings, const thock_entry *entry,
                                char *text, size_t capacity);

/* Gives the key's last entry this number, or adds one. Pointers to entries are void after it. */
thock_status thock_settings_set(thock_settings *settings, const char *section, const char *key,
                                const char *number, thock_error *error);

/* Takes out the line of the key's only entry. False, and no change, if that line holds more. */
bool thock_settings_remove(thock_settings *settings, const char *section, const char *key);

bool thock_span_is(const thock_settings *settings, thock_text_span span, const char *text);

/* The line, from 1, that holds this place. */
size_t thock_settings_line(const thock_settings *settings, size_t at);

#endif
