/* One profile's file. */
#ifndef CALIB_PROFILE_STORE_H
#define CALIB_PROFILE_STORE_H

#include "calib/profile/format.h"

/* thock_profile_parse on a file in any encoding. THOCK_NOT_FOUND if there is none. */
thock_status thock_profile_read(const char *path, thock_profile *profile, json_t **document,
                                thock_error *error);

#endif
