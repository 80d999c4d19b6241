/* The exporters' own JSON files, each of which names its format and version. */
#ifndef CALIB_GAMES_STORED_H
#define CALIB_GAMES_STORED_H

#include "calib/games/paths.h"

#include <jansson.h>

enum { THOCK_MAX_STORED_BYTES = 16 << 20 };

typedef struct {
    const char *name;
    int version;
    const char *if_damaged; /* a sentence on what deleting the file costs */
} thock_stored_format;

/* `name` in the folder "games", beside the profiles. Empty if there is no settings folder. */
thock_path thock_stored_path(const char *name);
thock_status thock_make_stored_folder(thock_error *error);

/* A file that is absent reads as an empty one. The caller releases *root. */
thock_status thock_read_stored(const char *path, const thock_stored_format *format, json_t **root,
                               thock_error *error);

/* Whole or not at all, with the permissions of `like_path` unless that is NULL. */
thock_status thock_write_stored(const char *path, const thock_stored_format *format, json_t *root,
                                const char *like_path, thock_error *error);

thock_status thock_newer_version(const char *path, thock_error *error);

/* A member's text, or "". */
const char *thock_stored_text(const json_t *object, const char *name);

/* The member of that name and type (object or array), which is made if need be. */
json_t *thock_stored_member(json_t *object, const char *name, json_type type);

/* Any bytes as text that JSON can hold, with %XX for those that it cannot; and back. The caller
 * frees the result, which is NULL when memory runs out. */
char *thock_escape_bytes(const char *bytes, size_t size);
char *thock_unescape_bytes(const char *text, size_t *size);

#endif
