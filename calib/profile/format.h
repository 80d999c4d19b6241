/* A profile as JSON. */
#ifndef CALIB_PROFILE_FORMAT_H
#define CALIB_PROFILE_FORMAT_H

#include <jansson.h>
#include <stdbool.h>
#include <thock/profile.h>

enum { THOCK_PROFILE_VERSION = 1, THOCK_PROFILE_MAX_FILE_BYTES = 256 * 1024 };

/* `text` is UTF-8, and `path` names it in errors. If `document` is not NULL it receives the
 * parsed JSON, which the caller releases. */
thock_status thock_profile_parse(const char *text, size_t size, const char *path,
                                 thock_profile *profile, json_t **document, thock_error *error);

/* thock_profile_parse on a file in any encoding. THOCK_NOT_FOUND if there is none. */
thock_status thock_profile_read(const char *path, thock_profile *profile, json_t **document,
                                thock_error *error);

/* THOCK_BAD_ARGUMENT for a profile that would not load again. */
thock_status thock_profile_validate(const thock_profile *profile, thock_error *error);

/* Sets a valid profile's fields in `object`, absent ones to null, and leaves other fields alone.
 * False when memory runs out. */
bool thock_profile_put(json_t *object, const thock_profile *profile);

/* The text of a profile's file, which the caller frees; NULL when memory runs out. `document` is
 * the file's former content or an empty object, so that fields unknown to this version survive. */
char *thock_profile_print(json_t *document, const thock_profile *profile);

#endif
