#include "measure/os/scheduling.h"

#include <pthread.h>
#include <sched.h>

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
