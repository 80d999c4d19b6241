/* Runs another program with no shell and no window. It does not outlive thock. */
#ifndef MEASURE_OS_PROCESS_H
#define MEASURE_OS_PROCESS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
    intptr_t process, job;
    FILE *output; /* what it prints; a short read means that it has finished */
} thock_program;

/* Starts `arguments[0]`, found in PATH or on Windows beside thock. `arguments` ends with NULL.
 * `errors` is a file from thock_os_nameless_file, and so is `input` unless it is NULL. Returns 0 or
 * an errno value. A missing program is ENOENT, here or at its end. */
int thock_os_start_program(const char *const *arguments, FILE *input, FILE *errors,
                           thock_program *program);

/* Waits for its end, or with `at_once` kills it. Returns 0 or ENOENT. */
int thock_os_end_program(thock_program *program, bool at_once, int *exit_code);

/* A temporary file to write and read, which is gone once it is closed or thock has ended in any
 * way. NULL, with errno set, on failure. */
FILE *thock_os_nameless_file(void);

#endif
