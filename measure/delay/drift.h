/* The straight line that a delay follows through the slices. */
#ifndef MEASURE_DELAY_DRIFT_H
#define MEASURE_DELAY_DRIFT_H

#include "measure/delay/slices.h"

typedef struct {
    thock_lag lag; /* its pivot is where the delay is known best */
    double sd_frames, drift_sd;
} delay_line;

/* Climbs from `start`, which is within half a cycle, to the line on which the slices add up to
 * the highest pulse. The SDs come from how the slices scatter about it, so they hold for any kind
 * of noise: hiss, a codec's, a room's, or a delay that wobbles. */
delay_line delay_align_slices(const delay_slices *slices, thock_lag start);

typedef enum {
    DELAY_NO_PULSE,       /* near the guess; the lag is the guess's, with no drift */
    DELAY_DRIFT_DOUBTFUL, /* it is within its own doubt */
    DELAY_DRIFT_SLIGHT,   /* the pulse is nearly as high without it */
    DELAY_DRIFT_EVIDENT
} delay_drift_finding;

typedef struct {
    thock_lag lag;
    delay_drift_finding finding;
} delay_drift_search;

/* Tries every drift on the strongest pulse near `guess`. False when memory runs out. */
bool delay_search_drift(const delay_pair *pair, thock_lag guess, delay_drift_search *found);

/* Stretches the pair's reference about the pivot, which leaves a delay that is constant. */
void delay_remove_drift(delay_pair *pair, thock_lag lag);

#endif
