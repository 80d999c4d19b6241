/* What each format supplies to settings.c, and what they share. */
#ifndef CALIB_GAMES_SETTINGS_FORMATS_H
#define CALIB_GAMES_SETTINGS_FORMATS_H

#include "calib/games/settings/settings.h"

/* ASCII text to put in place of a span. */
typedef struct {
    thock_text_span span;
    char text[512];
} thock_splice;

/* Each lists the entries. On failure, *at is where it stopped. */
thock_status thock_scan_ini(thock_settings *settings, size_t *at);
thock_status thock_scan_json(thock_settings *settings, size_t *at);
thock_status thock_scan_xml(thock_settings *settings, size_t *at);

/* Each places a new entry so that, where the layout allows, no existing line changes. */
thock_splice thock_insert_ini(const thock_settings *settings, const char *section, const char *key,
                              const char *number);
thock_splice thock_insert_json(const thock_settings *settings, const char *section, const char *key,
                               const char *number);
thock_splice thock_insert_xml(const thock_settings *settings, const char *section, const char *key,
                              const char *number);

thock_status thock_add_entry(thock_settings *settings, thock_entry entry);

/* The file's first line end, or "\n". */
const char *thock_line_end(const thock_settings *settings);

/* True if only blanks stand before `at` on its line; *indent is then those blanks. */
bool thock_starts_line(const thock_settings *settings, size_t at, thock_text_span *indent);

/* A span's length as printf's precision, bounded so that a splice has room for it. */
static inline int thock_print_length(thock_text_span span)
{
    enum { LONGEST = 64 };
    return span.end - span.start < LONGEST ? (int)(span.end - span.start) : LONGEST;
}

static inline bool thock_is_blank(char letter)
{
    return letter == ' ' || letter == '\t';
}

static inline bool thock_is_line_end(char letter)
{
    return letter == '\n' || letter == '\r';
}

#endif
