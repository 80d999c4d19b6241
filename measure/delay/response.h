/* A path's impulse response: the correlation of a whitened pair. Its frames are lags. */
#ifndef MEASURE_DELAY_RESPONSE_H
#define MEASURE_DELAY_RESPONSE_H

#include "measure/delay/pair.h"

/* What follows a path's direct sound within this time is its echo, whatever its level. */
#define DELAY_PATH_MS 50.0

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

/* The wave's RMS at `lags`, which a few arrivals among them do not move. */
double delay_noise_in(const delay_response *response, thock_span lags);

/* The wave's RMS ahead of any path that has a peak at `lag`. */
double delay_noise_before(const delay_response *response, int64_t lag);

/* Where the recording starts too late to show the noise ahead of `lag`, takes for it the level
 * that two unrelated signals of this loudness would give. */
void delay_bound_noise(delay_response *response, const delay_pair *pair, int64_t lag);

/* A new signal: the wave at the lags `path`, silenced wherever it is only noise. */
thock_signal delay_clear_taps(const delay_response *response, thock_span path);

/* Takes out of the pair's recording the sound that comes by the lags `path`. What the reference
 * adds to the noise by its chance likeness to itself goes with it, and fainter paths appear. */
void delay_subtract_path(delay_pair *pair, const delay_response *response, thock_span path);

/* The most alike that the reference is to itself at any of `distances`, from 0 to 1. */
double delay_self_likeness(const delay_pair *pair, thock_span distances);

#endif
