/* The logic of a live measurement, with no device and no clock: it is fed what was played and
 * heard, and says how loud to play and when to stop. Its time is the count of frames. */
#ifndef MEASURE_LOOPBACK_METER_H
#define MEASURE_LOOPBACK_METER_H

#include "measure/loopback/loopback.h"

typedef struct {
    double sample_rate;
    size_t channels;
    size_t input_channel; /* from 1; 0: find it */
    double seconds;       /* to follow the stream for; 0: stop when certain */
    double longest_ms;    /* of the paths that an earlier start found; 0: this is the first */
    bool gated;           /* listen for every path, however loud the first one is */
} meter_config;

typedef struct loopback_meter loopback_meter;

/* NULL when memory runs out. */
loopback_meter *meter_create(const meter_config *config);
void meter_destroy(loopback_meter *meter);

/* Quick. `heard` is interleaved. */
void meter_feed(loopback_meter *meter, const float *played, const float *heard, size_t frames);

/* The driver flagged an xrun at that frame, which need not have been fed yet. */
void meter_note_xrun(loopback_meter *meter, int64_t frame);

/* Analyses what has been fed, if it is time to. That can take some tenths of a second. */
void meter_think(loopback_meter *meter);

/* The peak at which to play the probe now. */
double meter_output_peak(const loopback_meter *meter);

/* All but `run` and `simulated`. */
loopback_progress meter_progress(const loopback_meter *meter);

/* The outcome, once the phase is LOOPBACK_ENDED or LOOPBACK_FOLLOWING; THOCK_CANCELLED before.
 * Warns `clipping`, `xrun` and `faded`. */
thock_status meter_finish(loopback_meter *meter, loopback_take *take, thock_notices *notices,
                          thock_error *error);

#endif
