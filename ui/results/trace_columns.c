#include "ui/results/trace_columns.h"

#include "calib/support/array.h"
#include "calib/support/number.h"
#include "calib/support/text.h"
#include "calib/support/units.h"
#include "ui/cli/terminal.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MAX_LABEL_BYTES = 1024, MS_DECIMALS = 2 };

/* Accents take no column of their own, and East Asian scripts and emoji take two. */
static int columns_of(const char *text)
{
    static const struct {
        uint32_t first, last;
        int columns;
    } ranges[] = {{0x300, 0x36f, 0},   {0x1100, 0x115f, 2}, {0x2e80, 0xa4cf, 2},
                  {0xac00, 0xd7a3, 2}, {0xff01, 0xff60, 2}, {0x1f300, 0x1faff, 2}};
    int columns = 0;
    for (size_t left = strlen(text); left > 0; columns++) {
        uint32_t code_point = 0;
        size_t bytes = max_size(thock_utf8_decode(text, left, &code_point), 1);
        for (size_t i = 0; i < THOCK_COUNT(ranges); i++) {
            if (code_point >= ranges[i].first && code_point <= ranges[i].last)
                columns += ranges[i].columns - 1;
        }
        text += bytes;
        left -= bytes;
    }
    return columns;
}

void print_row_label(int columns, int indent, const char *format, ...)
{
    char label[MAX_LABEL_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(label, sizeof label, format, arguments);
    va_end(arguments);

    int used = indent + columns_of(label);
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
