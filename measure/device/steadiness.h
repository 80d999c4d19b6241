/* Whether a stream's frames count time. A buffer that the server's block cannot fill runs dry in
 * every cycle, often with no flag, and a delay in frames then means nothing. Pure arithmetic, and
 * real-time safe. */
#ifndef MEASURE_DEVICE_STEADINESS_H
#define MEASURE_DEVICE_STEADINESS_H

#include "measure/device/stream.h"

typedef enum { STREAM_UNSETTLED, STREAM_STEADY, STREAM_RUNNING_DRY } stream_state;

enum { STEADINESS_CALM_WINDOWS = 3 };

/* {0} has seen nothing. The callbacks are judged in windows of a tenth of a second or more. */
typedef struct {
    int64_t window_began_ns;
    size_t callbacks; /* in this window */
    bool had_xrun;
    /* A callback's time less that of its frames. The least of a window is clear of the jitter. */
    double least_lag_ns, former_least_lag_ns, lag_sum_ns;
    double mean_lags_ns[STEADINESS_CALM_WINDOWS]; /* of the latest windows */
    unsigned windows;
    unsigned troubled; /* a bit for each window, the latest lowest */
} steadiness;

/* A stream in lockstep has no buffer to fill, so a few calm callbacks prove it. */
stream_state steadiness_add(steadiness *watch, const audio_block *block, double sample_rate,
                            bool in_lockstep);

/* When a steady stream's frame 0 was, going by its latest windows, and how much those scatter.
 * Callbacks that come in bursts scatter widely, but a window holds whole bursts. */
typedef struct {
    double ns, sd_ns;
} stream_origin;

stream_origin steadiness_origin(const steadiness *watch);

#endif
