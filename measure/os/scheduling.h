/* A thread's priority and processor. */
#ifndef MEASURE_OS_SCHEDULING_H
#define MEASURE_OS_SCHEDULING_H

#include <stdbool.h>

/* Each acts on the calling thread, and says whether the system granted it. */
bool thock_os_request_realtime(void);
bool thock_os_pin_to_cpu(int cpu);

#endif
