/* What the microphone hears, kept only as the RMS envelopes of two bands: the sound itself is gone
 * as soon as it has been heard. */
#ifndef MEASURE_CALIBRATION_ENVELOPE_H
#define MEASURE_CALIBRATION_ENVELOPE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Interleaved input, timed as the clicks are. */
typedef struct {
    const float *samples;
    size_t frames, channels;
    double sample_rate;
    int64_t first_ns;
} heard_block;

typedef enum { CLICK_BAND, CLACK_BAND } envelope_band;

enum {
    ENVELOPE_BANDS = 2,
    ENVELOPE_MIN_RATE = 16000,
    ENVELOPE_BINS_PER_MS = 4, /* as nearly as the rate allows */
    ENVELOPE_MAX_MOMENTS = 256
};

#define ENVELOPE_SILENCE 1e-6

typedef struct envelope_log envelope_log;

/* Holds some 90 s, which need not be unbroken. The caller frees it. NULL when memory runs out. */
envelope_log *envelope_create(void);

/* Ignores a rate under ENVELOPE_MIN_RATE. */
void envelope_add(envelope_log *log, const heard_block *block);

/* When the latest bin was heard; INT64_MIN before the first. */
int64_t envelope_end_ns(const envelope_log *log);

/* Whether nothing at all was heard, not even the noise of a room: the input is muted or barred. */
bool envelope_is_silent(const envelope_log *log);

/* `count` RMS levels, 1 / ENVELOPE_BINS_PER_MS ms apart. */
typedef struct {
    envelope_band band;
    double from_ms; /* after a moment */
    size_t count;
} envelope_window;

/* The levels around one moment; NaN where nothing was heard. */
void envelope_around(const envelope_log *log, const envelope_window *window, int64_t moment_ns,
                     float *levels);

/* At each place, the `share` quantile of the levels around several moments, or 0 where too few
 * were heard. False when memory runs out. */
bool envelope_quantile(const envelope_log *log, const envelope_window *window,
                       const int64_t *moments_ns, size_t moment_count, double share, float *levels);

#endif
