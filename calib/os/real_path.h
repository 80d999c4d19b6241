/* Where a file really is, and how its path is written. */
#ifndef CALIB_OS_REAL_PATH_H
#define CALIB_OS_REAL_PATH_H

#include "calib/os/files.h"

/* The absolute path with every link followed. False if the file is absent or that is too long. */
bool thock_os_real_path(const char *path, char real[THOCK_MAX_PATH_BYTES]);

/* Gives a path that was joined from parts the system's one kind of slash, before it is shown. */
void thock_os_use_own_slashes(char *path);

#endif
