/* Reading back what a command printed with --json. */
#ifndef UI_REPORT_SAVED_RESULT_H
#define UI_REPORT_SAVED_RESULT_H

#include "calib/support/error.h"

#include <jansson.h>

enum { SAVED_RESULT_MAX_BYTES = 64 << 20, SAVED_RESULT_MAX_VALUES = 5000000 };

/* `name` is for messages. The caller releases *result. */
thock_status parse_saved_result(const char *text, size_t size, const char *name, json_t **result,
                                thock_error *error);

/* Likewise from a file, in any encoding that a shell or an editor gives it. */
thock_status read_saved_result(const char *path, json_t **result, thock_error *error);

#endif
