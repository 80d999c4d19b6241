#include "calib/os/thread.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

struct thock_thread {
    pthread_t handle;
};

struct thock_mutex {
    pthread_mutex_t handle;
};

typedef struct {
    void (*run)(void *user);
    void *user;
} thread_start;

static void *run_thread(void *argument)
{
    thread_start start = *(thread_start *)argument;
    free(argument);
    start.run(start.user);
    return NULL;
}

thock_thread *thock_os_start_thread(void (*run)(void *user), void *user)
{
    thock_thread *thread = malloc(sizeof *thread);
    thread_start *start = malloc(sizeof *start);
    if (thread && start) {
        *start = (thread_start){run, user};
        if (pthread_create(&thread->handle, NULL, run_thread, start) == 0)
            return thread;
    }
    free(thread);
    free(start);
    return NULL;
}

void thock_os_join_thread(thock_thread *thread)
{
    (void)pthread_join(thread->handle, NULL);
    free(thread);
}

void thock_os_detach_thread(thock_thread *thread)
{
    (void)pthread_detach(thread->handle);
    free(thread);
}

thock_mutex *thock_os_create_mutex(void)
{
    thock_mutex *mutex = malloc(sizeof *mutex);
    if (mutex && pthread_mutex_init(&mutex->handle, NULL) == 0)
        return mutex;
    free(mutex);
    return NULL;
}

void thock_os_destroy_mutex(thock_mutex *mutex)
{
    if (mutex)
        (void)pthread_mutex_destroy(&mutex->handle);
    free(mutex);
}

void thock_os_lock(thock_mutex *mutex)
{
    (void)pthread_mutex_lock(&mutex->handle);
}

void thock_os_unlock(thock_mutex *mutex)
{
    (void)pthread_mutex_unlock(&mutex->handle);
}

int thock_os_core_count(void)
{
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (int)count : 1;
}

double thock_os_load(void)
{
    double load;
    return getloadavg(&load, 1) == 1 ? load : NAN;
}
