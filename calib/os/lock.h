/* A file that one holder has at a time, among processes and threads alike. The system lets go of
 * it when its holder dies, and the next holder clears away what was left. */
#ifndef CALIB_OS_LOCK_H
#define CALIB_OS_LOCK_H

#include "calib/os/files.h"

#include <stdint.h>

/* A holder is waited for in this many pauses, ten seconds in all. */
enum { THOCK_LOCK_TRIES = 2000, THOCK_LOCK_PAUSE_MS = 5 };

typedef struct {
    intptr_t file; /* a descriptor or a handle, open for writing */
    char path[THOCK_MAX_PATH_BYTES];
} thock_file_lock;

/* Creates and holds the empty file that is named `path` and then `ending`, with the permissions
 * of `like_path` unless that is NULL. Returns 0, EBUSY if its holder outlasts the wait, or another
 * errno value. */
int thock_os_take_lock(const char *path, const char *ending, const char *like_path,
                       thock_file_lock *lock);

/* Whether anybody holds that file. Does not wait. */
bool thock_os_lock_is_held(const char *path, const char *ending);

/* Removes the file and lets go. */
void thock_os_drop_lock(thock_file_lock *lock);

/* Renames the file to `path` and lets go. If that fails, it is removed. */
int thock_os_drop_lock_as(thock_file_lock *lock, const char *path);

#endif
