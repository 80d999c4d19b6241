/* Time, beside thock_now_ns. */
#ifndef CALIB_OS_CLOCK_H
#define CALIB_OS_CLOCK_H

#include <stddef.h>
#include <thock/time.h>

/* The CPU time that the calling thread has used. Real-time safe. */
int64_t thock_os_thread_cpu_ns(void);

void thock_os_sleep_until(int64_t deadline_ns);

static inline void thock_os_sleep_ms(double duration_ms)
{
    thock_os_sleep_until(thock_now_ns() + (int64_t)(duration_ms * 1e6));
}

/* The date and time in UTC, as 2026-01-31T18:05:00Z. */
void thock_os_date(char *text, size_t capacity);

#endif
