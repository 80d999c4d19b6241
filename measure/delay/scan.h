/* A quick search for roughly where a reference lies in a recording of any length. It reads the
 * recording in blocks, so its time grows linearly and its memory not at all. */
#ifndef MEASURE_DELAY_SCAN_H
#define MEASURE_DELAY_SCAN_H

#include "measure/dsp/interpolate.h"

typedef struct {
    /* Fills `to` with its span of one channel; silence where the recording has none. */
    void (*read)(void *user, size_t channel, thock_signal to);
    void *user;
    size_t channels;
    thock_span span;
    double sample_rate;
    size_t first_channel; /* of the `channels` that are listened to */
} delay_source;

/* A source over one signal for each channel, all of one span. It keeps the pointer. */
delay_source delay_source_of(thock_signal *channels, size_t count, double sample_rate);

typedef enum {
    /* Up to 2.7 kHz, which every loudspeaker and call passes, at every drift. */
    DELAY_SCAN_LOW_BAND,
    /* All frequencies, for a reference or a path with no bass; at no drift. */
    DELAY_SCAN_FULL_BAND,
    /* The same by loudness alone, for a tone, whose peak is broad. */
    DELAY_SCAN_TONE
} delay_scan_kind;

typedef struct {
    thock_lag lag;
    size_t channel;
    double score; /* SDs above the noise */
    double gain;
} delay_candidate;

enum { DELAY_MAX_CANDIDATES = 4 };

/* The best places on the best channel, in order, and more than `apart` from each other. */
typedef struct {
    delay_candidate items[DELAY_MAX_CANDIDATES];
    size_t count;
} delay_candidates;

/* False when memory runs out. */
bool delay_scan(thock_signal reference, const delay_source *source, thock_span lags, int64_t apart,
                delay_scan_kind kind, delay_candidates *found);

#endif
