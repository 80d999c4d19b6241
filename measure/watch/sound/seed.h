/* First guesses at a sound that is not known: snippets that recur after the presses, and not at
 * other times. */
#ifndef MEASURE_WATCH_SOUND_SEED_H
#define MEASURE_WATCH_SOUND_SEED_H

#include "measure/watch/sound/take.h"

enum { WATCH_SEEDS = 3 };

typedef struct {
    double score;
    double delays[WATCH_MAX_PRESSES]; /* of the snippet's best likeness after each press */
} watch_seed;

/* Fills WATCH_SEEDS seeds, each from another press, the best first. False when memory runs out. */
bool watch_find_seeds(const watch_take *take, thock_signal level, watch_seed *seeds);

#endif
