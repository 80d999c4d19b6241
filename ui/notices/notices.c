#include "ui/notices/notices.h"

#include "calib/support/number.h"
#include "calib/support/text.h"

#include <string.h>

#define ADD(said, ...) thock_append_to((said)->text, sizeof(said)->text, __VA_ARGS__)

/* `slot` is what follows an opening brace. */
static void add_fact(notice_text *said, const char *slot, const notice_facts *facts)
{
    if (slot[0] >= 'A') {
        const char *text = facts->text[slot[0] - 'A'];
        ADD(said, "%s", text ? text : "");
        return;
    }
    double number = facts->number[slot[0] - '0'];
    if (slot[1] == '|' || slot[1] == '?') {
        bool is_first = slot[1] == '|' ? number == 1 : number > 0;
        const char *choice = is_first ? slot + 2 : slot + 2 + strcspn(slot + 2, "|") + 1;
        ADD(said, "%.*s", (int)strcspn(choice, "|}"), choice);
    } else if (slot[1] == '~') {
        ADD(said, "%s", thock_short_number(number).text);
    } else {
        ADD(said, "%s", thock_format_number(number, slot[1] == '.' ? slot[2] - '0' : 0).text);
    }
}

static void add_sentences(notice_text *said, const char *words, const notice_facts *facts)
{
    if (!words)
        return;
    if (said->text[0])
        ADD(said, " ");
    for (const char *slot; (slot = strchr(words, '{')); words = slot + strcspn(slot, "}") + 1) {
        ADD(said, "%.*s", (int)(slot - words), words);
        add_fact(said, slot + 1, facts);
    }
    ADD(said, "%s", words);
}

notice_text notice_words(notice_id id, notice_facts facts, notice_reader reader)
{
    const notice_kind *kind = notice_kind_of(id);
    notice_text said = {kind->code, ""};
    bool in_window = reader == NOTICE_FOR_WINDOW;
    add_sentences(&said, in_window && kind->window ? kind->window : kind->words, &facts);
    add_sentences(&said, in_window ? NULL : kind->terminal, &facts);
    return said;
}

size_t notices_shown(const thock_notices *notices)
{
    size_t count = notices->unlisted > 0;
    for (size_t i = 0; i < notices->count; i++)
        count += !notice_kind_of(notices->items[i].id)->is_advice;
    return count;
}

notice_text notice_shown(const thock_notices *notices, size_t index, notice_reader reader)
{
    for (size_t i = 0; i < notices->count; i++)
        if (!notice_kind_of(notices->items[i].id)->is_advice && index-- == 0)
            return notice_words(notices->items[i].id, thock_notice_facts(notices, i), reader);
    return notice_words(NOTICE_MORE_NOTICES, (notice_facts){.number = {(double)notices->unlisted}},
                        reader);
}

notice_text notices_advice(const thock_notices *notices)
{
    notice_text said = {"advice", ""};
    for (size_t i = 0; i < notices->count; i++) {
        notice_id id = notices->items[i].id;
        if (notice_kind_of(id)->is_advice)
            ADD(&said, " %s",
                notice_words(id, thock_notice_facts(notices, i), NOTICE_FOR_TERMINAL).text);
    }
    return said;
}

bool notices_void_gate(const thock_notices *notices)
{
    for (size_t id = 0; id < NOTICE_COUNT; id++)
        if (notices->raised[id] && notice_kind_of((notice_id)id)->voids_gate)
            return true;
    return false;
}
