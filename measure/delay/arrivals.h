/* The paths in an impulse response, and the direct sound of each. */
#ifndef MEASURE_DELAY_ARRIVALS_H
#define MEASURE_DELAY_ARRIVALS_H

#include "measure/delay/response.h"

typedef struct {
    int64_t direct, strongest; /* lags of peaks of the envelope */
    double level;              /* of the strongest */
} delay_path;

/* The path to which the peak at `strongest` belongs. */
delay_path delay_trace_path(const delay_response *response, int64_t strongest);

/* The lags that are a path's own. */
thock_span delay_path_lags(delay_path path, double sample_rate);

/* Whether echoes follow the direct sound. */
bool delay_reverberates(const delay_response *response, delay_path path);

/* The earliest lag at which the direct sound may lie unseen. It precedes path.direct only in a
 * room, and only when the noise is high enough to hide it. */
int64_t delay_earliest_direct(const delay_response *response, delay_path path);

/* Finds the paths at `lags` of `rest`, which is `whole` with `main` subtracted, down to 30 dB
 * below it. Writes the strongest `capacity` of them, and returns their number. */
size_t delay_find_other_paths(const delay_pair *pair, const delay_response *whole,
                              const delay_response *rest, thock_span lags, delay_path main,
                              delay_path *paths, size_t capacity);

#endif
