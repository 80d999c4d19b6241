/* What was played and what was heard, and the impulse response of the path between them. */
#ifndef MEASURE_DELAY_RESPONSE_H
#define MEASURE_DELAY_RESPONSE_H

#include "calib/support/units.h"
#include "measure/dsp/signal.h"

#define DELAY_MAX_DRIFT 600e-6  /* between the two ends' clocks */
#define DELAY_PATH_MS 50.0      /* what follows a direct sound within this is its echo */
#define DELAY_PULSE_MS 2.0      /* how long before its peak a loudspeaker's pulse may begin */
#define DELAY_LOUD_SHARE 0.316  /* -10 dB: a level that counts beside another */
#define DELAY_FAINT_SHARE 0.1   /* -20 dB: the weakest direct sound, and the foot of a peak */
#define DELAY_NEARLY_ALL 0.9    /* of a sound: what is left out changes no figure */
#define DELAY_REPEATS 0.3       /* an autocorrelation at which a reference is taken to repeat */
#define DELAY_RARE_SIGMAS 5.5   /* noise reaches it somewhere in one path of a thousand */
#define DELAY_CLEAR_SIGMAS 7.0  /* and this nowhere in the 10^8 lags of an hour */
enum { DELAY_MIN_FRAMES = 64 }; /* the shortest sound that can be timed */

static inline int64_t frames_in(double seconds, double sample_rate)
{
    return llround(seconds * sample_rate);
}

static inline int64_t whole_frames(double ms, double sample_rate)
{
    return (int64_t)ceil(frames_from_ms(ms, sample_rate));
}

/* Both are at one rate. A new pair lacks the samples of one or both when memory ran out. */
typedef struct {
    thock_signal reference, recording;
    double sample_rate;
} delay_pair;

void delay_pair_free(delay_pair *pair);

/* The part of the reference that falls within the recording when it comes `lag` late. */
thock_signal delay_covered_reference(const delay_pair *pair, int64_t lag);

/* Where `reference` can come at one of `lags`, with a margin that shows the noise. */
thock_span delay_arrival_span(thock_signal reference, thock_span lags, double sample_rate);

/* The most alike that a sound is to itself at any of `distances`, from 0 to 1. */
double delay_autocorrelation(thock_signal sound, thock_span distances);

/* Its frames are lags. The envelope has no samples when memory ran out. */
typedef struct {
    thock_signal wave, envelope;
    double sample_rate;
} delay_response;

/* Takes over `wave`. */
delay_response delay_response_from(thock_signal wave, double sample_rate);
void delay_response_free(delay_response *response);

/* The pair's correlation at `lags`, and far enough before them to show the noise. */
delay_response delay_response_of(const delay_pair *pair, thock_span lags);

static inline double delay_level_at(const delay_response *response, int64_t lag)
{
    return thock_signal_at(response->envelope, lag);
}

static inline double delay_level_in(const delay_response *response, thock_span lags)
{
    return thock_signal_peak_in(response->envelope, lags);
}

/* The highest peak of the envelope at `lags`, and the highest that is not at `own`. */
int64_t delay_strongest_in(const delay_response *response, thock_span lags);
int64_t delay_strongest_outside(const delay_response *response, thock_span lags, thock_span own);

/* The peak of the envelope that is reached by going uphill from `lag`. */
int64_t delay_climb(const delay_response *response, int64_t lag);

/* The top of the envelope's peak at `lag`, between frames. */
double delay_envelope_peak(const delay_response *response, int64_t lag);

/* The wave's RMS ahead of any path that has a peak at `lag`. */
double delay_noise_before(const delay_response *response, int64_t lag);

#endif
