/* Finds and adds the entries of an XML settings file, and checks that its tags are whole and in
 * order. It expands no entity and opens no other file. The tests hold it to Expat. */
#include "calib/games/settings/formats.h"
#include "calib/support/text.h"

#include <string.h>

static const char SPACE[] = " \t\r\n";

typedef struct {
    thock_settings *settings;
    const char *text;
    size_t at;
    thock_text_span open_tags[THOCK_MAX_SETTINGS_DEPTH];
    size_t depth;
} xml_scanner;

static bool take(xml_scanner *scanner, const char *text)
{
    bool found = strncmp(scanner->text + scanner->at, text, strlen(text)) == 0;
    scanner->at += found ? strlen(text) : 0;
    return found;
}

static bool take_space(xml_scanner *scanner)
{
    size_t length = strspn(scanner->text + scanner->at, SPACE);
    scanner->at += length;
    return length > 0;
}

static bool take_through(xml_scanner *scanner, const char *end)
{
    const char *found = strstr(scanner->text + scanner->at, end);
    if (found)
        scanner->at = (size_t)(found - scanner->text) + strlen(end);
    return found != NULL;
}

static bool take_name(xml_scanner *scanner, thock_text_span *name)
{
    name->start = scanner->at;
    scanner->at += strcspn(scanner->text + scanner->at, " \t\r\n<>/=\"'&;![]");
    name->end = scanner->at;
    return name->end > name->start;
}

/* Text as far as the next of `stops`, which holds '&'. Each & must begin a reference, as &amp; */
static bool take_text(xml_scanner *scanner, const char *stops)
{
    for (;;) {
        scanner->at += strcspn(scanner->text + scanner->at, stops);
        if (!take(scanner, "&"))
            return true;
        thock_text_span reference;
        if (!take_name(scanner, &reference) || !take(scanner, ";"))
            return false;
    }
}

static bool take_attribute(xml_scanner *scanner, thock_entry *entry)
{
    thock_text_span name;
    if (!take_name(scanner, &name))
        return false;
    take_space(scanner);
    if (!take(scanner, "="))
        return false;
    take_space(scanner);
    bool double_quoted = take(scanner, "\"");
    if (!double_quoted && !take(scanner, "'"))
        return false;
    thock_text_span value = {.start = scanner->at};
    if (!take_text(scanner, double_quoted ? "&<\"" : "&<'"))
        return false;
    value.end = scanner->at;

    thock_text_span *field = thock_span_is(scanner->settings, name, "name")    ? &entry->key
                             : thock_span_is(scanner->settings, name, "type")  ? &entry->type
                             : thock_span_is(scanner->settings, name, "value") ? &entry->value
                                                                               : NULL;
    bool repeated = field && field->start > 0;
    if (field)
        *field = value;
    return !repeated && take(scanner, double_quoted ? "\"" : "'");
}

static bool has_root(const xml_scanner *scanner)
{
    return scanner->settings->root.end > 0;
}

static void close_element(xml_scanner *scanner, size_t end_tag_start)
{
    if (--scanner->depth == 0)
        scanner->settings->tail = (thock_text_span){end_tag_start, scanner->at};
}

static thock_status take_start_tag(xml_scanner *scanner)
{
    thock_settings *settings = scanner->settings;
    thock_text_span name;
    if ((scanner->depth == 0 && has_root(scanner)) || !take_name(scanner, &name))
        return THOCK_BAD_FILE;
    if (scanner->depth == THOCK_MAX_SETTINGS_DEPTH)
        return THOCK_TOO_LARGE;
    if (scanner->depth == 0)
        settings->root = name;
    scanner->open_tags[scanner->depth++] = name;
    bool is_entry = scanner->depth == 2 && thock_span_is(settings, name, "entry");

    thock_entry entry = {.section = settings->root};
    while (take_space(scanner) && !strchr("/>", scanner->text[scanner->at]))
        if (!take_attribute(scanner, &entry))
            return THOCK_BAD_FILE;
    if (take(scanner, "/>"))
        close_element(scanner, scanner->at);
    else if (!take(scanner, ">"))
        return THOCK_BAD_FILE;
    return is_entry ? thock_add_entry(settings, entry) : THOCK_OK;
}

static bool take_end_tag(xml_scanner *scanner)
{
    size_t start = scanner->at - strlen("</");
    thock_text_span name;
    if (scanner->depth == 0 || !take_name(scanner, &name))
        return false;
    thock_text_span opened = scanner->open_tags[scanner->depth - 1];
    size_t length = name.end - name.start;
    if (opened.end - opened.start != length ||
        memcmp(scanner->text + opened.start, scanner->text + name.start, length) != 0)
        return false;
    take_space(scanner);
    if (!take(scanner, ">"))
        return false;
    close_element(scanner, start);
    return true;
}

/* One with declarations, in [], is refused: they could make entries that stand nowhere in the
 * file, and no game has any. */
static bool take_doctype(xml_scanner *scanner)
{
    for (;;) {
        scanner->at += strcspn(scanner->text + scanner->at, "\"'[>");
        const char *quote = take(scanner, "\"") ? "\"" : take(scanner, "'") ? "'" : NULL;
        if (!quote)
            return !has_root(scanner) && take(scanner, ">");
        if (!take_through(scanner, quote))
            return false;
    }
}

static thock_status take_next(xml_scanner *scanner)
{
    bool whole;
    if (take(scanner, "<!--"))
        whole = take_through(scanner, "--") && take(scanner, ">");
    else if (take(scanner, "<![CDATA["))
        whole = scanner->depth > 0 && take_through(scanner, "]]>");
    else if (take(scanner, "<!DOCTYPE"))
        whole = take_doctype(scanner);
    else if (take(scanner, "<?"))
        whole = take_through(scanner, "?>");
    else if (take(scanner, "</"))
        whole = take_end_tag(scanner);
    else if (take(scanner, "<"))
        return take_start_tag(scanner);
    else
        whole = scanner->depth > 0 ? take_text(scanner, "&<") : take_space(scanner);
    return whole ? THOCK_OK : THOCK_BAD_FILE;
}

thock_status thock_scan_xml(thock_settings *settings, size_t *at)
{
    xml_scanner scanner = {.settings = settings, .text = settings->text};
    thock_status status = THOCK_OK;
    while (status == THOCK_OK && scanner.text[scanner.at])
        status = take_next(&scanner);
    *at = scanner.at;
    bool complete = scanner.at == settings->length && scanner.depth == 0 && has_root(&scanner);
    return status == THOCK_OK && !complete ? THOCK_BAD_FILE : status;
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
