/* From a profile to a game's own keys, units and signs: plan a change, show it, apply it. */
#ifndef CALIB_GAMES_EXPORT_H
#define CALIB_GAMES_EXPORT_H

#include "calib/games/difference.h"
#include "calib/games/game_file.h"
#include "calib/games/locate.h"

#include <thock/profile.h>

/* Where a plan's new values come from. */
typedef enum {
    THOCK_BASIS_PRESENT,     /* the game's own, with the player's corrections if there are any */
    THOCK_BASIS_FIRST_GUESS, /* one profile, which lacks the game's buffer and holds a habit */
    THOCK_BASIS_REMEMBERED,  /* what was tuned on that profile */
    THOCK_BASIS_SHIFTED,     /* the game's own, moved by the difference between two profiles */
    THOCK_BASIS_UNTUNED,     /* nothing is remembered and the sign is unknown, so nothing moves */
    THOCK_BASIS_UNDO
} thock_basis;

typedef struct {
    bool given;
    double ms; /* in the game's sign */
} thock_given_value;

typedef struct {
    const thock_game *game;
    const char *settings_path;    /* a file, or the game's folder; NULL: the usual places */
    bool by_hand;                 /* look for no file, and say what to type */
    const thock_profile *profile; /* NULL: correct the game's present value by `played_late_ms` */
    bool switches;                /* move the game to `profile`, rather than guess from it alone */
    double played_late_ms;        /* the mean hit error; negative is early */
    thock_given_value current;    /* of the judging key, for a game that is typed into */
    thock_given_value typed[THOCK_MAX_GAME_KEYS]; /* these win over all else */
    bool force;                                   /* an engine's file may replace any other */
} thock_export_request;

typedef struct {
    size_t index;    /* among the game's keys */
    const char *key; /* its name in the file, or its label where the player types it */
    char old_text[THOCK_VALUE_TEXT_BYTES];
    char new_text[THOCK_VALUE_TEXT_BYTES];
    double old_ms, new_ms; /* NaN where unknown */
    bool has_old;          /* false: absent from the file, or unknown */
    bool relative;         /* the new value is to be added to one that thock does not know */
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
    thock_basis basis;
    bool by_hand;                    /* the player types the values into the game */
    char path[THOCK_MAX_PATH_BYTES]; /* "" if by hand */
    thock_export_change changes[THOCK_MAX_GAME_KEYS];
    size_t change_count;
    thock_kept_key kept[THOCK_MAX_GAME_KEYS]; /* left alone */
    size_t kept_count;
    double present_ms[THOCK_MAX_GAME_KEYS]; /* of each key; NaN where unknown */
    char from[THOCK_PROFILE_TEXT_BYTES];    /* the profile that it is on; "" if unknown */
    char to[THOCK_PROFILE_TEXT_BYTES];      /* the one that it ends on; "" if it stays */
    char start[THOCK_PROFILE_TEXT_BYTES];   /* the one whose value a shift starts from */
    /* The part of a shift that the game makes by itself, from the latency that it is told. */
    double allowed_ms, allowed_margin_ms;
    thock_missing missing;                     /* after THOCK_NOT_MEASURED from a shift */
    thock_notices notes;                       /* true of the game; `close_game` comes first */
    thock_notices notices;                     /* about this file or profile */
    char content[THOCK_MAX_ENGINE_FILE_BYTES]; /* an engine's whole file */
    bool written;

    /* For thock_export_apply. */
    thock_path given;   /* the request's settings_path, or "" */
    thock_values after; /* every key's value; after THOCK_OUT_OF_RANGE, the one that was wanted */
    unsigned tuned, guessed, forgets; /* as in thock_event */
    unsigned anchors;                 /* keys whose present values become tuned on `from` */
    double late_ms;
    int64_t undoes; /* a batch */
    bool force;
} thock_export_plan;

/* Writes nothing. THOCK_OUT_OF_RANGE, THOCK_NOT_MEASURED, THOCK_AMBIGUOUS (the game's sign, or the
 * profile that it is on, is unknown), THOCK_BAD_FILE (not this game's), or a failure to find or
 * read the file. After a failure, only the plan's warnings and present values are of use. */
thock_status thock_plan_export(const thock_export_request *request, thock_export_plan *plan,
                               thock_error *error);

/* Plans to take back the last write that still shows, and to keep whatever else the game has saved
 * since. THOCK_NOT_FOUND if there is none. */
thock_status thock_plan_undo(const thock_game *game, const char *settings_path,
                             thock_export_plan *plan, thock_error *error);

/* Writes the plan's changes whole or not at all, so that they can be undone. For a game that is
 * typed into, it records them. Refuses if one of the values has changed since it was planned, and
 * with THOCK_NOT_READY if the file is that of a running game. */
thock_status thock_export_apply(thock_export_plan *plan, thock_error *error);

/* Whether the plan only has a step to add, for a typed-in game whose value thock does not know. */
bool thock_is_step(const thock_export_plan *plan);

/* The plan's change of the key with this index, or NULL. */
const thock_export_change *thock_change_of(const thock_export_plan *plan, size_t index);

#endif
