/* Numbers as text, the same in every locale. */
#ifndef CALIB_SUPPORT_NUMBER_H
#define CALIB_SUPPORT_NUMBER_H

#include <stdbool.h>
#include <stddef.h>

/* Reads the whole of `text` as one finite decimal number. Takes a point or a comma as the
 * decimal mark, a typographic minus, and blanks around it. */
bool thock_parse_number(const char *text, size_t length, double *value);

typedef struct {
    char text[48];
} thock_number_text;

/* With a point, and never "-0". */
thock_number_text thock_format_number(double value, int decimals);

/* With the decimals that it needs, up to three. */
thock_number_text thock_short_number(double value);

#endif
