/* Correlation and its relatives. A signal that is returned is a new one. */
#ifndef MEASURE_DSP_CORRELATE_H
#define MEASURE_DSP_CORRELATE_H

#include "measure/dsp/signal.h"

/* The sum over t of reference[t] * recording[t + lag], for each of `lags`. It peaks at the lag by
 * which the recording is late. Memory grows with the number of lags, not with the signals. */
thock_signal thock_correlate(thock_signal reference, thock_signal recording, thock_span lags);

/* The same with a plan that is kept, for many calls of like size. NULL when memory runs out. */
typedef struct thock_correlator thock_correlator;

thock_correlator *thock_correlator_create(size_t usual_reference_frames, size_t max_lags);
void thock_correlator_destroy(thock_correlator *correlator);

/* Fills `result`, whose span gives the lags. Allocates nothing. */
void thock_correlator_run(thock_correlator *correlator, thock_signal reference,
                          thock_signal recording, thock_signal result);

/* The frames `span` of `signal` as heard through `response`. */
thock_signal thock_convolve(thock_signal signal, thock_signal response, thock_span span);

/* The Hilbert transform: every frequency turned by a quarter of a cycle. */
thock_signal thock_quadrature(thock_signal signal);

/* The magnitude of the analytic signal: the shape of a peak, whatever its phase. */
thock_signal thock_envelope(thock_signal signal);

#endif
