/* The one search: where a sound lies in a source of any length. It correlates a low band of each
 * block at several drifts, so its time grows linearly and it reads the source once. */
#ifndef MEASURE_DELAY_SCAN_H
#define MEASURE_DELAY_SCAN_H

#include "measure/delay/reference.h"
#include "measure/delay/source.h"
#include "measure/dsp/interpolate.h"

/* Standard deviations. Noise does not reach it in the 10^8 tries of an hour's recording. */
#define DELAY_CLEAR_SIGMAS 7.0

enum { DELAY_MAX_DRIFTS = 40 };

/* {0} tries every drift between two clocks, up to 2.7 kHz, which all loudspeakers and calls pass.
 */
typedef struct {
    const double *drifts;
    size_t drift_count;
    double sample_rate; /* to decimate to */
    int64_t apart;      /* of the runner-up from the best; 0: half of delay_search_reach */
} delay_scan_plan;

/* The best place but one, on the same channel. */
typedef struct {
    double after_frames;
    double share; /* of the best one's gain; 0 if there is none */
} delay_runner_up;

typedef struct {
    thock_lag lag;
    size_t channel;
    double sigmas, gain; /* both 0 where the source is silent */
    delay_runner_up runner_up;
} delay_place;

/* False when memory runs out. */
bool delay_scan(const delay_reference *reference, const delay_source *source, thock_span lags,
                delay_scan_plan plan, delay_place *best);

#endif
