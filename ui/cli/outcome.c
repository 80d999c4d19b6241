#include "ui/cli/outcome.h"

#include "calib/os/clock.h"
#include "calib/os/files.h"
#include "calib/os/thread.h"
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

static json_t *coded_message(const char *code, const char *message)
{
    return json_pack("{s:s, s:o}", "code", code, "message", json_text(message));
}

static json_t *describe_run(const cli_call *call)
{
    char date[32];
    thock_os_date(date, sizeof date);
    json_t *run = json_pack("{s:s, s:s}", "version", THOCK_PROGRAM_VERSION, "date", date);
    json_t *arguments = json_array();
    for (int i = 0; i < call->argument_count; i++) {
        char argument[THOCK_MAX_PATH_BYTES];
        copy_anonymous(argument, sizeof argument, call->arguments[i]);
        json_array_append_new(arguments, json_text(argument));
    }
    json_object_set_new(run, "args", arguments);
    json_object_set_new(run, "cores", json_integer(thock_os_core_count()));
    json_object_set_new(run, "load_before", json_number(call->load_before, 2));
    json_object_set_new(run, "load_after", json_number(thock_os_load(), 2));
    return run;
}

static bool print_json(const cli_call *call, json_t *fields)
{
    json_t *object = json_pack("{s:s?, s:i}", "command", call->command ? call->command->name : NULL,
                               "format", CLI_RESULT_FORMAT);
    json_t *list = json_array();
    for (size_t i = 0; i < notices_shown(&call->notices); i++) {
        notice_text warning = notice_shown(&call->notices, i, NOTICE_FOR_TERMINAL);
        json_array_append_new(list, coded_message(warning.code, warning.text));
    }
    bool whole = json_object_update(object, fields) == 0;
    whole &= json_object_set_new(object, "warnings", list) == 0;
    whole &= json_object_set_new(object, "run", describe_run(call)) == 0;
    if (whole) {
        cli_print("%s", ""); /* clears the progress line */
        (void)json_dumpf(object, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(SIGNIFICANT_DIGITS));
        cli_print("\n");
    }
    json_decref(object);
    return whole;
}

cli_exit cli_finish(cli_call *call, json_t *result)
{
    cli_begin_ending();
    cli_exit code = CLI_EXIT_RESULT;
    if (!call->json) {
        for (size_t i = 0; i < notices_shown(&call->notices); i++)
            cli_tell("Warning: %s", notice_shown(&call->notices, i, NOTICE_FOR_TERMINAL).text);
    } else if (!print_json(call, result)) {
        cli_tell("thock: Out of memory while writing the result.");
        code = CLI_EXIT_FAILED;
    }
    json_decref(result);
    return code;
}

cli_exit cli_fail_beside(cli_call *call, const thock_error *error, json_t *result)
{
    if (error->status == THOCK_NO_DEVICE)
        THOCK_NOTIFY(&call->notices, NOTICE_DEVICE_HELP);
    char message[sizeof error->message + sizeof(notice_text)];
    thock_print_to(message, sizeof message, "%s%s", error->message,
                   notices_advice(&call->notices).text);
    json_object_set_new(result, "error", coded_message(thock_status_code(error->status), message));
    (void)cli_finish(call, result);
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
