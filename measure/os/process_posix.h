/* The part of running a program that differs between Linux and macOS. */
#ifndef MEASURE_OS_PROCESS_POSIX_H
#define MEASURE_OS_PROCESS_POSIX_H

#include <sys/types.h>

/* In a new child: asks the system to kill it when `parent` ends. */
void thock_os_end_with_parent(pid_t parent);

/* A descriptor of a new file in `folder` that never has a name, or -1 if the system has none. */
int thock_os_open_unnamed(const char *folder);

#endif
