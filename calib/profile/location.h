/* Which file holds the profile of a given name. */
#ifndef CALIB_PROFILE_LOCATION_H
#define CALIB_PROFILE_LOCATION_H

#include "calib/os/files.h"

#include <thock/profile.h>

typedef struct {
    char text[THOCK_MAX_PATH_BYTES];
} thock_profile_path;

thock_status thock_profile_folder(thock_profile_path *folder, thock_error *error);

/* The name with ".json" after it, and %XX for each byte that some system's files cannot bear.
 * A very long one is cut and ends in a hash. THOCK_BAD_ARGUMENT if it is empty or too long. */
thock_status thock_profile_locate(const char *name, thock_profile_path *path, thock_error *error);

/* The reverse, as far as the file's name tells. False for a file that is no profile. */
bool thock_profile_name_of_file(const char *file_name, char name[THOCK_PROFILE_TEXT_BYTES]);

#endif
