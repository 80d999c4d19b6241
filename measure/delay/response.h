/* A path's impulse response: the correlation of a whitened pair. Its frames are lags. */
#ifndef MEASURE_DELAY_RESPONSE_H
#define MEASURE_DELAY_RESPONSE_H

#include "measure/delay/pair.h"

/* -10 dB: an echo this loud chains back to its source, and a peak this far above all that came
 * before it starts a path. */
#define DELAY_LOUD_SHARE 0.316

/* A reference whose autocorrelation is this high at some distance repeats there. */
#define DELAY_REPEATS 0.3

typedef struct {
    thock_signal wave, envelope;
    double sample_rate;
    double least_noise; /* see delay_bound_noise */
} delay_response;

/* The response at `lags`, and far enough before them to show the noise. Its envelope has no
 * samples when memory ran out. */
delay_response delay_response_of(const delay_pair *pair, thock_span lags);
void delay_response_free(delay_response *response);

static inline double delay_level_at(const delay_response *response, int64_t lag)
{
    return thock_signal_at(response->envelope, lag);
}

static inline int64_t delay_strongest_in(const delay_response *response, thock_span lags)
{
    return thock_signal_peak_frame(thock_signal_view(response->envelope, lags));
}

static inline double delay_level_in(const delay_response *response, thock_span lags)
{
    return thock_signal_peak_in(response->envelope, lags);
}

/* The top of the envelope's peak at `lag`, between frames. */
double delay_envelope_peak(const delay_response *response, int64_t lag);

/* The peak of the envelope that is reached by going uphill from `lag`. */
int64_t delay_climb(const delay_response *response, int64_t lag);

/* The wave's RMS ahead of any path that has a peak at `lag`. */
double delay_noise_before(const delay_response *response, int64_t lag);

/* Where the recording starts too late to show the noise ahead of `lag`, takes for it the level
 * that two unrelated signals of this loudness would give. */
void delay_bound_noise(delay_response *response, const delay_pair *pair, int64_t lag);

/* The most alike that a sound is to itself at any of `distances`, from 0 to 1. */
double delay_autocorrelation(thock_signal sound, thock_span distances);

/* The strongest peak at `lags` outside `own`. */
int64_t delay_strongest_outside(const delay_response *response, thock_span lags, thock_span own);

#endif
