/* First guesses at a sound that is not known: snippets that recur after the cues, and not at
 * other times. */
#ifndef MEASURE_EFFECT_SEED_H
#define MEASURE_EFFECT_SEED_H

#include "measure/effect/take.h"

enum { EFFECT_SEEDS = 3 };

typedef struct {
    double score;
    double delays[MAX_CUES]; /* of the snippet's best likeness after each cue */
} effect_seed;

/* Fills EFFECT_SEEDS seeds, each from another cue, the best first. False when memory runs out. */
bool effect_find_seeds(const effect_take *take, thock_signal level, effect_seed *seeds);

#endif
