/* The round trip of a live device: plays the probe, and listens for it. A test runs on a thread of
 * its own, so that neither a window nor a terminal has to wait for it. */
#ifndef MEASURE_LOOPBACK_LOOPBACK_H
#define MEASURE_LOOPBACK_LOOPBACK_H

#include "measure/loopback/result.h"

/* {0} measures the devices that games use. */
typedef struct {
    audio_route route;
    /* Starts of the stream, up to LOOPBACK_MAX_RUNS. 0: one where every start gives the same, and
     * up to three elsewhere. */
    size_t runs;
    double seconds;       /* to follow the stream for; 0: stop when certain */
    double distance_m;    /* of air to take out */
    size_t input_channel; /* from 1; 0: find it */
    bool gated;           /* listen for every path, however loud the first one is */
} loopback_config;

typedef enum {
    LOOPBACK_OPENING,
    LOOPBACK_SEEKING,   /* nothing has been heard yet */
    LOOPBACK_REFINING,  /* there is a reading, and it is getting better */
    LOOPBACK_FOLLOWING, /* for config.seconds */
    LOOPBACK_ENDED      /* loopback_finish will not wait */
} loopback_phase;

typedef struct {
    loopback_phase phase;
    size_t run, runs;           /* this one from 0, and how many are planned */
    double share_done;          /* of the longest that the test can take, from 0 to 1 */
    double output_db, input_db; /* recent peaks in dBFS, of the loudest input channel */
    double reading_ms;          /* so far; NaN while there is none */
    double reading_uncertainty_ms;
    bool simulated;
} loopback_progress;

typedef struct loopback_test loopback_test;

/* Returns at once, and keeps no pointer. Open or close no other stream until it is finished. */
thock_status loopback_start(const loopback_config *config, loopback_test **started,
                            thock_error *error);

/* Takes microseconds. */
loopback_progress loopback_poll(loopback_test *test);

/* Silences the probe, and has the test end soon. If whole runs are done or a stream is being
 * followed, they still make a result; otherwise it ends as THOCK_CANCELLED. */
void loopback_cancel(loopback_test *test);

/* Waits for the end, and releases the test. Adds to `warnings` whether or not it succeeded.
 * THOCK_NO_SIGNAL and the errors of a stream say in `error` what to check. */
thock_status loopback_finish(loopback_test *test, loopback_result *result, thock_notices *notices,
                             thock_error *error);

#endif
