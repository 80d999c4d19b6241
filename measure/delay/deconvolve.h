/* A path's impulse response in which nothing comes before its cause.
 *
 * A correlation shows each arrival as a pulse that rings as much before it as after it, at every
 * period of a voice or a note. Here the reference is divided out as far as the noise allows, and
 * what is left of the pulse is given minimum phase, which puts all of its ringing after its start.
 * Ahead of the first arrival there is then only noise. */
#ifndef MEASURE_DELAY_DECONVOLVE_H
#define MEASURE_DELAY_DECONVOLVE_H

#include "measure/delay/response.h"

typedef struct {
    delay_response wide;  /* at all the lags that were asked for */
    delay_response path;  /* a view of it around the peak, from where the recording can show that */
    delay_response pulse; /* how a lone arrival at lag 0 looks in it */
} delay_deconvolution;

/* The response around `lag`, where the pair's correlation is strongest. False when memory runs
 * out. Free it in either case. */
bool delay_deconvolve(const delay_pair *pair, int64_t lag, thock_span lags,
                      delay_deconvolution *result);
void delay_deconvolution_free(delay_deconvolution *result);

#endif
