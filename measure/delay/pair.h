/* What was played and what was heard, at one rate. */
#ifndef MEASURE_DELAY_PAIR_H
#define MEASURE_DELAY_PAIR_H

#include "calib/support/units.h"
#include "measure/dsp/signal.h"

/* The most that the two ends' clocks may differ. */
#define DELAY_MAX_DRIFT 600e-6

/* What follows a path's direct sound within this time is its echo, whatever its level. */
#define DELAY_PATH_MS 50.0

/* How long before its peak a loudspeaker's pulse may begin. */
#define DELAY_PULSE_MS 2.0

typedef struct {
    thock_signal reference, recording;
    double sample_rate;
} delay_pair;

static inline int64_t frames_in(double seconds, double sample_rate)
{
    return llround(seconds * sample_rate);
}

static inline int64_t whole_frames(double ms, double sample_rate)
{
    return (int64_t)ceil(frames_from_ms(ms, sample_rate));
}

/* How far on each side of a path others are sought, and a step. High rates are bound by memory. */
static inline int64_t delay_search_reach(double sample_rate)
{
    return frames_in(2.5, fmin(sample_rate, 96000));
}

/* Where `reference` can come at one of `lags`, with a margin that shows the noise. */
static inline thock_span delay_arrival_span(thock_signal reference, thock_span lags,
                                            double sample_rate)
{
    thock_span played = thock_signal_span(reference);
    return thock_span_widened((thock_span){played.first + lags.first, played.end + lags.end},
                              whole_frames(4 * DELAY_PATH_MS, sample_rate));
}

/* False when memory ran out for either signal. */
static inline bool delay_pair_ok(const delay_pair *pair)
{
    return pair->reference.samples && pair->recording.samples;
}

static inline void delay_pair_free(delay_pair *pair)
{
    thock_signal_free(&pair->reference);
    thock_signal_free(&pair->recording);
}

/* The part of the reference that falls within the recording when it comes `lag` late. */
static inline thock_signal delay_covered_reference(const delay_pair *pair, int64_t lag)
{
    return thock_signal_view(pair->reference,
                             thock_span_shifted(thock_signal_span(pair->recording), -lag));
}

static inline double delay_covered_energy(const delay_pair *pair, int64_t lag)
{
    return thock_signal_energy(delay_covered_reference(pair, lag));
}

#endif
