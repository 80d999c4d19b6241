/* The games and engines that thock exports to. Each is one row in games.c.
 * export.h changes one game, and switch.h all of them; planner.h tells how. */
#ifndef CALIB_GAMES_GAMES_H
#define CALIB_GAMES_GAMES_H

#include "calib/engines/engines.h"
#include "calib/games/settings/settings.h"

enum {
    THOCK_MAX_GAME_KEYS = 3,
    THOCK_MAX_GAME_PLACES = 8,
    THOCK_MAX_IDENTIFYING_KEYS = 10,
    THOCK_MAX_GAME_PROGRAMS = 2
};

typedef enum {
    THOCK_GAME_FILE,    /* thock edits its settings file */
    THOCK_GAME_TYPE_IN, /* the player types the value into the game */
    THOCK_GAME_ENGINE   /* thock makes a file for a game's maker to load */
} thock_game_kind;

/* Each is positive when late. */
typedef enum {
    THOCK_QUANTITY_AUDIO,
    THOCK_QUANTITY_VIDEO,
    THOCK_QUANTITY_AUDIO_MINUS_VIDEO,
    THOCK_QUANTITY_ROUND_TRIP,
    THOCK_QUANTITY_ROUND_TRIP_PAST_FIRST_KEY /* less what the game's first key delays already */
} thock_quantity;

typedef enum {
    THOCK_FORM_WHOLE_MS,
    THOCK_FORM_WHOLE_MS_POINT_ZERO,
    THOCK_FORM_SECONDS
} thock_value_form;

typedef struct {
    const char *name;  /* in the file */
    const char *label; /* for the player */
    thock_quantity quantity;
    int sign; /* +1 if the game wants a positive value for late, -1 if negative, 0 if unknown */
    thock_value_form form;
    double min_ms, max_ms; /* infinite where the game has no limit */
    double default_ms;     /* what the game uses when the key is absent */
    bool judges;           /* the one key that moves the mean hit error */
} thock_game_key;

/* A folder may start with ~ or $VARIABLE, and end in * to take each that starts so. */
typedef struct {
    const char *folder;
    const char *only_with; /* a file or folder that must be in it, or NULL */
} thock_game_place;

typedef struct thock_game_quirks thock_game_quirks;

/* Each list ends at its first NULL name. */
typedef struct {
    const char *id;
    const char *name;
    thock_game_kind kind;
    const char *source; /* what establishes the sign */
    thock_game_key keys[THOCK_MAX_GAME_KEYS];
    thock_game_key buffer; /* the key that names its own sound buffer, if it has one */
    bool removes_reported; /* it takes the driver's reported latency out by itself */
    bool one_offset;       /* its only key moves picture and judging together */
    const char *doubt;     /* a sentence on what thock does not know of it, or NULL */
    const char *advice;    /* a sentence, or NULL */
    const char *programs[THOCK_MAX_GAME_PROGRAMS]; /* their names, without an ending */

    const char *file_name;
    const char *subfolder; /* where the file lies in a place, or NULL */
    thock_game_place places[THOCK_MAX_GAME_PLACES];
    const char *steam_folder; /* its folder in a Steam library, or NULL */
    thock_settings_syntax syntax;
    const char *section;
    const char *identifying_keys[THOCK_MAX_IDENTIFYING_KEYS]; /* any two, in `section` */
    bool omits_defaults;     /* so a missing key is no sign of an old version */
    bool rejects_repeats;    /* it does not read the last of two equal keys */
    bool whole_numbers_only; /* it reads a number with a point as the default */
    const thock_game_quirks *quirks;

    const char *menu; /* where to type, if it has no file or that is not found; else NULL */

    const thock_engine_format *engine;
} thock_game;

size_t thock_game_count(void);
const thock_game *thock_game_at(size_t index);

/* NULL for an unknown id. */
const thock_game *thock_game_with_id(const char *id);

size_t thock_game_key_count(const thock_game *game);

/* The index of the key that moves the mean hit error. */
size_t thock_game_judging_key(const thock_game *game);

/* False for a game whose values can only be remembered and put back. */
bool thock_game_has_sign(const thock_game *game);

#endif
