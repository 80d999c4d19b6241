/* The one search: where a sound lies in a source of any length. A coarse pass correlates a low band
 * of each block at several drifts, so its time grows linearly and it reads the source once. The
 * estimator then examines the best candidate. */
#ifndef MEASURE_DELAY_SEARCH_H
#define MEASURE_DELAY_SEARCH_H

#include "measure/delay/estimate.h"
#include "measure/delay/source.h"

enum { DELAY_MAX_DRIFTS = 40 };

/* {sound} is right for the probe. */
typedef struct {
    thock_signal sound;
    bool is_tone;  /* nearly all at one pitch, so only its starts and stops tell the delay */
    double top_hz; /* the coarse pass must reach this high to hear enough of it */
} delay_reference;

/* {0} tries every drift between two clocks, below 2.7 kHz, which loudspeakers and calls pass. */
typedef struct {
    const double *drifts;
    size_t drift_count;
    double sample_rate; /* to decimate to */
    int64_t apart;      /* of the runner-up from the best; 0: half of delay_search_reach */
} delay_coarse_plan;

typedef struct {
    thock_lag lag;
    size_t channel;
    double sigmas, gain; /* both 0 where the source is silent */
    delay_runner_up runner_up;
} delay_candidate;

/* How far on each side of a path others are sought, and a step. High rates are bound by memory. */
static inline int64_t delay_search_reach(double sample_rate)
{
    return frames_in(2.5, fmin(sample_rate, 96000));
}

/* The coarse pass, the estimator near its candidate, and the two together. Each is false when
 * memory runs out, or had run out for the reference's sound. */
bool delay_find_candidate(const delay_reference *reference, const delay_source *source,
                          thock_span lags, delay_coarse_plan plan, delay_candidate *best);
bool delay_examine(const delay_reference *reference, const delay_source *source,
                   delay_candidate candidate, thock_span lags, delay_estimate *estimate);
bool delay_search(const delay_reference *reference, const delay_source *source, thock_span lags,
                  delay_estimate *estimate);

/* Searches every channel but that of `estimate`, and merges what it finds. */
bool delay_search_other_channels(const delay_reference *reference, const delay_source *source,
                                 thock_span lags, delay_estimate *estimate);

/* Adds the arrivals of `other`, from another channel. If that is the stronger, it takes the place
 * of `estimate`, and the result is true. */
bool delay_merge_channel(delay_estimate *estimate, const delay_estimate *other);

#endif
