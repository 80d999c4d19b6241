/* Threads, and the machine that they run on. */
#ifndef CALIB_OS_THREAD_H
#define CALIB_OS_THREAD_H

#include <stdbool.h>

typedef struct thock_thread thock_thread;
typedef struct thock_mutex thock_mutex;

/* NULL on failure. Join or detach releases the handle. */
thock_thread *thock_os_start_thread(void (*run)(void *user), void *user);
void thock_os_join_thread(thock_thread *thread);
void thock_os_detach_thread(thock_thread *thread);

/* NULL on failure. */
thock_mutex *thock_os_create_mutex(void);
void thock_os_destroy_mutex(thock_mutex *mutex);
void thock_os_lock(thock_mutex *mutex);
void thock_os_unlock(thock_mutex *mutex);

int thock_os_core_count(void);

/* Runnable threads, averaged over a minute; NaN where the system keeps no such figure. */
double thock_os_load(void);

#endif
