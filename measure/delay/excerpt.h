/* Looks for one excerpt of a reference in a recording, and works out what happened when only a
 * part of it is there: an output woke late, the delay stepped, or the sound was cut off. */
#ifndef MEASURE_DELAY_EXCERPT_H
#define MEASURE_DELAY_EXCERPT_H

#include "calib/support/error.h"
#include "measure/delay/search.h"

enum { DELAY_SAMPLES_PER_PART = 8 };

/* The delays of up to three parts of an excerpt, if they do not lie on one line. */
typedef struct {
    delay_sample items[3 * DELAY_SAMPLES_PER_PART];
    size_t count;
} delay_part_samples;

/* The match's outcome is never DELAY_PARTIAL. Warns `late_start` and `faded`. False when memory
 * runs out. */
bool delay_find_excerpt(thock_signal excerpt, const delay_source *recording, thock_span lags,
                        delay_match *match, delay_part_samples *parts, thock_notices *notices);

/* Fades both ends of a part that was cut out of a sound, so that they do not click. */
void delay_soften_cuts(thock_signal part, double sample_rate);

#endif
