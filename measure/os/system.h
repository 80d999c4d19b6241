/* What the program asks of the operating system, beyond libthock's needs in calib/os. */
#ifndef MEASURE_OS_SYSTEM_H
#define MEASURE_OS_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>

/* The operating system and its version, for a bug report. It does not name the machine. */
void thock_os_describe_system(char *text, size_t capacity);

/* Each acts on the calling thread, and says whether the system granted it. */
bool thock_os_request_realtime(void);
bool thock_os_pin_to_cpu(int cpu);

/* A binary semaphore, which lasts as long as the process. Creating gives NULL on failure. */
typedef struct thock_semaphore thock_semaphore;
thock_semaphore *thock_os_create_semaphore(void);
void thock_os_post(thock_semaphore *semaphore);
void thock_os_wait(thock_semaphore *semaphore);

#endif
