/* The display's true frame period, from the times at which frames were presented. Systems round
 * the rate that they report: 59.94 Hz comes as 59 or 60.
 *
 * One thread at a time may use a clock. Only create and destroy allocate. */
#ifndef THOCK_FRAME_CLOCK_H
#define THOCK_FRAME_CLOCK_H

#include <stddef.h>
#include <stdint.h>
#include <thock/status.h>

typedef struct thock_frame_clock thock_frame_clock;

/* Of the latest 512 presents. Later refreshes fall at last_refresh_ns plus whole periods. */
typedef struct {
    double period_ms;
    double uncertainty_ms;   /* the true period lies within ± this */
    size_t missed_frames;    /* refreshes that showed nothing new */
    int64_t last_refresh_ns; /* the latest present, less its jitter */
} thock_frame_timing;

/* The caller releases the clock with thock_frame_clock_destroy.
 * Any thread. Errors: THOCK_BAD_ARGUMENT, THOCK_NO_MEMORY. */
THOCK_API thock_status thock_frame_clock_create(thock_frame_clock **clock);

/* Takes NULL. */
THOCK_API void thock_frame_clock_destroy(thock_frame_clock *clock);

/* Forgets every present, as when the window moves to another display. Real-time safe. */
THOCK_API void thock_frame_clock_restart(thock_frame_clock *clock);

/* Call it as each present returns, with the time from any monotonic clock.
 * A gap of over half a second restarts the clock. Real-time safe. */
THOCK_API void thock_frame_clock_presented(thock_frame_clock *clock, int64_t now_ns);

/* A loop that paces itself evenly, or misses every second refresh, gets its own period.
 * Real-time safe. Errors, which leave *timing alone: THOCK_NOT_READY below 30 presents;
 * THOCK_NO_RHYTHM when they keep to no grid, as without vsync. */
THOCK_API thock_status thock_frame_clock_timing(const thock_frame_clock *clock,
                                                thock_frame_timing *timing);

#endif
