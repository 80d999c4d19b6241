/* What the microphone hears, kept only as the loudness of two bands: the sound itself is gone as
 * soon as it has been heard. */
#ifndef MEASURE_CALIBRATION_LOUDNESS_H
#define MEASURE_CALIBRATION_LOUDNESS_H

#include "measure/calibration/flow.h"

typedef enum { CLICK_BAND, CLACK_BAND } loudness_band;

enum {
    LOUDNESS_BANDS = 2,
    LOUDNESS_MIN_RATE = 16000,
    LOUDNESS_BINS_PER_MS = 4, /* as nearly as the rate allows */
    LOUDNESS_MAX_MOMENTS = 256
};

#define LOUDNESS_SILENCE 1e-6

typedef struct loudness_log loudness_log;

/* Holds some 90 s, which need not be unbroken. NULL when memory runs out. */
loudness_log *loudness_create(void);
void loudness_destroy(loudness_log *log);

/* Ignores a rate under LOUDNESS_MIN_RATE. */
void loudness_add(loudness_log *log, const heard_block *block);

/* When the latest bin was heard; INT64_MIN before the first. */
int64_t loudness_end_ns(const loudness_log *log);

/* Whether nothing at all was heard, not even the noise of a room: the input is muted or barred. */
bool loudness_is_silent(const loudness_log *log);

/* `count` RMS levels, 1 / LOUDNESS_BINS_PER_MS ms apart. */
typedef struct {
    loudness_band band;
    double from_ms; /* after a moment */
    size_t count;
} loudness_window;

/* The levels around one moment; NaN where nothing was heard. */
void loudness_around(const loudness_log *log, const loudness_window *window, int64_t moment_ns,
                     float *levels);

/* What several moments have in common: at each place, the level that `share` of them fall short
 * of, or 0 where too few were heard. False when memory runs out. */
bool loudness_in_common(const loudness_log *log, const loudness_window *window,
                        const int64_t *moments_ns, size_t moment_count, double share,
                        float *levels);

#endif
