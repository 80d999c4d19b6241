#include "calib/support/error.h"

#include "calib/support/array.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *thock_status_code(thock_status status)
{
    static const char *const codes[] = {
        [THOCK_OK] = "ok",
        [THOCK_BAD_ARGUMENT] = "usage",
        [THOCK_NO_MEMORY] = "no_memory",
        [THOCK_FULL] = "full",
        [THOCK_NOT_FOUND] = "not_found",
        [THOCK_IO_ERROR] = "io_error",
        [THOCK_BAD_FILE] = "bad_file",
        [THOCK_TOO_LARGE] = "too_large",
        [THOCK_NEWER_VERSION] = "newer_version",
        [THOCK_NO_DEVICE] = "no_device",
        [THOCK_DEVICE_BUSY] = "device_busy",
        [THOCK_DEVICE_LOST] = "device_lost",
        [THOCK_NO_DISPLAY] = "no_display",
        [THOCK_NO_SIGNAL] = "no_signal",
        [THOCK_AMBIGUOUS] = "ambiguous",
        [THOCK_NO_RHYTHM] = "no_rhythm",
        [THOCK_NOT_READY] = "not_ready",
        [THOCK_NOT_MEASURED] = "not_measured",
        [THOCK_OUT_OF_RANGE] = "out_of_range",
        [THOCK_SIMULATED] = "simulated",
        [THOCK_CANCELLED] = "cancelled",
    };
    return (size_t)status < THOCK_COUNT(codes) ? codes[status] : "unknown";
}

void thock_set_error(thock_error *error, thock_status status, const char *format, ...)
{
    if (!error)
        return;
    /* A copy, so that a new message may quote the old one. */
    thock_error filled = {.status = status};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(filled.message, sizeof filled.message, format, arguments);
    va_end(arguments);
    *error = filled;
}

void thock_warn(thock_warnings *warnings, const char *code, const char *format, ...)
{
    if (!warnings || warnings->count == THOCK_MAX_WARNINGS)
        return;
    thock_warning warning = {.code = code};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);

    for (size_t i = 0; i < warnings->count; i++)
        if (strcmp(warnings->items[i].message, warning.message) == 0)
            return;
    warnings->items[warnings->count++] = warning;
}

void thock_add_warnings(thock_warnings *warnings, const thock_warnings *more)
{
    for (size_t i = 0; i < more->count; i++)
        thock_warn(warnings, more->items[i].code, "%s", more->items[i].message);
}

bool thock_has_warning(const thock_warnings *warnings, const char *code)
{
    for (size_t i = 0; i < warnings->count; i++)
        if (strcmp(warnings->items[i].code, code) == 0)
            return true;
    return false;
}
