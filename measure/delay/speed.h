/* Copies that run at another speed than their original, by more than two clocks ever differ. */
#ifndef MEASURE_DELAY_SPEED_H
#define MEASURE_DELAY_SPEED_H

#include "measure/delay/scan.h"

typedef struct {
    double stretch;    /* the copy's length over the original's */
    const char *cause; /* as in "It runs slow, as ..." */
} delay_speed;

/* Sets *speed to the usual change of speed at which the reference is clearest in the recording, or
 * to NULL if it is no clearer at any than at its own. False when memory runs out. */
bool delay_guess_speed(const delay_source *reference, const delay_source *recording,
                       const delay_speed **speed);

#endif
