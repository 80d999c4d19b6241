/* No page tells a player to type a flag or a command. */
#include "calib/support/array.h"
#include "tests/support/test.h"
#include "tests/support/window.h"
#include "ui/screen/window_words.h"

static void only_the_advice_for_a_terminal_goes(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"It is 1.5 ms. With --runs 5 it may be less. Go on.", "It is 1.5 ms. Go on."},
        {"Close other programs, or try a larger --buffer-ms.", "Close other programs."},
        {"It slipped; --seconds shows more, or less. Go on.", "It slipped. Go on."},
        {"Nothing was heard. `thock devices` lists them.", "Nothing was heard."},
        {"\"Mr. X --loud\" is busy, or has gone.", "\"Mr. X --loud\" is busy, or has gone."},
        {"Use --device alone.", "Use --device alone."},
        {"", ""},
    };
    for (size_t row = 0; row < THOCK_COUNT(CASES); row++)
        assert_string_equal(without_commands(CASES[row][0]).text, CASES[row][1]);
}

static void a_failure_is_shown_without_its_flag(void **state)
{
    app *ui = *state;
    thock_error error;
    thock_set_error(&error, THOCK_NO_DEVICE, "Choose another device, or run again with --verbose.");
    app_fail(ui, &error, &home_page);
    window_settle(ui);
    assert_shows(ui, "Choose another device.");
    assert_false(window_shows(ui, "--verbose"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_advice_for_a_terminal_goes),
        WINDOW_TEST(a_failure_is_shown_without_its_flag),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
