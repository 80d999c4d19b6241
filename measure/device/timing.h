/* What the audio thread learns from the times of its callbacks: when each frame is, whether the
 * stream is steady, and what the driver reports. Pure arithmetic, and real-time safe. */
#ifndef MEASURE_DEVICE_TIMING_H
#define MEASURE_DEVICE_TIMING_H

#include "measure/device/stream.h"

#include <stdatomic.h>

/* Maps a stream's frames to the monotonic clock: a delay-locked loop on the callbacks' start
 * times. Drivers' own timestamps are of no use, since some are zero or on another epoch. */
typedef struct {
    /* The line: `frame` is at `time_ns`. */
    int64_t frame;
    double time_ns, ns_per_frame;

    double jitter_ns; /* the callbacks' mean distance from the line */
    unsigned shifts;  /* times that the line was anchored anew */

    double nominal_ns_per_frame;
    int64_t updates, updates_since_anchor;
    int outliers; /* callbacks in a row that lie off the line by about outlier_error_ns */
    double outlier_error_ns;
} thock_stream_clock;

void thock_stream_clock_init(thock_stream_clock *clock, double sample_rate);

/* A callback for `frame` began at `now_ns`. An xrun may have moved the stream in time. */
void thock_stream_clock_update(thock_stream_clock *clock, int64_t frame, int64_t now_ns, bool xrun);

/* Whether a stream's frames count time. A buffer that the server's block cannot fill runs dry in
 * every cycle, often with no flag, and a delay in frames then means nothing. */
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

/* A stream in lockstep has no buffer to fill, so a few callbacks with no xrun make it steady. */
stream_state steadiness_add(steadiness *watch, const audio_block *block, double sample_rate,
                            bool in_lockstep);

/* When a steady stream's frame 0 was, going by its latest windows, and how much those scatter.
 * Callbacks that come in bursts scatter widely, but a window holds whole bursts. */
typedef struct {
    double ns, sd_ns;
} stream_origin;

stream_origin steadiness_origin(const steadiness *watch);

/* One figure from what a driver reports in every callback: the median of the means of windows. A
 * mean takes out the sawtooth of the server's block, and the median any stretch of bad readings. */
enum { STEADY_FIGURE_WINDOWS = 128 };

/* {0} has had no reading. One thread adds, and any other reads. */
typedef struct {
    double sum, filled_ms; /* of the window in progress */
    _Atomic double means[STEADY_FIGURE_WINDOWS];
    atomic_size_t windows, forgotten;
} steady_figure;

/* Real-time safe. A NaN is passed over, and an xrun spoils the window in progress. */
void steady_figure_add(steady_figure *figure, double reading, double block_ms, bool xrun);

/* Any thread. Keeps only the latest windows, which a stream that has just settled had calm. */
void steady_figure_forget_start(steady_figure *figure);

/* NaN before the first window is full. `scatter`, which may be NULL, is how far from it a window
 * may lie. */
double steady_figure_read(const steady_figure *figure, double *scatter);

#endif
