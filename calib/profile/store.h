/* The folder of profiles, beyond what <thock/profile.h> offers. */
#ifndef CALIB_PROFILE_STORE_H
#define CALIB_PROFILE_STORE_H

#include "calib/file/file.h"

#include <stdbool.h>
#include <thock/profile.h>

thock_status thock_profile_folder(thock_path *folder, thock_error *error);

/* The name with ".json" after it, and %XX for each byte that some system's files cannot bear.
 * A very long one is cut and ends in a hash. THOCK_BAD_ARGUMENT if it is empty or too long. */
thock_status thock_profile_locate(const char *name, thock_path *path, thock_error *error);

/* The reverse, as far as the file's name tells. False for a file that is no profile. */
bool thock_profile_name_of_file(const char *file_name, char name[THOCK_PROFILE_TEXT_BYTES]);

/* Whether it has a file, even one that does not load. */
bool thock_profile_exists(const char *name);

/* Whether the name is that of a sound server or an alias, and so says nothing of the device. */
bool thock_output_is_generic(const char *output);

/* Saves a profile under a name that is not taken, with its date and its unknown fields. Where the
 * system takes both names for one file, that is renamed, and *has_two_files stays false. */
thock_status thock_profile_copy(const char *name, const char *new_name, bool *has_two_files,
                                thock_error *error);

#endif
