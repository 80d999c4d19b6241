/* Between thock's UTF-8 and errno, and Windows' UTF-16 and error codes. */
#ifndef CALIB_OS_WIDE_WINDOWS_H
#define CALIB_OS_WIDE_WINDOWS_H

#include "calib/os/files.h"

#include <wchar.h>
#include <windows.h>

typedef struct {
    wchar_t text[THOCK_MAX_PATH_BYTES];
} thock_wide;

/* Each returns 0 or an errno value. */
int thock_os_widen(const char *text, thock_wide *wide);
int thock_os_narrow(const wchar_t *wide, char *text, size_t capacity);

/* As thock_os_widen, in the form that lifts the limit of 260 characters where that is needed. */
int thock_os_widen_path(const char *path, thock_wide *wide);

/* A handle that can only ask about a file or folder, past any links; or INVALID_HANDLE_VALUE. */
HANDLE thock_os_open_to_inspect(const char *path);

/* GetLastError as an errno value. */
int thock_os_last_error(void);

#endif
