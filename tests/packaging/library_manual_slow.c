/* Follows "A first program" in docs/library.md word for word, in an empty folder and a new home. */
#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

static const char READER[] =
    "mkdir home empty; export HOME=$PWD/home; ln -s \"$0\" home/thock\n"
    "blocks() {\n"
    "    sed -n '/^## A first program/,/^## Ship/p' \"$0/docs/library.md\" |\n"
    "        sed -n \"/^$1\\$/,/^$2\\$/{/^$2/!p}\"\n"
    "}\n"
    "blocks '```c' '```' > empty/game.c\n"
    "blocks '```cmake' '```' > empty/CMakeLists.txt\n"
    "blocks '```sh' '```' > commands\n"
    "cd empty; bash -e ../commands | grep click.started; ls metronome-build";

static void the_manuals_commands_build_and_run_a_game(void **state)
{
    (void)state;
    process_result result =
        RUN("env", "-C", scratch_path(""), "bash", "-euo", "pipefail", "-c", READER, SOURCE_FOLDER);
    require(result.exit_code == 0, "exit %d:\n%s%s", result.exit_code, result.out, result.err);
    assert_contains(result.out,
                    "The click started on frame 1000.\nThe click started on frame 1000.\n");
    assert_contains(result.out, "\nmetronome\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_manuals_commands_build_and_run_a_game)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
