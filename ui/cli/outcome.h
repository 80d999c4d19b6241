/* How a command ends. It returns what one of these returns. */
#ifndef UI_CLI_OUTCOME_H
#define UI_CLI_OUTCOME_H

#include "ui/cli/command.h"
#include "ui/cli/terminal.h"

/* The version of the JSON that commands print. */
enum { CLI_RESULT_FORMAT = 1 };

#define MESSAGE_ROWS(X)       \
    X(code, TEXT, code, NULL) \
    X(message, TEXT, message, NULL)
DECLARE_FIELDS(MESSAGE, MESSAGE_ROWS);
json_t *message_json(const char *code, const char *message);

/* The warnings among them, as a new list of MESSAGE. */
json_t *notices_json(const thock_notices *notices);

#define RUN_FACTS_ROWS(X)                                                                        \
    X(version, TEXT, THOCK_PROGRAM_VERSION, "thock")                                             \
    X(date, TEXT, date, "Made")                                                                  \
    X(args, LIST, ((size_t)call->argument_count, argument_json(call, call->arguments[i])), NULL) \
    X(cores, COUNT, thock_os_core_count(), "Cores")                                              \
    X(load_before, NUMBER, call->load_before, "Load before")                                     \
    X(load_after, NUMBER, thock_os_load(), "Load after")
DECLARE_FIELDS(RUN_FACTS, RUN_FACTS_ROWS);

/* What every command prints. A result's own fields may give the verdict. */
#define OUTCOME_ROWS(X)                                                \
    X(command, TEXT, call->command ? call->command->name : NULL, NULL) \
    X(format, COUNT, CLI_RESULT_FORMAT, NULL)                          \
    X(verdict, TEXT, NULL, NULL, .is_optional = true)                  \
    X(result, PART, json_incref(result), NULL)                         \
    X(error, OBJECT, error, NULL, .is_optional = true)                 \
    X(warnings, OBJECT, notices_json(&call->notices), NULL)            \
    X(run, OBJECT, run_json(call, date), NULL)
DECLARE_FIELDS(OUTCOME, OUTCOME_ROWS);

/* With --json, prints the fields of `result` among those. Without, the command has printed its
 * text, `result` may be NULL, and the warnings follow on stderr. Releases `result`. A command with
 * a gate ends in ui/results/gate.h instead. */
cli_exit cli_finish(cli_call *call, json_t *result);

/* Likewise, for a result that has an exit code of its own. */
cli_exit cli_finish_as(cli_call *call, json_t *result, cli_exit code);

/* Prints the error, its advice and the warnings, and picks the exit code from the status. */
cli_exit cli_fail(cli_call *call, const thock_error *error);

/* Likewise, and the JSON keeps the fields of `result`, which this releases. */
cli_exit cli_fail_beside(cli_call *call, const thock_error *error, json_t *result);
cli_exit cli_fail_usage(cli_call *call, const char *format, ...) THOCK_PRINTF(2, 3);

/* For a command that does not look out for Ctrl-C and SIGTERM itself. From now on a signal leaves
 * it a quarter of a second, so that a short write is finished. Then another thread ends the call
 * with a failure, and exits. */
void cli_end_when_interrupted(const cli_call *call);

#endif
