#include "tests/support/notices.h"
#include "tests/support/test.h"

/* Every brace opens a fact that exists, and closes. */
static void check_slots(notice_id id, const char *words)
{
    for (const char *slot = words; slot && (slot = strchr(slot, '{')); slot++) {
        size_t length = strcspn(slot + 1, "{}");
        bool is_text = slot[1] >= 'A' && slot[1] < 'A' + NOTICE_TEXTS && length == 1;
        bool is_choice = (slot[2] == '|' || slot[2] == '?') && strcspn(slot + 3, "|") < length - 2;
        bool is_number = length == 1 || (length == 2 && slot[2] == '~') ||
                         (length == 3 && slot[2] == '.' && strchr("123456", slot[3]));
        bool is_known = slot[1] >= '0' && slot[1] < '0' + NOTICE_NUMBERS;
        require(slot[1 + length] == '}' && (is_text || (is_known && (is_choice || is_number))),
                "notice %d: %s", id, slot);
    }
}

static void every_notice_has_words_and_the_window_meets_no_flag(void **state)
{
    (void)state;
    for (notice_id id = 0; id < NOTICE_COUNT; id++) {
        const notice_kind *kind = notice_kind_of(id);
        require(kind->code && (kind->words || (kind->is_advice && kind->terminal)),
                "notice %d (%s) has no words", id, kind->code);
        check_slots(id, kind->words);
        check_slots(id, kind->terminal);
        check_slots(id, kind->window);
        notice_text said = notice_words(id, (notice_facts){.number = {0}}, NOTICE_FOR_WINDOW);
        require(!strstr(said.text, " --") && !strstr(said.text, "`thock"), "%s", said.text);
    }
}

static void facts_go_into_the_words_and_a_name_stays_text(void **state)
{
    (void)state;
    thock_notices notices = {0};
    THOCK_NOTIFY_WITH(&notices, NOTICE_BEYOND_LIMIT, .number = {2.5}, .text = {"{0} %s", "max-ms"});
    THOCK_NOTIFY_WITH(&notices, NOTICE_MORE_NOTICES, .number = {1});
    assert_string_equal(notice_said(&notices, 0), "{0} %s. --max-ms allows 2.5.");
    assert_contains(notice_said(&notices, 1), "1 more warning is not");
}

static void a_notice_is_kept_once_and_none_is_dropped_unseen(void **state)
{
    (void)state;
    thock_notices notices = {0}, copy = {0};
    for (int i = 0; i < 2 * NOTICES_LISTED; i++)
        THOCK_NOTIFY_WITH(&notices, NOTICE_BEYOND_LIMIT, .number = {i % NOTICES_LISTED});
    assert_true(notices.count == NOTICES_LISTED && !notices_void_gate(&notices));

    THOCK_NOTIFY(&notices, NOTICE_INTERRUPTED);
    thock_add_notices(&copy, &notices);
    assert_true(notices_void_gate(&copy));
    assert_int_equal(notices_shown(&copy), NOTICES_LISTED + 1);
    assert_string_equal(notice_shown(&copy, NOTICES_LISTED, NOTICE_FOR_WINDOW).code,
                        "more_warnings");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_notice_has_words_and_the_window_meets_no_flag),
        cmocka_unit_test(facts_go_into_the_words_and_a_name_stays_text),
        cmocka_unit_test(a_notice_is_kept_once_and_none_is_dropped_unseen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
