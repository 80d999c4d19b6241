/* Where a path's sound begins in a response: the decision on the first arrival.
 *
 * The direct sound is the first arrival within 20 dB of the strongest. It is sure once something
 * stands well above all that came before it. Whatever comes earlier and could be the direct sound
 * stays a candidate, and the ± must reach back to it. */
#ifndef MEASURE_DELAY_ONSET_H
#define MEASURE_DELAY_ONSET_H

#include "measure/delay/response.h"

/* Lags of peaks of the envelope. */
typedef struct {
    bool clear;       /* the path stands above the noise; if not, the rest is only a guess */
    int64_t direct;   /* the first sure arrival */
    int64_t earliest; /* the first candidate that shows above the noise */
    int64_t hidden;   /* the first that the noise leaves room for, if the path has loud echoes */
    double noise;     /* the wave's RMS ahead of them */
    double peak_to_noise;
} delay_onset;

#define DELAY_NO_EDGE INT32_MIN

/* Of the path that has a peak near `lag`. Ringing ahead of a pulse counts as a candidate, so the
 * answer is finest on a response from deconvolve.h. `periodicity`, from 0 to 1, is how nearly the
 * reference repeats within a path's length: a gain that changes copies such a sound ahead of
 * itself, so that an early peak needs more to be sure. One at `edge`, the lag at which the
 * recording starts, is only a candidate, since its noise starts there too; DELAY_NO_EDGE if that is
 * of no concern. */
delay_onset delay_find_onset(const delay_response *response, int64_t lag, double periodicity,
                             int64_t edge);

#endif
