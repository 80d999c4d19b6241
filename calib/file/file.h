/* Reading and writing files, with errors that name the file and the next step. */
#ifndef CALIB_FILE_FILE_H
#define CALIB_FILE_FILE_H

#include "calib/os/lock.h"
#include "calib/support/error.h"

#include <stdio.h>

typedef struct {
    char *data; /* followed by a zero byte; the caller frees it */
    size_t size;
} thock_bytes;

/* Puts an errno value into words. `action` is a verb: "read", "write". */
thock_status thock_file_error(thock_error *error, const char *action, const char *path,
                              int error_number);

/* Both open in binary mode, and refuse a folder. */
thock_status thock_open_to_read(const char *path, FILE **file, thock_error *error);
thock_status thock_open_to_write(const char *path, FILE **file, thock_error *error);

/* Closes a written file, and reports any write that failed since it was opened. */
thock_status thock_close_written(FILE *file, const char *path, thock_error *error);

/* THOCK_TOO_LARGE past `max_bytes`, without reading further. */
thock_status thock_read_file(const char *path, size_t max_bytes, thock_bytes *bytes,
                             thock_error *error);

/* Replaces the file whole or not at all; see thock_os_replace_file. */
thock_status thock_write_file(const char *path, const void *data, size_t size, thock_error *error);

/* Waits until nobody else has locked `path`, whose folder must exist. Reading and writing the file
 * are not hindered. Let go with thock_os_drop_lock. */
thock_status thock_lock_file(const char *path, thock_file_lock *lock, thock_error *error);

#endif
