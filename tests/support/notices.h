/* A list of notices, as a user of the terminal meets it. */
#ifndef TESTS_SUPPORT_NOTICES_H
#define TESTS_SUPPORT_NOTICES_H

#include "ui/notices/notices.h"

/* Whether one of them has this code in JSON. */
bool noticed(const thock_notices *notices, const char *code);

/* The words of a warning; "" past the last. The next call overwrites them. */
const char *notice_said(const thock_notices *notices, size_t index);

#endif
