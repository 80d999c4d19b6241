#include "calib/os/clock.h"
#include "calib/support/units.h"

#include <time.h>

static int64_t read_ns(clockid_t clock)
{
    struct timespec now = {0};
    (void)clock_gettime(clock, &now);
    return now.tv_sec * NS_PER_S + now.tv_nsec;
}

int64_t thock_now_ns(void)
{
    return read_ns(CLOCK_MONOTONIC);
}

int64_t thock_os_thread_cpu_ns(void)
{
    return read_ns(CLOCK_THREAD_CPUTIME_ID);
}

void thock_os_sleep_until(int64_t deadline_ns)
{
    for (int64_t left_ns; (left_ns = deadline_ns - thock_now_ns()) > 0;) {
        struct timespec left = {(time_t)(left_ns / NS_PER_S), (long)(left_ns % NS_PER_S)};
        (void)nanosleep(&left, NULL);
    }
}

void thock_os_date(char *text, size_t capacity)
{
    time_t now = time(NULL);
    struct tm parts;
    if (!gmtime_r(&now, &parts) || !strftime(text, capacity, "%Y-%m-%dT%H:%M:%SZ", &parts))
        text[0] = '\0';
}
