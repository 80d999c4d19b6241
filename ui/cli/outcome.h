/* How a command ends. It returns what one of these returns. */
#ifndef UI_CLI_OUTCOME_H
#define UI_CLI_OUTCOME_H

#include "ui/cli/command.h"

#include <jansson.h>

/* The version of the JSON that commands print. */
enum { CLI_RESULT_FORMAT = 1 };

/* With --json, prints the fields of `result` with `command`, `format`, `run` and `warnings`.
 * Without, the command has printed its text, `result` may be NULL, and the warnings follow on
 * stderr. Releases `result`. A command with a gate ends in ui/results/gate.h instead. */
cli_exit cli_finish(cli_call *call, json_t *result);

/* Prints the error, its advice and the warnings, and picks the exit code from the status. */
cli_exit cli_fail(cli_call *call, const thock_error *error);

/* Likewise, and the JSON keeps the fields of `result`, which this releases. */
cli_exit cli_fail_beside(cli_call *call, const thock_error *error, json_t *result);

cli_exit cli_fail_usage(cli_call *call, const char *format, ...) THOCK_PRINTF(2, 3);

#endif
