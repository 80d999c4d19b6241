#include "calib/os/real_path.h"

#include <stdlib.h>
#include <string.h>

bool thock_os_real_path(const char *path, char real[THOCK_MAX_PATH_BYTES])
{
    char *found = realpath(path, NULL);
    bool fits = found && strlen(found) < THOCK_MAX_PATH_BYTES;
    if (fits)
        memcpy(real, found, strlen(found) + 1);
    free(found);
    return fits;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): Windows' twin writes to it */
void thock_os_use_own_slashes(char *path)
{
    (void)path;
}
