#include "calib/notice/notice.h"

#include <math.h>
#include <string.h>

notice_facts thock_notice_facts(const thock_notices *notices, size_t index)
{
    notice_facts facts;
    memcpy(facts.number, notices->items[index].number, sizeof facts.number);
    for (size_t i = 0; i < NOTICE_TEXTS; i++)
        facts.text[i] = notices->texts + notices->items[index].text_at[i];
    return facts;
}

static bool same_facts(notice_facts one, notice_facts other)
{
    for (size_t i = 0; i < NOTICE_NUMBERS; i++)
        if (one.number[i] != other.number[i] && !(isnan(one.number[i]) && isnan(other.number[i])))
            return false;
    for (size_t i = 0; i < NOTICE_TEXTS; i++)
        if (strcmp(one.text[i], other.text[i]) != 0)
            return false;
    return true;
}

void thock_notify_of(thock_notices *notices, notice_id id, notice_facts facts)
{
    if (!notices)
        return;
    size_t text_bytes = 0;
    for (size_t i = 0; i < NOTICE_TEXTS; i++) {
        facts.text[i] = facts.text[i] ? facts.text[i] : "";
        text_bytes += strlen(facts.text[i]) + 1;
    }
    for (size_t i = 0; i < notices->count; i++)
        if (notices->items[i].id == id && same_facts(thock_notice_facts(notices, i), facts))
            return;

    notices->raised[id] = true;
    if (notices->count == NOTICES_LISTED || text_bytes > NOTICES_TEXT_BYTES - notices->text_bytes) {
        notices->unlisted++;
        return;
    }
    size_t index = notices->count++;
    notices->items[index].id = id;
    memcpy(notices->items[index].number, facts.number, sizeof facts.number);
    for (size_t i = 0; i < NOTICE_TEXTS; i++) {
        size_t size = strlen(facts.text[i]) + 1;
        notices->items[index].text_at[i] = (uint16_t)notices->text_bytes;
        memcpy(notices->texts + notices->text_bytes, facts.text[i], size);
        notices->text_bytes += size;
    }
}

void thock_add_notices(thock_notices *notices, const thock_notices *more)
{
    if (!notices)
        return;
    for (size_t i = 0; i < more->count; i++)
        thock_notify_of(notices, more->items[i].id, thock_notice_facts(more, i));
    for (size_t id = 0; id < NOTICE_COUNT; id++)
        notices->raised[id] |= more->raised[id];
    notices->unlisted += more->unlisted;
}

bool thock_has_notice(const thock_notices *notices, notice_id id)
{
    return notices->raised[id];
}
