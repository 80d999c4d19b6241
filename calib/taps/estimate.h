/* thock_tap_estimate in the caller's memory. */
#ifndef CALIB_TAPS_ESTIMATE_H
#define CALIB_TAPS_ESTIMATE_H

#include <thock/taps.h>

enum { THOCK_MIN_TAPS = 8 };

/* `scratch` and `used` have room for `count`. Fills *result even when it returns false, which it
 * does for taps that show no rhythm. */
bool thock_fit_taps(const double *asynchronies_ms, size_t count, double *scratch, bool *used,
                    thock_tap_result *result);

/* Yields THOCK_NO_RHYTHM, with the reason and advice for that many taps. */
thock_status thock_no_rhythm(size_t count, thock_error *error);

#endif
