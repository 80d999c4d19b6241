#include "calib/export/settings/formats.h"

#include "calib/support/text.h"

#include <expat.h>
#include <string.h>

static const char SPACE[] = " \t\r\n";

typedef struct {
    thock_settings *settings;
    XML_Parser parser;
    int depth;
    thock_status status;
} xml_reader;

static void stop(xml_reader *reader, thock_status status)
{
    reader->status = status;
    (void)XML_StopParser(reader->parser, XML_FALSE);
}

static thock_text_span current_tag(const xml_reader *reader)
{
    size_t start = (size_t)XML_GetCurrentByteIndex(reader->parser);
    return (thock_text_span){start, start + (size_t)XML_GetCurrentByteCount(reader->parser)};
}

/* Expat has checked the tag, but tells only where it is as a whole. `at` follows its name. */
static thock_entry entry_of(const thock_settings *settings, size_t at)
{
    const char *text = settings->text;
    thock_entry entry = {.section = settings->root};
    for (at += strspn(text + at, SPACE); !strchr("/>", text[at]); at += strspn(text + at, SPACE)) {
        thock_text_span name = {at, at + strcspn(text + at, " \t\r\n=")};
        size_t quote = at + strcspn(text + at, "\"'");
        thock_text_span value = {quote + 1, quote + 1};
        value.end += strcspn(text + value.start, text[quote] == '"' ? "\"" : "'");
        if (thock_span_is(settings, name, "name"))
            entry.key = value;
        else if (thock_span_is(settings, name, "type"))
            entry.type = value;
        else if (thock_span_is(settings, name, "value"))
            entry.value = value;
        at = value.end + 1;
    }
    return entry;
}

static void XMLCALL on_start(void *user, const XML_Char *name, const XML_Char **attributes)
{
    (void)attributes;
    xml_reader *reader = user;
    thock_settings *settings = reader->settings;
    size_t start = current_tag(reader).start + 1;
    thock_text_span tag_name = {start, start + strcspn(settings->text + start, " \t\r\n/>")};
    thock_status status = ++reader->depth > THOCK_MAX_SETTINGS_DEPTH ? THOCK_TOO_LARGE : THOCK_OK;
    if (reader->depth == 1)
        settings->root = tag_name;
    else if (reader->depth == 2 && strcmp(name, "entry") == 0)
        status = thock_add_entry(settings, entry_of(settings, tag_name.end));
    if (status != THOCK_OK)
        stop(reader, status);
}

static void XMLCALL on_end(void *user, const XML_Char *name)
{
    (void)name;
    xml_reader *reader = user;
    if (--reader->depth == 0)
        reader->settings->tail = current_tag(reader);
}

/* Entities would make entries that stand nowhere in the file. No game declares any. */
static void XMLCALL on_doctype(void *user, const XML_Char *name, const XML_Char *system_id,
                               const XML_Char *public_id, int has_declarations)
{
    (void)name;
    (void)system_id;
    (void)public_id;
    if (has_declarations)
        stop(user, THOCK_BAD_FILE);
}

thock_status thock_scan_xml(thock_settings *settings, size_t *at)
{
    /* Expat would take a zero byte, or a second byte order mark, as a change of encoding. */
    *at = strlen(settings->text);
    if (*at < settings->length || settings->text[strspn(settings->text, SPACE)] != '<')
        return THOCK_BAD_FILE;

    /* In Latin-1 each byte is a letter, so that Expat's places are ours. */
    xml_reader reader = {settings, XML_ParserCreate("ISO-8859-1"), 0, THOCK_OK};
    if (!reader.parser)
        return THOCK_NO_MEMORY;
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, on_start, on_end);
    XML_SetStartDoctypeDeclHandler(reader.parser, on_doctype);
    bool parsed =
        XML_Parse(reader.parser, settings->text, (int)settings->length, XML_TRUE) == XML_STATUS_OK;
    *at = (size_t)XML_GetCurrentByteIndex(reader.parser);
    XML_ParserFree(reader.parser);
    return reader.status == THOCK_OK && !parsed ? THOCK_BAD_FILE : reader.status;
}

static void append_indent(const thock_settings *settings, thock_splice *splice)
{
    size_t tag = settings->entry_count > 0 ? settings->entries[0].key.start : 0;
    while (tag > 0 && settings->text[tag] != '<')
        tag--;
    thock_text_span indent;
    if (tag > 0 && thock_starts_line(settings, tag, &indent))
        thock_append_to(splice->text, sizeof splice->text, "%.*s", thock_print_length(indent),
                        settings->text + indent.start);
    else
        thock_append_to(splice->text, sizeof splice->text, "  ");
}

thock_splice thock_insert_xml(const thock_settings *settings, const char *section, const char *key,
                              const char *number)
{
    const char *line_end = thock_line_end(settings);
    thock_text_span tail = settings->tail, line = {tail.start, tail.start};
    bool self_closed = tail.start == tail.end;
    bool own_line = self_closed || thock_starts_line(settings, tail.start, &line);
    thock_splice splice = {.span = {line.start, line.start}};
    if (self_closed) {
        splice.span = (thock_text_span){tail.end - strlen("/>"), tail.end};
        thock_append_to(splice.text, sizeof splice.text, ">%s", line_end);
    }
    if (own_line)
        append_indent(settings, &splice);
    thock_append_to(splice.text, sizeof splice.text,
                    "<entry name=\"%s\" type=\"float\" value=\"%s\"/>%s", key, number,
                    own_line ? line_end : "");
    if (self_closed)
        thock_append_to(splice.text, sizeof splice.text, "</%s>", section);
    return splice;
}
