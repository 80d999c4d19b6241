/* The process's terminal. For the program alone: these change process-wide state. */
#ifndef MEASURE_OS_CONSOLE_H
#define MEASURE_OS_CONSOLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* Makes the arguments and the terminal UTF-8, turns a closed pipe into a failed write, and
 * catches Ctrl-C. A second Ctrl-C ends the process at once. */
void thock_os_prepare_console(int *argument_count, char ***arguments);

bool thock_os_interrupted(void);
bool thock_os_is_terminal(FILE *stream);

/* Discards what libraries write to stderr from now on. Returns a stream to where stderr led. */
FILE *thock_os_divert_stderr(void);

/* What is then written there if a library aborts. Keeps the pointer. */
void thock_os_say_on_abort(const char *words);

/* Windows only. The arguments as a Unix shell would hand them over: in UTF-8, ended by NULL, and
 * with each pattern such as *.json expanded. They are never freed. NULL when memory runs out. */
char **thock_os_split_command_line(const wchar_t *line, int *count);

#endif
