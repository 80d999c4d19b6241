/* The offset of the taps in a file. */
#ifndef MEASURE_TAPS_TAP_FILE_H
#define MEASURE_TAPS_TAP_FILE_H

#include "measure/taps/table.h"

#include <thock/taps.h>

typedef struct {
    tap_table table;
    bool *used; /* one for each tap */
    thock_tap_result taps;
} tap_file_result;

/* The caller frees the result, also after a failure. */
thock_status analyze_tap_file(const char *path, tap_file_result *result, thock_notices *notices,
                              thock_error *error);
void free_tap_file_result(tap_file_result *result);

#endif
