/* thock's own JSON files about the games, each of which names its format and version. */
#ifndef CALIB_GAMES_STORED_H
#define CALIB_GAMES_STORED_H

#include "calib/file/file.h"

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

/* The caller releases *root, which is NULL for a file that is absent. */
thock_status thock_read_stored(const char *path, const thock_stored_format *format, json_t **root,
                               thock_error *error);

/* Whole or not at all. */
thock_status thock_write_stored(const char *path, const thock_stored_format *format,
                                const json_t *root, thock_error *error);

thock_status thock_newer_version(const char *path, thock_error *error);

/* The file or folder that the player chose for the game of this id, or "". */
thock_path thock_stored_place(const char *id);
thock_status thock_store_place(const char *id, const char *place, thock_error *error);

/* set-ups.json, which the journal and the places have replaced. Retiring keeps its places. */
thock_status thock_read_set_ups(json_t **root, thock_error *error);
void thock_retire_set_ups(void);

/* A member's text, or "". */
const char *thock_stored_text(const json_t *object, const char *name);

/* Any bytes as text that JSON can hold, with %XX for those that it cannot; and back. The caller
 * frees the result, which is NULL when memory runs out. */
char *thock_escape_bytes(const char *bytes, size_t size);
char *thock_unescape_bytes(const char *text, size_t *size);

/* The same for a path or a name. */
json_t *thock_bytes_json(const char *text);
thock_path thock_stored_bytes(const json_t *value);

/* An engine's file, escaped so. THOCK_BAD_FILE for one that is neither empty nor an export, unless
 * `force`. */
thock_status thock_read_engine_file(const char *path, bool force, char **escaped,
                                    thock_error *error);

#endif
