/* Maps a stream's frames to the monotonic clock: a delay-locked loop on the callbacks' start
 * times. Drivers' own timestamps are of no use, since some are zero or on another epoch.
 * Pure arithmetic, and real-time safe. */
#ifndef MEASURE_DEVICE_STREAM_CLOCK_H
#define MEASURE_DEVICE_STREAM_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    /* The line: `frame` is at `time_ns`. */
    int64_t frame;
    double time_ns, ns_per_frame;

    double jitter_ns; /* the callbacks' mean distance from the line */
    unsigned shifts;  /* times that the line was anchored anew */

    double nominal_ns_per_frame;
    int64_t updates, updates_since_anchor;
    int strays; /* callbacks in a row that lie off the line by about stray_error_ns */
    double stray_error_ns;
} thock_stream_clock;

void thock_stream_clock_init(thock_stream_clock *clock, double sample_rate);

/* A callback for `frame` began at `now_ns`. An xrun may have moved the stream in time. */
void thock_stream_clock_update(thock_stream_clock *clock, int64_t frame, int64_t now_ns, bool xrun);

#endif
