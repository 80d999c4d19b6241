#include "calib/games/settings/formats.h"

#include "calib/support/text.h"

#include <string.h>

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
