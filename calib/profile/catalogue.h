/* Questions about all of the profiles at once. */
#ifndef CALIB_PROFILE_CATALOGUE_H
#define CALIB_PROFILE_CATALOGUE_H

#include <stdbool.h>
#include <thock/profile.h>

/* Yields THOCK_NOT_FOUND, with a message that lists the profiles that do exist. */
thock_status thock_profile_not_found(const char *name, thock_error *error);

/* The name of the only profile, or else "default" if that exists. */
thock_status thock_profile_usual_name(char name[THOCK_PROFILE_TEXT_BYTES], thock_error *error);

/* Whether it has a file, even one that does not load. */
bool thock_profile_exists(const char *name);

/* Whether the name is that of a sound server or an alias, and so says nothing of the device. */
bool thock_output_is_generic(const char *output);

#endif
