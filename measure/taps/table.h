/* A table of taps: the column asynchrony_ms, or the columns beat_ms and tap_ms. */
#ifndef MEASURE_TAPS_TABLE_H
#define MEASURE_TAPS_TABLE_H

#include "calib/support/error.h"

enum {
    TAP_TABLE_MAX_BYTES = 16 << 20,
    TAP_TABLE_MAX_TAPS = 1000000,
    TAP_TABLE_MAX_TITLE_LINES = 200
};

typedef struct {
    double *asynchronies_ms; /* the caller frees it */
    size_t count;
    size_t missed; /* rows with a beat and no tap, a tap and no beat, or "NA" */
} tap_table;

/* `text` is UTF-8, and `path` names it in messages. Warns `ignored_lines`. */
thock_status tap_table_parse(const char *text, size_t size, const char *path, tap_table *table,
                             thock_notices *notices, thock_error *error);

#endif
