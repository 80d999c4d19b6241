/* A simulated game as a recorder would film it, and what thock sync makes of that. */
#ifndef TESTS_SUPPORT_FILMED_GAME_H
#define TESTS_SUPPORT_FILMED_GAME_H

#include "measure/sync/sync.h"
#include "tests/support/watched_game.h"

typedef enum {
    FILM_FLASH,      /* a square lights, beside a larger lamp that blinks on its own */
    FILM_DARK_FLASH, /* the square goes dark */
    FILM_NOTES,      /* a note falls to the square, which then lights */
    FILM_ONLY_NOTES  /* and does not light */
} film_scene;

typedef struct {
    uint64_t seed;
    double seconds;     /* 0: 25 */
    double sample_rate; /* 0: 8,000 */
    double fps;         /* the recorder's; 0: the game's 60 */
    film_scene scene;
    double from_s; /* there is no hit before this */
    double beat_s; /* between hits; 0: from `gap_s` to twice that */
    double gap_s;  /* 0: 0.6 */
    double late_ms, drift_ppm, step_at_s, step_ms;
    double block_ms;      /* each sound waits for the next of these */
    double silent_from_s; /* not 0: no hit sounds after this */
    bool is_unrelated;    /* the sounds are another game's */
    effect_kind sound;
    double music_rms;
} filmed_game;

/* *truth_ms is the median from each flash's first recorded frame to its sound. Free the result. */
thock_status sync_filmed_game(const filmed_game *game, sync_result *result, double *truth_ms,
                              thock_notices *notices, thock_error *error);

#endif
