#include "calib/support/number.h"

#include "calib/support/text.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NUMBER_BYTES = 64 };
static const char TYPOGRAPHIC_MINUS[] = "\xe2\x88\x92";

bool thock_parse_number(const char *text, size_t length, double *value)
{
    thock_trim(&text, &length);
    char digits[MAX_NUMBER_BYTES + 1];
    size_t count = 0, at = 0, minus_bytes = sizeof TYPOGRAPHIC_MINUS - 1;
    if (length == 0 || length > MAX_NUMBER_BYTES)
        return false;
    if (length > minus_bytes && memcmp(text, TYPOGRAPHIC_MINUS, minus_bytes) == 0) {
        digits[count++] = '-';
        at = minus_bytes;
    }
    for (; at < length; at++) {
        if (text[at] == '.' || text[at] == ',')
            digits[count++] = *localeconv()->decimal_point; /* the one that strtod expects */
        else if (text[at] && strchr("0123456789+-eE", text[at]))
            digits[count++] = text[at];
        else
            return false;
    }
    digits[count] = '\0';

    char *end;
    double parsed = strtod(digits, &end);
    if (*end || !isfinite(parsed))
        return false;
    *value = parsed;
    return true;
}

thock_number_text thock_format_number(double value, int decimals)
{
    thock_number_text number;
    if (fabs(value) * pow(10, decimals) <= 0.5)
        value = 0;
    (void)snprintf(number.text, sizeof number.text, "%.*f", decimals, value);
    char *comma = strchr(number.text, ',');
    if (comma)
        *comma = '.';
    return number;
}

thock_number_text thock_short_number(double value)
{
    thock_number_text number = thock_format_number(value, 3);
    char *point = strchr(number.text, '.'), *end = number.text + strlen(number.text);
    while (point && end > point && (end[-1] == '0' || end[-1] == '.'))
        *--end = '\0';
    return number;
}
