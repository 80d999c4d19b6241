/* A command line as a Unix shell would hand it over. */
#ifndef MEASURE_OS_ARGUMENTS_WINDOWS_H
#define MEASURE_OS_ARGUMENTS_WINDOWS_H

#include <wchar.h>

/* The arguments in UTF-8, ended by NULL, with each pattern such as *.json replaced by the files
 * that it matches. They are never freed. NULL when memory runs out. */
char **thock_os_split_command_line(const wchar_t *line, int *count);

#endif
