/* Linear prediction: what a sample should be, going by those before it. */
#ifndef MEASURE_DSP_PREDICTOR_H
#define MEASURE_DSP_PREDICTOR_H

#include "measure/dsp/signal.h"

enum { PREDICTOR_ORDER = 16 };

typedef struct {
    float taps[PREDICTOR_ORDER + 1]; /* of the error filter, the oldest sample's first */
} predictor;

/* `floor_share` is white noise, as a share of the power, that keeps empty bands from counting.
 * `scratch` has room for the signal. */
predictor predictor_fit(thock_signal signal, double floor_share, float *scratch);

/* The mean square of the prediction error over `span`. */
double predictor_error(const predictor *model, thock_signal signal, thock_span span);

/* Replaces the signal by its prediction error, whose spectrum is flat. */
void predictor_whiten(const predictor *model, thock_signal signal);

/* Solves normal equations in place: `matrix` is size × size, symmetric, with its lower half
 * filled in. A term that adds nothing to the earlier ones gets the weight 0. */
void solve_normal_equations(double *matrix, double *vector, size_t size);

#endif
