/* Taps as JSON, for a file of them and for a step of the screen alike. */
#ifndef UI_RESULTS_TAPS_H
#define UI_RESULTS_TAPS_H

#include <jansson.h>
#include <thock/taps.h>

enum { TAP_DECIMALS = 2 };

/* [ms - margin_ms, ms + margin_ms] */
json_t *interval_json(double ms, double margin_ms);

/* Adds `sd_ms`, `used`, `rejected` and the first thousand `asynchronies`. */
void add_taps_json(json_t *result, const thock_tap_result *taps, const double *asynchronies_ms,
                   const bool *used);

#endif
