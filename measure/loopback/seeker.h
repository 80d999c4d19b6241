/* The first stage of a live measurement: from silence to a delay that is certain.
 *
 * It looks at a window of the input again and again as that grows. The window starts anew after
 * whatever spoils it: clipping, an output that wakes, or a step in the delay. */
#ifndef MEASURE_LOOPBACK_SEEKER_H
#define MEASURE_LOOPBACK_SEEKER_H

#include "calib/support/error.h"
#include "measure/delay/search.h"
#include "measure/source/history.h"

/* The longest round trip that is sought, and the longest that seeking takes. */
#define SEEKER_MAX_DELAY_SECONDS 2.5
#define SEEKER_MAX_SECONDS 10.0

typedef enum {
    SEEKER_LISTENING,
    SEEKER_CERTAIN,
    SEEKER_NOTHING_HEARD,
    SEEKER_FADED,
    SEEKER_KEPT_JUMPING,
    SEEKER_OVERDRIVEN,
    SEEKER_OUT_OF_MEMORY
} seeker_state;

typedef struct {
    double sample_rate;
    size_t first_channel, channels; /* the inputs to listen on */
    seeker_state state;
    delay_estimate estimate; /* of the last look */

    /* The probe's peak, with full scale at 1. It starts low, and rises only while that helps. */
    double peak, ceiling;
    bool rising;
    int cuts; /* made because the input clipped */

    int64_t played_from, heard_from; /* where the window starts, on each side */
    int64_t all_arrived;             /* frames after played_from by which every path has shown */
    int64_t next_look, deadline, last_xrun;
    int64_t clipped_lag; /* of the path that clipped, until the cut in level has gone through it */
    double loudest_gain;
    double first_input_rms; /* when the probe was first heard */
    int losses;             /* times that the probe stopped coming at its delay */
    bool input_alive;       /* it has given a sample other than zero */
    bool waits_for_all;     /* even a loud path is not believed until every path has shown */
} loopback_seeker;

/* Any path may be a leak. A loud one is believed once a loudspeaker of any usual kind would have
 * been heard behind it, and a faint one once a path of `longest_s` would. */
loopback_seeker seeker_start(double sample_rate, size_t first_channel, size_t channels,
                             double longest_s);

/* The history has grown by its last `frames`. */
void seeker_advance(loopback_seeker *seeker, const stream_history *history, size_t frames);

/* Looks, if it is time to. */
void seeker_think(loopback_seeker *seeker, const stream_history *history);

/* A look at the last moments on every channel, which leaves the seeker as it is. False when memory
 * runs out. */
bool seeker_look_again(const loopback_seeker *seeker, const stream_history *history,
                       delay_estimate *estimate);

/* The window on the matched channel, as views into the history, and the delays that are sought. */
delay_pair seeker_window(const loopback_seeker *seeker, const stream_history *history);
thock_span seeker_lags(const loopback_seeker *seeker);

/* Says why a seeker that ended is not certain. */
thock_status seeker_explain(const loopback_seeker *seeker, thock_notices *notices,
                            thock_error *error);

#endif
