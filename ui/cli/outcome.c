#include "ui/cli/outcome.h"

#include "calib/os/clock.h"
#include "calib/os/files.h"
#include "calib/os/thread.h"
#include "calib/support/array.h"
#include "measure/os/console.h"
#include "ui/cli/anonymous.h"
#include "ui/notices/notices.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { SIGNIFICANT_DIGITS = 15 };
static const double POLL_MS = 25, GRACE_MS = 250, PRINTING_MS = 100;

/* The command, or the thread that watches for Ctrl-C: only the first to end prints an outcome. */
typedef enum { BY_NOBODY, BY_COMMAND, BY_WATCHER } ending;

static _Atomic ending ended;
static _Thread_local bool is_watcher;

/* Returns who came first. */
static ending claim_ending(ending by)
{
    ending found = BY_NOBODY;
    return atomic_compare_exchange_strong(&ended, &found, by) ? by : found;
}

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

DEFINE_FIELDS(MESSAGE, MESSAGE_ROWS, message_json(const char *code, const char *message))

json_t *notices_json(const thock_notices *notices)
{
    json_t *list = json_array();
    for (size_t i = 0; i < notices_shown(notices); i++) {
        notice_text warning = notice_shown(notices, i, NOTICE_FOR_TERMINAL);
        (void)json_array_append_new(list, message_json(warning.code, warning.text));
    }
    return list;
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

/* `error` may be NULL. False when memory runs out. */
static bool print_json(const cli_call *call, json_t *result, const thock_error *error,
                       const char *message)
{
    char date[32];
    thock_os_date(date, sizeof date);
    json_t *outcome = outcome_json(
        call, result, error ? message_json(thock_status_code(error->status), message) : NULL, date);
    bool is_whole = result && field_value(outcome, &OUTCOME.run);
    if (is_whole) {
        cli_clear_progress();
        (void)json_dumpf(outcome, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(SIGNIFICANT_DIGITS));
        (void)putchar('\n');
    } else {
        cli_tell("thock: Out of memory while writing the result.");
    }
    json_decref(outcome);
    return is_whole;
}

/* Takes `result`. `error` may be NULL. */
static bool print_outcome(const cli_call *call, json_t *result, const thock_error *error)
{
    while (!is_watcher && claim_ending(BY_COMMAND) == BY_WATCHER)
        thock_os_sleep_ms(POLL_MS); /* until the watcher exits */
    prose message =
        prose_of("%s%s", error ? error->message : "", notices_advice(&call->notices).text);
    bool is_printed = !call->json || print_json(call, result, error, message.text);
    for (size_t i = 0; !call->json && i < notices_shown(&call->notices); i++)
        cli_tell("Warning: %s", notice_shown(&call->notices, i, NOTICE_FOR_TERMINAL).text);
    if (!call->json && error)
        cli_tell("thock: %s", message.text);
    json_decref(result);
    return is_printed;
}

cli_exit cli_finish_as(cli_call *call, json_t *result, cli_exit code)
{
    return print_outcome(call, result, NULL) ? code : CLI_EXIT_FAILED;
}

cli_exit cli_finish(cli_call *call, json_t *result)
{
    return cli_finish_as(call, result, CLI_EXIT_RESULT);
}

static bool takes_a_device(const cli_call *call)
{
    const cli_option *option;
    for (size_t i = 0; call->command && (option = cli_option_at(call->command, i)); i++)
        if (strcmp(option->name, "device") == 0)
            return true;
    return false;
}

cli_exit cli_fail_beside(cli_call *call, const thock_error *error, json_t *result)
{
    if (error->status == THOCK_NO_DEVICE)
        THOCK_NOTIFY_WITH(&call->notices, NOTICE_DEVICE_HELP, .number = {takes_a_device(call)});
    (void)print_outcome(call, result, error);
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

static void watch_for_interruption(void *call)
{
    is_watcher = true;
    while (!thock_os_interrupted())
        thock_os_sleep_ms(POLL_MS);
    thock_os_sleep_ms(GRACE_MS);
    if (claim_ending(BY_WATCHER) == BY_COMMAND) {
        thock_os_sleep_ms(PRINTING_MS);
        _Exit(CLI_EXIT_NO_ANSWER);
    }
    cli_exit code =
        cli_fail(call, &(thock_error){THOCK_CANCELLED, "Stopped before there was a result."});
    (void)fflush(stdout);
    _Exit((int)code);
}

void cli_end_when_interrupted(const cli_call *call)
{
    static cli_call as_parsed; /* the command goes on changing its own */
    as_parsed = *call;
    thock_thread *thread = thock_os_start_thread(watch_for_interruption, &as_parsed);
    if (thread)
        thock_os_detach_thread(thread);
}
