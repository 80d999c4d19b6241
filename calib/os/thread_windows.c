#include "calib/os/thread.h"

#include <limits.h>
#include <math.h>
#include <process.h>
#include <stdlib.h>
#include <windows.h>

struct thock_thread {
    HANDLE handle;
};

struct thock_mutex {
    SRWLOCK lock;
};

typedef struct {
    void (*run)(void *user);
    void *user;
} thread_start;

static unsigned __stdcall run_thread(void *argument)
{
    thread_start start = *(thread_start *)argument;
    free(argument);
    start.run(start.user);
    return 0;
}

thock_thread *thock_os_start_thread(void (*run)(void *user), void *user)
{
    thock_thread *thread = malloc(sizeof *thread);
    thread_start *start = malloc(sizeof *start);
    if (thread && start) {
        *start = (thread_start){run, user};
        thread->handle = (HANDLE)_beginthreadex(NULL, 0, run_thread, start, 0, NULL);
        if (thread->handle)
            return thread;
    }
    free(thread);
    free(start);
    return NULL;
}

void thock_os_join_thread(thock_thread *thread)
{
    WaitForSingleObject(thread->handle, INFINITE);
    thock_os_detach_thread(thread);
}

void thock_os_detach_thread(thock_thread *thread)
{
    CloseHandle(thread->handle);
    free(thread);
}

thock_mutex *thock_os_create_mutex(void)
{
    thock_mutex *mutex = malloc(sizeof *mutex);
    if (mutex)
        InitializeSRWLock(&mutex->lock);
    return mutex;
}

void thock_os_destroy_mutex(thock_mutex *mutex)
{
    free(mutex);
}

void thock_os_lock(thock_mutex *mutex)
{
    AcquireSRWLockExclusive(&mutex->lock);
}

void thock_os_unlock(thock_mutex *mutex)
{
    ReleaseSRWLockExclusive(&mutex->lock);
}

int thock_os_core_count(void)
{
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return (int)system.dwNumberOfProcessors;
}

double thock_os_load(void)
{
    return NAN;
}
