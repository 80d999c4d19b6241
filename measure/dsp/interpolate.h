/* A signal between its frames. Exact to -70 dB up to 0.42 of the sample rate. */
#ifndef MEASURE_DSP_INTERPOLATE_H
#define MEASURE_DSP_INTERPOLATE_H

#include "measure/dsp/signal.h"

/* The frames on each side that a value depends on. */
enum { THOCK_INTERPOLATION_REACH = 32 };

double thock_interpolate(thock_signal signal, double frame);

/* A signal's value at one place, with its first and second derivative per frame. */
typedef struct {
    double frame, value, slope, curvature;
} thock_point;

thock_point thock_point_at(thock_signal signal, double frame);

/* The peak, or trough, that is within a frame of `frame`. */
thock_point thock_refine_peak(thock_signal signal, int64_t frame);

/* A table for reading many frames quickly, to 0.0005 frame. NULL when memory runs out; release it
 * with free(). */
typedef struct thock_interpolator thock_interpolator;

thock_interpolator *thock_interpolator_create(void);

/* values[i] is the signal at frame + i * step. It does not filter: keep `step` near 1, or below. */
void thock_interpolator_read(const thock_interpolator *interpolator, thock_signal signal,
                             double frame, double step, float *values, size_t count);

/* A delay that changes steadily: frame t comes `frames + drift * (t - pivot)` late. */
typedef struct {
    double frames;
    double drift; /* frames per frame: 1e-6 is 1 ppm */
    double pivot;
} thock_lag;

static inline double thock_lag_at(thock_lag lag, double frame)
{
    return lag.frames + lag.drift * (frame - lag.pivot);
}

/* A new signal: the frames `span` of `signal` made late by `lag`. */
thock_signal thock_delayed(thock_signal signal, thock_lag lag, thock_span span);

#endif
