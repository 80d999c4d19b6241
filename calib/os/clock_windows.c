#include "calib/os/clock.h"
#include "calib/support/text.h"
#include "calib/support/units.h"

#include <windows.h>

/* Known from Windows 10 1803, and to headers that are told to assume it. */
#ifndef CREATE_WAITABLE_TIMER_HIGH_RESOLUTION
#define CREATE_WAITABLE_TIMER_HIGH_RESOLUTION 2
#endif

enum { NS_PER_FILETIME_TICK = 100 };

int64_t thock_now_ns(void)
{
    LARGE_INTEGER ticks, per_s;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&per_s);
    /* In two parts, since ticks times 1e9 overflows a quarter of an hour after boot. */
    return ticks.QuadPart / per_s.QuadPart * NS_PER_S +
           ticks.QuadPart % per_s.QuadPart * NS_PER_S / per_s.QuadPart;
}

static int64_t ns_from_filetime(FILETIME time)
{
    return ((int64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) * NS_PER_FILETIME_TICK;
}

/* Windows charges CPU time by the scheduler's tick, usually 15.6 ms. */
int64_t thock_os_thread_cpu_ns(void)
{
    FILETIME created, ended, kernel, user;
    if (!GetThreadTimes(GetCurrentThread(), &created, &ended, &kernel, &user))
        return 0;
    return ns_from_filetime(kernel) + ns_from_filetime(user);
}

void thock_os_sleep_until(int64_t deadline_ns)
{
    /* Sleep alone would wake at the scheduler's next tick. */
    HANDLE timer =
        CreateWaitableTimerExW(NULL, NULL, CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, TIMER_ALL_ACCESS);
    for (int64_t left_ns; (left_ns = deadline_ns - thock_now_ns()) > 0;) {
        LARGE_INTEGER from_now = {.QuadPart = -(left_ns / NS_PER_FILETIME_TICK + 1)};
        if (timer && SetWaitableTimer(timer, &from_now, 0, NULL, NULL, FALSE))
            WaitForSingleObject(timer, INFINITE);
        else
            Sleep((DWORD)(left_ns / NS_PER_MS));
    }
    if (timer)
        CloseHandle(timer);
}

void thock_os_date(char *text, size_t capacity)
{
    SYSTEMTIME now;
    GetSystemTime(&now);
    thock_print_to(text, capacity, "%04d-%02d-%02dT%02d:%02d:%02dZ", now.wYear, now.wMonth,
                   now.wDay, now.wHour, now.wMinute, now.wSecond);
}
