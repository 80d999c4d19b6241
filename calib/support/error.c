#include "calib/support/error.h"

#include "calib/support/array.h"

#include <stdarg.h>
#include <stdio.h>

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
