/* Failures and warnings, put into words where their cause is known. */
#ifndef CALIB_SUPPORT_ERROR_H
#define CALIB_SUPPORT_ERROR_H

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

enum { THOCK_MAX_WARNINGS = 16 };

typedef struct {
    const char *code; /* static text */
    char message[512];
} thock_warning;

typedef struct {
    thock_warning items[THOCK_MAX_WARNINGS];
    size_t count;
} thock_warnings;

/* Adds a warning, unless the same one is there already. `warnings` may be NULL. */
void thock_warn(thock_warnings *warnings, const char *code, const char *format, ...)
    THOCK_PRINTF(3, 4);
void thock_add_warnings(thock_warnings *warnings, const thock_warnings *more);
bool thock_has_warning(const thock_warnings *warnings, const char *code);

#endif
