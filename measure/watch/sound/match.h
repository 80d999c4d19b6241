/* Where a known sound lies after each press, and whether that is beyond doubt. */
#ifndef MEASURE_WATCH_SOUND_MATCH_H
#define MEASURE_WATCH_SOUND_MATCH_H

#include "measure/watch/sound/take.h"

/* This much of a sound is matched. A game may cut it short, or play it anew, later on. */
enum { WATCH_PATTERN_MS = 250 };

typedef struct {
    double delay; /* frames from the press to the pattern's frame 0, where it fits best */
    double score;
    bool is_sure; /* it stands out of the music, and no other place comes near it */
} watch_match;

typedef struct {
    watch_match items[WATCH_MAX_PRESSES];
} watch_matches;

/* Turns `pattern`, a copy of the common one, into the one to use for this press. */
typedef void watch_pattern_change(void *user, size_t press, thock_signal pattern);

/* `change` may be NULL. False when memory runs out. */
bool watch_match_pattern(const watch_take *take, thock_signal level, thock_signal pattern,
                         watch_pattern_change *change, void *user, watch_matches *matches);

/* The delays of the sure matches, and whether there are enough of them. */
watch_finding watch_judge_matches(const watch_take *take, const watch_matches *matches);

#endif
