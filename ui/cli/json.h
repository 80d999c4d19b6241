/* Values for a result's JSON. Each returns a new reference, to be packed with "o". */
#ifndef UI_CLI_JSON_H
#define UI_CLI_JSON_H

#include "calib/support/summary.h"

#include <jansson.h>

/* Rounded to `decimals`; null for NaN or infinity. */
json_t *json_number(double value, int decimals);

/* Any bytes, made valid UTF-8; null for NULL. */
json_t *json_text(const char *text);

/* {n, min, median, p95, max, sd}; null for n = 0. */
json_t *json_summary(const thock_summary *summary, int decimals);

#endif
