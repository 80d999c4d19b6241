/* The program that is run is this one, which prints its arguments when it is given any. */
#include "calib/os/files.h"
#include "measure/os/process.h"
#include "tests/support/test.h"

#include <errno.h>

enum { ECHO_EXIT_CODE = 7, TEXT_BYTES = 256 };
static const char *own_path;

typedef struct {
    int failure, exit_code;
    char output[TEXT_BYTES], errors[TEXT_BYTES];
} run_result;

static run_result run(const char *const *arguments)
{
    run_result result = {0};
    FILE *errors = thock_os_nameless_file();
    require(errors, "no temporary file");
    thock_program program;
    result.failure = thock_os_start_program(arguments, NULL, errors, &program);
    if (!result.failure) {
        result.output[fread(result.output, 1, TEXT_BYTES - 1, program.output)] = '\0';
        result.failure = thock_os_end_program(&program, false, &result.exit_code);
    }
    (void)thock_os_read_at(errors, 0, result.errors, TEXT_BYTES - 1);
    assert_int_equal(fclose(errors), 0);
    return result;
}

static void arguments_arrive_as_they_are(void **state)
{
    (void)state;
    const char *const arguments[] = {
        own_path, "a b", "", "C:\\my take\\", "\\\"q\" \\\\x", "*", "&|>", "%PATH% $(x)", NULL};
    run_result result = run(arguments);
    assert_int_equal(result.failure, 0);
    assert_int_equal(result.exit_code, ECHO_EXIT_CODE);
    assert_string_equal(result.output,
                        "[a b][][C:\\my take\\][\\\"q\" \\\\x][*][&|>][%PATH% $(x)]");
    assert_string_equal(result.errors, "done");
}

static void an_absent_program_is_told_apart(void **state)
{
    (void)state;
    assert_int_equal(run((const char *const[]){"no-such-program", NULL}).failure, ENOENT);
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        (void)printf("[%s]", argv[i]);
    if (argc > 1)
        return fputs("done", stderr) < 0 ? 1 : ECHO_EXIT_CODE;

    own_path = argv[0];
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arguments_arrive_as_they_are),
        cmocka_unit_test(an_absent_program_is_told_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
