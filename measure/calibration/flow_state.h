/* The inside of a flow, shared by the files that implement it. */
#ifndef MEASURE_CALIBRATION_FLOW_STATE_H
#define MEASURE_CALIBRATION_FLOW_STATE_H

#include "measure/calibration/dial.h"
#include "measure/calibration/tapping.h"

struct calibration_flow {
    thock_profile base;
    calibration_findings findings;
    step_result result;
    bool microphone_allowed;

    calibration_step step;
    calibration_phase phase;
    tapping_step tapping; /* sound, sight and check */
    dial_step dial;

    /* The beats whose click and whose cue were dealt with last. */
    int64_t clicked_ns, cued_ns;
};

/* The first beat of the running step after `after_ns`. */
bool flow_beat_after(const calibration_flow *flow, int64_t after_ns, thock_beat *beat);

#endif
