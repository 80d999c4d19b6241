/* Captures what a running game plays and shows, and presses its keys if any are named. */
#ifndef MEASURE_CAPTURE_RUN_H
#define MEASURE_CAPTURE_RUN_H

#include "measure/capture/capture.h"

/* The keys to press, by X's names for them on every system. */
typedef struct {
    char names[CAPTURE_MAX_KEYS][32];
    size_t count;
    bool has_point; /* a click goes to `x` and `y` within the window, and not to its middle */
    int x, y;
} capture_keys;

/* The name that stands for the mouse's left button. */
bool capture_is_click(const char *name);

/* Reads "Down,Up". The usual keys may be typed in any letter case, and Enter, Esc, Ctrl, Shift
 * and Alt are understood. Whether any other exists is for the desktop to say. */
thock_status capture_parse_keys(const char *list, capture_keys *keys, thock_error *error);

/* THOCK_BAD_ARGUMENT, with the nearest usual name. */
thock_status capture_unknown_key(const char *name, thock_error *error);

enum { CAPTURE_DEFAULT_PRESSES = 24, CAPTURE_DEFAULT_GAP_MS = 600 };

typedef enum { CAPTURE_WANTS_FOCUS, CAPTURE_WANTS_PERMISSION, CAPTURE_RUNNING } capture_stage;

typedef struct {
    capture_stage stage;
    const char *window; /* its title, once it is chosen */
    size_t presses;     /* so far */
    double seconds;     /* of sound, so far */
} capture_progress;

typedef struct {
    capture_keys keys;
    size_t presses;
    double seconds;     /* to watch for, if no key is named */
    double gap_ms;      /* the least between presses; each is up to half as long again */
    const char *window; /* a title or a part of one; NULL: the window in focus */
    bool by_hand;
    bool is_attended; /* someone is at a terminal, and can click on the game */
    bool (*progress)(void *user, const capture_progress *progress); /* false stops the run */
    void *user;
} capture_config;

/* A run that stops with enough presses to answer succeeds, with a notice of why. Free the
 * capture whether this fails or not. */
thock_status capture_run(const capture_config *config, game_capture *capture,
                         thock_notices *notices, thock_error *error);

#endif
