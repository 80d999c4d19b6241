/* Paths, and reading and writing files, with errors that name the file and the next step. */
#ifndef CALIB_FILE_FILE_H
#define CALIB_FILE_FILE_H

#include "calib/os/files.h"
#include "calib/support/error.h"

#include <stdio.h>

/* A path as a value. One that would be too long is empty, and so names no file. */
typedef struct {
    char text[THOCK_MAX_PATH_BYTES];
} thock_path;

thock_path thock_make_path(const char *format, ...) THOCK_PRINTF(1, 2);

/* `name` in the folder that holds `path`. */
thock_path thock_path_beside(const char *path, const char *name);

/* What follows the last separator. */
const char *thock_last_name(const char *path);

bool thock_is_file(const char *path);

/* Fills in a ~, $DOCUMENTS or a $VARIABLE at the start. Empty if that is not set. */
thock_path thock_expanded_path(const char *path);

/* With every link followed; as it is if the file is absent. */
thock_path thock_real_path(const char *path);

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

/* The folder and all above it. */
thock_status thock_make_folders(const char *path, thock_error *error);

/* Waits until nobody else has locked `path`, whose folder must exist. Reading and writing the file
 * are not hindered. Let go with thock_os_drop_lock. */
thock_status thock_lock_file(const char *path, thock_file_lock *lock, thock_error *error);

#endif
