#include "calib/support/text.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

static const char *steady_with_two_slips(void)
{
    char text[1024] = "\xef\xbb\xbf"
                      "beat_ms;tap_ms\r\n";
    for (int beat = 0; beat < 30; beat++)
        thock_append_to(text, sizeof text, "%d;%d,0\r\n", 600 * beat,
                        600 * beat + (beat == 7 || beat == 20 ? 240 : 40));
    return scratch_write_text("slips.csv", text);
}

static void it_gives_the_offset_and_says_what_was_left_out(void **state)
{
    (void)state;
    json_t *answer = ASK_THOCK(0, "taps", steady_with_two_slips());
    assert_near(number_at(answer, "offset_ms"), 40, 0);
    assert_near(number_at(answer, "ci95_ms.0"), 38.5, 0.5);
    assert_near(number_at(answer, "ci95_ms.1"), 41.5, 0.5);
    assert_near(number_at(answer, "used"), 28, 0);
    assert_near(number_at(answer, "rejected"), 2, 0);
    assert_near(number_at(answer, "asynchronies.7.ms"), 240, 0);
    assert_true(json_is_false(json_at(answer, "asynchronies.7.used")));
    assert_contains(text_at(answer, "verdict"), "2 more left out");
    assert_contains(RUN_THOCK("taps", steady_with_two_slips()).out, "40 ms late");
}

static void no_taps_give_no_offset(void **state)
{
    (void)state;
    json_t *answer = ASK_THOCK(3, "taps", scratch_write_text("none.csv", "asynchrony_ms\n"));
    assert_string_equal(text_at(answer, "error.code"), "no_rhythm");
    assert_contains(text_at(answer, "error.message"),
                    "none.csv has the right columns, but no taps");
    assert_null(json_at(answer, "offset_ms"));
}

static void a_folder_or_an_endless_file_ends_in_a_message(void **state)
{
    (void)state;
    assert_contains(text_at(ASK_THOCK(1, "taps", scratch_path("")), "error.message"), "folder");
    assert_string_equal(text_at(ASK_THOCK(1, "taps", "/dev/zero"), "error.code"), "too_large");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_gives_the_offset_and_says_what_was_left_out),
        cmocka_unit_test(no_taps_give_no_offset),
        cmocka_unit_test(a_folder_or_an_endless_file_ends_in_a_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
