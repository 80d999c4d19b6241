/* Where a known sound lies after each cue, and whether that is beyond doubt. */
#ifndef MEASURE_EFFECT_MATCH_H
#define MEASURE_EFFECT_MATCH_H

#include "measure/effect/take.h"

/* This much of a sound is matched. A game may cut it short, or play it anew, later on. */
enum { EFFECT_PATTERN_MS = 250 };

typedef struct {
    double delay; /* frames from the cue to the pattern's frame 0, where it fits best */
    double score;
    bool is_sure; /* it stands out of the music, and no other place comes near it */
} effect_match;

typedef struct {
    effect_match items[MAX_CUES];
} effect_matches;

/* Turns `pattern`, a copy of the common one, into the one to use for this cue. */
typedef void effect_pattern_change(void *user, size_t cue, thock_signal pattern);

/* `change` may be NULL. False when memory runs out. */
bool effect_match_pattern(const effect_take *take, thock_signal level, thock_signal pattern,
                          effect_pattern_change *change, void *user, effect_matches *matches);

/* The delays of the sure matches, and whether there are enough of them. */
effect_finding effect_judge_matches(const effect_take *take, const effect_matches *matches);

#endif
