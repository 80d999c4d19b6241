/* Saturation with no flat top: an error that goes with the cube of the sound, and against it. */
#ifndef MEASURE_GLITCH_REFERENCE_SATURATION_H
#define MEASURE_GLITCH_REFERENCE_SATURATION_H

#include "measure/dsp/signal.h"

/* Sums over a stretch of the expected sound x, its cube c and the error e. {0} is empty. */
typedef struct {
    thock_span span;
    double xx, xc, cc, xe, ce, ee;
    double peak, heard_peak;
} saturation_sums;

/* `expected` and `heard` have the same span. */
void saturation_add(saturation_sums *sums, thock_signal expected, thock_signal heard);

/* The share by which the highest crest was pressed down; 0 unless that explains the error. */
double saturation_of(const saturation_sums *sums);

#endif
