/* A table of taps: the column asynchrony_ms, or the columns beat_ms and tap_ms. */
#ifndef MEASURE_TAPS_TABLE_H
#define MEASURE_TAPS_TABLE_H

#include "calib/support/error.h"

#include <thock/taps.h>

typedef struct {
    double *asynchronies_ms; /* the caller frees it */
    size_t count;
    size_t missed; /* rows with a beat and no tap, a tap and no beat, or "NA" */
} tap_table;

/* `text` is UTF-8 with a zero byte after it, and `path` names it in messages.
 * Warns `ignored_lines`. */
thock_status tap_table_parse(const char *text, size_t size, const char *path, tap_table *table,
                             thock_notices *notices, thock_error *error);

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
