#include "ui/cli/outcome.h"

#include "calib/os/clock.h"
#include "calib/os/files.h"
#include "calib/os/thread.h"
#include "calib/support/array.h"
#include "calib/support/text.h"
#include "ui/cli/anonymous.h"
#include "ui/cli/interrupt.h"
#include "ui/cli/terminal.h"
#include "ui/fields/fields.h"
#include "ui/notices/notices.h"

#include <stdarg.h>
#include <string.h>

enum { SIGNIFICANT_DIGITS = 15 };

static cli_exit exit_for(thock_status status)
{
    switch (status) {
    case THOCK_BAD_ARGUMENT:
        return CLI_EXIT_USAGE;
    case THOCK_NO_SIGNAL:
    case THOCK_AMBIGUOUS:
    case THOCK_NO_RHYTHM:
    case THOCK_NOT_READY:
    case THOCK_NOT_MEASURED:
    case THOCK_OUT_OF_RANGE:
    case THOCK_SIMULATED:
    case THOCK_CANCELLED:
        return CLI_EXIT_NO_ANSWER;
    default:
        return CLI_EXIT_FAILED;
    }
}

DEFINE_PRIVATE_FIELDS(MESSAGE, MESSAGE_ROWS, message_json(const char *code, const char *message))

static json_t *warning_json(const cli_call *call, size_t index)
{
    notice_text warning = notice_shown(&call->notices, index, NOTICE_FOR_TERMINAL);
    return message_json(warning.code, warning.text);
}

static json_t *argument_json(const cli_call *call, const char *argument)
{
    static const char *const names[] = {"device", "output", "input", "profile", "from"};
    char anonymous[THOCK_MAX_PATH_BYTES];
    copy_anonymous(anonymous, sizeof anonymous, argument);
    for (size_t i = 0; i < THOCK_COUNT(names); i++)
        hide_owner(anonymous, sizeof anonymous, cli_text(call, names[i], ""));
    return json_text(anonymous);
}

DEFINE_PRIVATE_FIELDS(RUN_FACTS, RUN_FACTS_ROWS, run_json(const cli_call *call, const char *date))
DEFINE_PRIVATE_FIELDS(OUTCOME, OUTCOME_ROWS,
                      outcome_json(const cli_call *call, json_t *result, json_t *error,
                                   const char *date))

/* Takes `result` and `error`. False when memory runs out. */
static bool print_outcome(cli_call *call, json_t *result, json_t *error)
{
    cli_begin_ending();
    char date[32];
    thock_os_date(date, sizeof date);
    json_t *outcome = outcome_json(call, result, error, date);
    bool is_whole = !call->json || (result && field_value(outcome, &OUTCOME.run));
    if (!call->json) {
        for (size_t i = 0; i < notices_shown(&call->notices); i++)
            cli_tell("Warning: %s", notice_shown(&call->notices, i, NOTICE_FOR_TERMINAL).text);
    } else if (is_whole) {
        cli_print("%s", ""); /* clears the progress line */
        (void)json_dumpf(outcome, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(SIGNIFICANT_DIGITS));
        cli_print("\n");
    } else {
        cli_tell("thock: Out of memory while writing the result.");
    }
    json_decref(outcome);
    json_decref(result);
    return is_whole;
}

cli_exit cli_finish(cli_call *call, json_t *result)
{
    return print_outcome(call, result, NULL) ? CLI_EXIT_RESULT : CLI_EXIT_FAILED;
}

cli_exit cli_fail_beside(cli_call *call, const thock_error *error, json_t *result)
{
    if (error->status == THOCK_NO_DEVICE)
        THOCK_NOTIFY(&call->notices, NOTICE_DEVICE_HELP);
    char message[sizeof error->message + sizeof(notice_text)];
    thock_print_to(message, sizeof message, "%s%s", error->message,
                   notices_advice(&call->notices).text);
    (void)print_outcome(call, result, message_json(thock_status_code(error->status), message));
    if (!call->json)
        cli_tell("thock: %s", message);
    return exit_for(error->status);
}

cli_exit cli_fail(cli_call *call, const thock_error *error)
{
    return cli_fail_beside(call, error, json_object());
}

cli_exit cli_fail_usage(cli_call *call, const char *format, ...)
{
    thock_error error = {.status = THOCK_BAD_ARGUMENT};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    return cli_fail(call, &error);
}
