#include "ui/results/trace_columns.h"

#include "calib/support/number.h"
#include "ui/cli/terminal.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MAX_LABEL_BYTES = 1024, MS_DECIMALS = 2 };

void print_row_label(int columns, int indent, const char *format, ...)
{
    char label[MAX_LABEL_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(label, sizeof label, format, arguments);
    va_end(arguments);

    int used = indent;
    for (const char *byte = label; *byte; byte++)
        used += (*byte & 0xc0) != 0x80; /* not the rest of a UTF-8 character */
    cli_print("%*s%s%s%*s", indent, "", label, used > columns ? "\n" : "",
              used > columns ? columns : columns - used, "");
}

void print_ms_cell(int columns, double value_ms)
{
    /* A long time gives up its decimals to keep its column. */
    int decimals = MS_DECIMALS;
    while (decimals > 0 && strlen(thock_format_number(value_ms, decimals).text) >= (size_t)columns)
        decimals--;
    cli_print(" %*s", columns - 1,
              isnan(value_ms) ? "-" : thock_format_number(value_ms, decimals).text);
}
