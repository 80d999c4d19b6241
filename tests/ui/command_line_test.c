#include "calib/support/text.h"
#include "tests/support/process.h"
#include "tests/support/test.h"
#include "ui/cli/command.h"

#include <signal.h>
#include <unistd.h>

static void every_command_has_help_with_an_example(void **state)
{
    (void)state;
    const char *overview = RUN_THOCK("--help").out;
    for (const cli_command *const *command = cli_commands(); *command; command++) {
        char example[64];
        thock_print_to(example, sizeof example, "thock %s", (*command)->name);
        process_result help = RUN_THOCK((*command)->name, "--help");
        assert_int_equal(help.exit_code, 0);
        assert_contains(help.out, "Examples");
        assert_contains(strstr(help.out, "Examples"), example);
        assert_contains(overview, (*command)->summary);
    }
    assert_contains(RUN_THOCK("--version").out, "PortAudio");
}

static void a_slip_names_the_nearest_command_or_flag(void **state)
{
    (void)state;
    process_result command = RUN_THOCK("clokcs");
    assert_int_equal(command.exit_code, 2);
    assert_contains(command.err, "thock clocks?");
    assert_string_equal(command.out, "");
    assert_contains(RUN_THOCK("clocks", "--interval", "200").err, "--interval-ms?");
    assert_contains(RUN_THOCK("clocks", "-fps", "60").err, "--fps?");
}

static void a_bad_value_is_wrong_usage_in_json_too(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"--fps", "nan", "5 to 1000"},          {"--fps", "1e99", "5 to 1000"},
        {"--fps", "-1", "5 to 1000"},           {"--clicks", "2.5", "whole"},
        {"--clock", "wall", "physics"},         {"--interval-ms", "1,000", "two ways"},
        {"--fps", "--verbose", "needs a value"}};
    for (size_t row = 0; row < sizeof cases / sizeof *cases; row++) {
        json_t *answer = ASK_THOCK(2, "clocks", cases[row][0], cases[row][1]);
        assert_string_equal(text_at(answer, "error.code"), "usage");
        assert_contains(text_at(answer, "error.message"), cases[row][2]);
        assert_true(json_is_array(json_at(answer, "warnings")));
    }
}

static void advice_names_only_a_flag_that_the_command_takes(void **state)
{
    (void)state;
    assert_contains(RUN_THOCK("measure", "--device", "no such").err, "--device virtual");
    const char *advice = RUN_THOCK("profile", "set", "tv", "--output", "no such").err;
    assert_contains(advice, "`thock devices` lists");
    assert_null(strstr(advice, "--device"));
}

static void typed_text_stays_text(void **state)
{
    (void)state;
    assert_null(strchr(RUN_THOCK("\033[2J").err, '\033'));
    assert_contains(text_at(ASK_THOCK(2, "\"\xff"), "error.message"), "\"\"ÿ\"");
}

static void a_full_disk_or_a_closed_pipe_ends_in_a_message(void **state)
{
    (void)state;
    process_result full = RUN("sh", "-c", "\"$0\" --help >/dev/full", THOCK_PROGRAM);
    assert_int_equal(full.exit_code, 1);
    assert_contains(full.err, "No space");
    process_result closed = RUN("sh", "-c", "{ sleep 0.3; \"$0\" --help; } | true", THOCK_PROGRAM);
    assert_contains(closed.err, "Broken pipe");
}

static void a_library_that_aborts_leaves_a_message(void **state)
{
    (void)state;
    process thock = START_THOCK("clocks", "--device", "virtual", "--clicks", "1000");
    char link[64], target[16] = "";
    thock_print_to(link, sizeof link, "/proc/%d/fd/2", (int)thock.id);
    /* Until the chatter is hidden. */
    while (process_is_running(&thock) && strcmp(target, "/dev/null") != 0) {
        memset(target, 0, sizeof target);
        (void)!readlink(link, target, sizeof target - 1);
    }
    assert_int_equal(kill(thock.id, SIGABRT), 0);
    process_result run = process_wait(&thock, 20);
    assert_int_equal(run.exit_code, 1);
    assert_contains(run.err, "--verbose");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_command_has_help_with_an_example),
        cmocka_unit_test(a_slip_names_the_nearest_command_or_flag),
        cmocka_unit_test(a_bad_value_is_wrong_usage_in_json_too),
        cmocka_unit_test(advice_names_only_a_flag_that_the_command_takes),
        cmocka_unit_test(typed_text_stays_text),
        cmocka_unit_test(a_library_that_aborts_leaves_a_message),
        cmocka_unit_test(a_full_disk_or_a_closed_pipe_ends_in_a_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
