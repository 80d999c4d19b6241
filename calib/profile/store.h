/* One profile's file. */
#ifndef CALIB_PROFILE_STORE_H
#define CALIB_PROFILE_STORE_H

#include "calib/profile/format.h"

/* Saves a profile under a name that is not taken, with its date and its unknown fields. Where the
 * system takes both names for one file, that is renamed, and *has_two_files stays false. */
thock_status thock_profile_copy(const char *name, const char *new_name, bool *has_two_files,
                                thock_error *error);

#endif
