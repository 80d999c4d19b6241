/* Where a path's sound begins: the decision on the first arrival.
 *
 * A correlation rings as much before each arrival as after it, at every period of a voice or a
 * note. So the reference is first divided out, as far as the noise allows, and what is left of the
 * ringing is given minimum phase. Ahead of the first arrival there is then only noise.
 *
 * The direct sound is the first arrival within 20 dB of the strongest. It is sure once something
 * stands well above all that came before it. Whatever comes earlier and could be the direct sound
 * stays a candidate, and the ± must reach back to it. */
#ifndef MEASURE_DELAY_ONSET_H
#define MEASURE_DELAY_ONSET_H

#include "measure/delay/response.h"

typedef struct {
    delay_response wide; /* at all the lags that were asked for */
    delay_response path; /* a view of it around the peak, from where the recording can show that */
    delay_response lone; /* how a lone arrival at lag 0 looks in it */
} delay_deconvolution;

/* The causal response around `lag`, where the pair's correlation is strongest. False when memory
 * runs out. Free `wide` and `lone` in either case. */
bool delay_deconvolve(const delay_pair *pair, int64_t lag, thock_span lags,
                      delay_deconvolution *result);

/* Lags of peaks of the envelope. */
typedef struct {
    bool clear;       /* the path stands above the noise; if not, the rest is only a guess */
    int64_t direct;   /* the first sure arrival */
    int64_t earliest; /* the first candidate that shows above the noise */
    int64_t masked;   /* the first that the noise leaves room for, if the path has loud echoes */
    double noise;     /* the wave's RMS ahead of them */
    double peak_to_noise;
} delay_onset;

#define DELAY_NO_EDGE INT32_MIN

/* Of the path that has a peak near `lag`. `periodicity`, from 0 to 1, is how nearly the reference
 * repeats within a path's length: a gain that changes copies such a sound ahead of itself, so an
 * early peak needs more to be sure. A peak at `edge`, the lag at which the recording and its noise
 * start, is only a candidate. */
delay_onset delay_find_onset(const delay_response *response, int64_t lag, double periodicity,
                             int64_t edge);

/* Whether echoes follow the direct sound at that lag. */
bool delay_reverberates(const delay_response *response, int64_t direct);

#endif
