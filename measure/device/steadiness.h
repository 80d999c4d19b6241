/* Whether a stream's frames count time. A buffer that the server's block cannot fill runs dry in
 * every cycle, often with no flag, and a delay in frames then means nothing. Pure arithmetic, and
 * real-time safe. */
#ifndef MEASURE_DEVICE_STEADINESS_H
#define MEASURE_DEVICE_STEADINESS_H

#include "measure/device/stream.h"

typedef enum { STREAM_UNSETTLED, STREAM_STEADY, STREAM_RUNNING_DRY } stream_state;

/* {0} has seen nothing. The callbacks are judged in windows of a tenth of a second or more. */
typedef struct {
    int64_t window_began_ns;
    size_t callbacks; /* in this window */
    bool had_xrun;
    /* A callback's time less that of its frames. The least of a window is clear of the jitter. */
    double least_lag_ns, former_least_lag_ns;
    unsigned windows;
    unsigned troubled; /* a bit for each window, the latest lowest */
} steadiness;

/* A stream in lockstep has no buffer to fill, so a few calm callbacks prove it. */
stream_state steadiness_add(steadiness *watch, const audio_block *block, double sample_rate,
                            bool in_lockstep);

#endif
