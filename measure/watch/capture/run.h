/* Presses keys in a running game, and captures what it plays and shows. */
#ifndef MEASURE_WATCH_CAPTURE_RUN_H
#define MEASURE_WATCH_CAPTURE_RUN_H

#include "measure/watch/capture/key_names.h"

enum { WATCH_DEFAULT_PRESSES = 24, WATCH_DEFAULT_GAP_MS = 600 };

typedef struct {
    const char *window; /* its title; NULL while thock waits for the game to get the focus */
    size_t presses;     /* so far */
} watch_progress;

typedef struct {
    watch_keys keys;
    size_t presses;
    double gap_ms;      /* the least between presses; each is up to half as long again */
    const char *window; /* a title or a part of one; NULL: the window in focus */
    bool by_hand;
    bool is_attended; /* someone is at a terminal, and can click on the game */
    bool (*progress)(void *user, const watch_progress *progress); /* false stops the run */
    void *user;
} watch_config;

/* A run that stops with enough presses to answer succeeds, and warns `interrupted`. Free the
 * capture whether this fails or not. */
thock_status watch_run(const watch_config *config, watch_capture *capture, thock_notices *notices,
                       thock_error *error);

#endif
