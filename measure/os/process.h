/* Runs another program with no shell and no window. It does not outlive thock. */
#ifndef MEASURE_OS_PROCESS_H
#define MEASURE_OS_PROCESS_H

#include <stdio.h>

/* Runs the program `arguments[0]`, found in PATH or on Windows beside thock, and waits for it.
 * `arguments` ends with NULL. What it prints is copied to `output`, and its errors go to `errors`;
 * both are files from thock_os_nameless_file.
 *
 * Returns 0 and sets `exit_code`, or ENOENT if there is no such program, EFBIG if it printed over
 * `max_bytes`, or another errno value. */
int thock_os_run_program(const char *const *arguments, FILE *output, long long max_bytes,
                         FILE *errors, int *exit_code);

/* A temporary file to write and read, which is gone once it is closed or thock has ended in any
 * way. NULL, with errno set, on failure. */
FILE *thock_os_nameless_file(void);

#endif
