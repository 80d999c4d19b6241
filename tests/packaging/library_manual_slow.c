/* Holds docs/library.md to what builds. */
#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

/* In an empty folder and a new home. */
static const char READER[] =
    "mkdir home empty; export HOME=$PWD/home; ln -s \"$0\" home/thock\n"
    "sed -n '/^```sh$/,/^```$/{/^```/!p}' \"$0/docs/library.md\" > commands\n"
    "cd empty; bash -e ../commands >&2; ldd rhythm-build/rhythm";

static void the_manuals_commands_build_the_example(void **state)
{
    (void)state;
    process_result result =
        RUN("env", "-C", scratch_path(""), "bash", "-euo", "pipefail", "-c", READER, SOURCE_FOLDER);
    require(result.exit_code == 0, "exit %d:\n%s%s", result.exit_code, result.out, result.err);
    assert_contains(result.out, "/home/.local/lib/libthock.so");
}

static const char *without_blanks(const char *files)
{
    return RUN("env", "-C", SOURCE_FOLDER, "sh", "-c", "cat $0 | tr -d ' \\n'", files).out;
}

static void all_of_its_c_is_the_examples(void **state)
{
    (void)state;
    const char *example = without_blanks("examples/rhythm/*.c");
    char *manual = strdup(without_blanks("docs/library.md"));
    size_t blocks = 0;
    for (char *block = manual; (block = strstr(block, "```c")); blocks++) {
        block += strlen("```c");
        char *end = strstr(block, "```");
        *end = '\0';
        require(strstr(example, block), "the example has no such code: %s", block);
        block = end + strlen("```");
    }
    free(manual);
    assert_true(blocks >= 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(all_of_its_c_is_the_examples),
                                       cmocka_unit_test(the_manuals_commands_build_the_example)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
