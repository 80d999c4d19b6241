#ifndef MEASURE_OS_SYSTEM_H
#define MEASURE_OS_SYSTEM_H

#include <stddef.h>

/* The operating system and its version, for a bug report. It does not name the machine. */
void thock_os_describe_system(char *text, size_t capacity);

#endif
