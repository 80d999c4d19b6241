/* Paths as values. One that would be too long is empty, and so names no file. */
#ifndef CALIB_GAMES_PATHS_H
#define CALIB_GAMES_PATHS_H

#include "calib/os/files.h"
#include "calib/support/error.h"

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

#endif
