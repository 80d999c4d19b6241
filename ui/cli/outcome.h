/* How a command ends. It returns what one of these returns. */
#ifndef UI_CLI_OUTCOME_H
#define UI_CLI_OUTCOME_H

#include "ui/cli/command.h"

#include <jansson.h>

/* The version of the JSON that commands print. */
enum { CLI_RESULT_FORMAT = 1 };

/* With --json, prints the fields of `result` with `command`, `format`, `run` and `warnings`.
 * Without, the command has printed its text, `result` may be NULL, and the warnings follow on
 * stderr. Releases `result`. A result with the warning `interrupted` or `faded` has
 * gaps, so it passes no --max-… limit, and fails instead. */
cli_exit cli_finish(cli_call *call, json_t *result);

/* Likewise, for a result beyond a --max-… limit; the text says by how much. */
cli_exit cli_finish_beyond_limit(cli_call *call, json_t *result, const char *format, ...)
    THOCK_PRINTF(3, 4);

/* Prints the error and the warnings, and picks the exit code from the status. */
cli_exit cli_fail(cli_call *call, const thock_error *error);
cli_exit cli_fail_usage(cli_call *call, const char *format, ...) THOCK_PRINTF(2, 3);

#endif
