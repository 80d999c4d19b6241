/* What a loopback measured, and what follows from it. */
#ifndef MEASURE_LOOPBACK_RESULT_H
#define MEASURE_LOOPBACK_RESULT_H

#include "measure/delay/reading.h"
#include "measure/device/output_share.h"
#include "measure/figure/gate.h"

#include <thock/profile.h>

enum { LOOPBACK_USUAL_RUNS = 3, LOOPBACK_MAX_RUNS = 100 };

typedef struct {
    double round_trip_ms, uncertainty_ms;
} loopback_run;

/* Every delay in it is without the air's time. */
typedef struct {
    audio_stream_info stream;
    /* Its delay_ms is the round trip: output plus input. Of several runs it is the median one,
     * with an uncertainty that covers them all and any further start; of a followed stream, the
     * first value. */
    delay_reading reading;
    double round_trip_frames;
    double min_ms, max_ms; /* over all runs, and the whole of a followed stream */
    double air_ms;
    double reported_round_trip_ms; /* the driver's claim; NaN when it cannot be true */
    audio_output_share output_ms;  /* what a player hears of it; NaN through a monitor */
    loopback_run runs[LOOPBACK_MAX_RUNS];
    size_t run_count;
    double followed_seconds; /* 0 if it was not followed; `course` is then empty */
    delay_course course;
    bool constant; /* as far as was seen, one offset holds */
    bool starts_differ;
    gate_evidence evidence; /* for the longest round trip */
} loopback_result;

/* One opening of a stream. */
typedef struct {
    audio_stream_info stream;
    delay_reading reading;
    double followed_seconds;
    checked_part followed; /* of the time that was asked for */
    delay_course course;
    double latest_ms; /* that was heard while it was followed, if only for a moment */
} loopback_take;

/* Draws the result from `count` takes. Warns `implausible_report`, `unstable` and what
 * delay_warn_of does. THOCK_OUT_OF_RANGE if the air alone would take longer than was measured. */
thock_status loopback_conclude(const loopback_take *takes, size_t count, double distance_m,
                               loopback_result *result, thock_notices *notices, thock_error *error);

/* Saves the round trip and the driver's claim in that profile, which is made if need be.
 * THOCK_SIMULATED for the virtual device, and THOCK_NOT_MEASURED through a monitor. Warns
 * `other_device`. */
thock_status loopback_save(const loopback_result *result, const char *profile_name,
                           thock_notices *notices, thock_error *error);

/* Sets the round trip as loopback_save does, and saves nothing. */
void loopback_put_round_trip(const loopback_result *result, thock_profile *profile);

#endif
