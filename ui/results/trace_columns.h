/* The cells of the tables that a trace is printed in. */
#ifndef UI_RESULTS_TRACE_COLUMNS_H
#define UI_RESULTS_TRACE_COLUMNS_H

#include "calib/support/error.h"

/* Pads a row's label to `columns` characters. After a longer one the row goes on below it. */
void print_row_label(int columns, int indent, const char *format, ...) THOCK_PRINTF(3, 4);

/* Right-aligned in `columns`; a dash for NaN. */
void print_ms_cell(int columns, double value_ms);

#endif
