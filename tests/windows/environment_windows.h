/* Included ahead of every test on Windows: the two POSIX calls that need no header of their own. */
#ifndef TESTS_WINDOWS_ENVIRONMENT_WINDOWS_H
#define TESTS_WINDOWS_ENVIRONMENT_WINDOWS_H

int setenv(const char *name, const char *value, int overwrite);
int unsetenv(const char *name);

#endif
