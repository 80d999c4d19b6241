/* From a profile to a game's own keys, units and signs: plan a change, show it, apply it. */
#ifndef CALIB_EXPORT_EXPORT_H
#define CALIB_EXPORT_EXPORT_H

#include "calib/export/games.h"
#include "calib/os/files.h"

#include <thock/profile.h>

enum { THOCK_VALUE_TEXT_BYTES = 48, THOCK_MAX_ENGINE_FILE_BYTES = 8000 };

typedef struct {
    const thock_game *game;
    const char *settings_path;    /* a file, or the game's folder; NULL: the usual places */
    const thock_profile *profile; /* NULL: correct the game's present value by `played_late_ms` */
    double played_late_ms;        /* the mean hit error; negative is early */
    bool has_current;             /* for a type-in game, whose present value thock cannot read */
    double current_ms;
} thock_export_request;

typedef struct {
    const char *key;
    char old_text[THOCK_VALUE_TEXT_BYTES];
    char new_text[THOCK_VALUE_TEXT_BYTES];
    bool has_old;     /* false: absent from the file, or unknown */
    bool relative;    /* new_text is to be added to a present value that thock does not know */
    const char *unit; /* "ms" or "s" */
    int sign;         /* +1 if this key is positive for late; else -1 */
    char meaning[256];
} thock_export_change;

typedef struct {
    const char *key;
    bool already_right; /* else its quantity was not measured */
    char reason[256];
} thock_kept_key;

/* Holds no pointer but to static text, and no other line of the file than those of its keys. */
typedef struct {
    const thock_game *game;
    char path[THOCK_MAX_PATH_BYTES];   /* "" for a type-in game */
    char backup[THOCK_MAX_PATH_BYTES]; /* "" until one is made */
    char verdict[512];                 /* the measurement, in words */
    thock_export_change changes[THOCK_MAX_GAME_KEYS];
    size_t change_count;
    thock_kept_key kept[THOCK_MAX_GAME_KEYS]; /* left alone */
    size_t kept_count;
    thock_warnings notes;                      /* true of the game; `close_game` comes first */
    thock_warnings warnings;                   /* about this file or profile */
    char content[THOCK_MAX_ENGINE_FILE_BYTES]; /* an engine's whole file */
    bool written;
} thock_export_plan;

/* True if the game's settings file is in one of its usual places. */
bool thock_game_find_settings(const thock_game *game, char *path, size_t capacity);

/* Writes nothing. THOCK_OUT_OF_RANGE, THOCK_NOT_MEASURED, THOCK_AMBIGUOUS (the game's sign is not
 * established), THOCK_BAD_FILE (not this game's), or a failure to find or read the file. After a
 * failure, only the plan's warnings are of use. */
thock_status thock_plan_export(const thock_export_request *request, thock_export_plan *plan,
                               thock_error *error);

/* Writes the plan's changes whole or not at all, and keeps the file as it was for an undo.
 * Refuses if one of the values has changed since it was planned. */
thock_status thock_export_apply(thock_export_plan *plan, thock_error *error);

/* Takes back the last change, and keeps whatever else the game has saved since. `plan` tells what
 * was done. THOCK_NOT_FOUND if there is no backup. */
thock_status thock_export_undo(const thock_game *game, const char *settings_path,
                               thock_export_plan *plan, thock_error *error);

#endif
