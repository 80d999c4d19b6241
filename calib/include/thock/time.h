/* The one clock that stamps callbacks, frames and taps. */
#ifndef THOCK_TIME_H
#define THOCK_TIME_H

#include <stdint.h>
#include <thock/api.h>

/* The system's monotonic clock (CLOCK_MONOTONIC on Linux). Any thread; real-time safe. */
THOCK_API int64_t thock_now_ns(void);

#endif
