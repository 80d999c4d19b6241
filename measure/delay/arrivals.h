/* The separate paths in an impulse response. */
#ifndef MEASURE_DELAY_ARRIVALS_H
#define MEASURE_DELAY_ARRIVALS_H

#include "measure/delay/response.h"

typedef struct {
    int64_t first;             /* the earliest candidate for its direct sound */
    int64_t direct, strongest; /* lags of peaks of the envelope */
    double level;              /* of the strongest */
} delay_path;

/* The lags that are a path's own. */
thock_span delay_path_lags(delay_path path, double sample_rate);

/* Whether echoes follow the direct sound at that lag. */
bool delay_reverberates(const delay_response *response, int64_t direct);

/* Finds the paths at `lags` of `rest`, which is `whole` with `main` subtracted, down to 30 dB
 * below it. `causal` is the same response from deconvolve.h. Writes the strongest `capacity` of
 * them, and returns their number. */
size_t delay_find_other_paths(const delay_pair *pair, const delay_response *whole,
                              const delay_response *rest, const delay_response *causal,
                              thock_span lags, delay_path main, delay_path *paths, size_t capacity);

#endif
