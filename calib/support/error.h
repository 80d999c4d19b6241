/* Failures, put into words where their cause is known. They name no flag or command. */
#ifndef CALIB_SUPPORT_ERROR_H
#define CALIB_SUPPORT_ERROR_H

#include "calib/notice/notice.h"

#include <stdbool.h>
#include <stddef.h>
#include <thock/status.h>

#if defined(_MSC_VER)
#define THOCK_PRINTF(text, first)
#elif defined(__MINGW32__) && !defined(__clang__)
#define THOCK_PRINTF(text, first) __attribute__((format(gnu_printf, text, first)))
#else
#define THOCK_PRINTF(text, first) __attribute__((format(printf, text, first)))
#endif

/* `error` may be NULL. */
void thock_set_error(thock_error *error, thock_status status, const char *format, ...)
    THOCK_PRINTF(3, 4);

/* Fills `error` and yields `status`: return THOCK_FAIL(error, THOCK_BAD_FILE, "...");
 * A macro, so that static analysis sees the value. */
#define THOCK_FAIL(error, status, ...) (thock_set_error(error, status, __VA_ARGS__), (status))
#define THOCK_OUT_OF_MEMORY(error) \
    THOCK_FAIL(error, THOCK_NO_MEMORY, "Out of memory. Close other programs and try again.")

#endif
