#include "tests/support/notices.h"

#include <string.h>

bool noticed(const thock_notices *notices, const char *code)
{
    for (notice_id id = 0; id < NOTICE_COUNT; id++)
        if (thock_has_notice(notices, id) && strcmp(notice_kind_of(id)->code, code) == 0)
            return true;
    return false;
}

const char *notice_said(const thock_notices *notices, size_t index)
{
    static notice_text said;
    said = notice_shown(notices, index, NOTICE_FOR_TERMINAL);
    return index < notices_shown(notices) ? said.text : "";
}
