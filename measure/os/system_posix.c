#include "measure/os/system.h"

#include "calib/support/text.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>

void thock_os_describe_system(char *text, size_t capacity)
{
    char line[256], distribution[128] = "";
    FILE *release = fopen("/etc/os-release", "r");
    while (release && !distribution[0] && fgets(line, sizeof line, release))
        (void)sscanf(line, "PRETTY_NAME=\"%127[^\"\n]", distribution);
    if (release)
        (void)fclose(release);
    struct utsname kernel = {0};
    (void)uname(&kernel);
    thock_print_to(text, capacity, "%s%s%s %s %s", distribution, distribution[0] ? ", " : "",
                   kernel.sysname, kernel.release, kernel.machine);
}

/* Above ordinary threads, and below a sound server's own. */
enum { REALTIME_STEPS_ABOVE_LOWEST = 4 };

bool thock_os_request_realtime(void)
{
    int policy;
    struct sched_param parameters;
    if (pthread_getschedparam(pthread_self(), &policy, &parameters) == 0 &&
        (policy == SCHED_FIFO || policy == SCHED_RR))
        return true;
    parameters.sched_priority = sched_get_priority_min(SCHED_FIFO) + REALTIME_STEPS_ABOVE_LOWEST;
    return pthread_setschedparam(pthread_self(), SCHED_FIFO, &parameters) == 0;
}

/* macOS lets no program choose its processor. */
bool thock_os_pin_to_cpu(int cpu)
{
#ifdef __linux__
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET((size_t)cpu, &only); /* ignores one that is out of range; the empty set is refused */
    return sched_setaffinity(0, sizeof only, &only) == 0;
#else
    (void)cpu;
    return false;
#endif
}

/* Not sem_t, since macOS has no unnamed ones. */
struct thock_semaphore {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool is_posted;
};

thock_semaphore *thock_os_create_semaphore(void)
{
    thock_semaphore *semaphore = malloc(sizeof *semaphore);
    if (semaphore)
        *semaphore = (thock_semaphore){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, false};
    return semaphore;
}

void thock_os_post(thock_semaphore *semaphore)
{
    (void)pthread_mutex_lock(&semaphore->lock);
    semaphore->is_posted = true;
    (void)pthread_cond_signal(&semaphore->changed);
    (void)pthread_mutex_unlock(&semaphore->lock);
}

void thock_os_wait(thock_semaphore *semaphore)
{
    (void)pthread_mutex_lock(&semaphore->lock);
    while (!semaphore->is_posted)
        (void)pthread_cond_wait(&semaphore->changed, &semaphore->lock);
    semaphore->is_posted = false;
    (void)pthread_mutex_unlock(&semaphore->lock);
}
