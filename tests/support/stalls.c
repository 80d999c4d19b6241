#include "tests/support/stalls.h"

#include "calib/support/array.h"
#include "tests/support/notices.h"
#include "tests/support/test.h"
#include "ui/cli/outcome.h"

static const char *const CODES[] = {"xrun", "buffer_raised"};

__attribute__((constructor)) static void run_only_the_test_to_retry(void)
{
    cmocka_set_test_filter(getenv("THOCK_ONLY_TEST"));
}

static void tell(const char *code)
{
    print_message("thock reported a stall: %s\n", code);
}

void tell_of_stalls(const thock_notices *notices)
{
    for (size_t i = 0; i < THOCK_COUNT(CODES); i++)
        if (noticed(notices, CODES[i]))
            tell(CODES[i]);
}

void tell_of_stalls_in_json(const json_t *answer)
{
    field_list warnings = field_items(answer, &OUTCOME.warnings, SIZE_MAX);
    for (size_t at = 0; at < warnings.count; at++)
        for (size_t i = 0; i < THOCK_COUNT(CODES); i++)
            if (strcmp(field_text(item_at(warnings, at), &MESSAGE.code, ""), CODES[i]) == 0)
                tell(CODES[i]);
}
