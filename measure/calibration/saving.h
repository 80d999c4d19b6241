/* From a flow's findings to a saved profile. */
#ifndef MEASURE_CALIBRATION_SAVING_H
#define MEASURE_CALIBRATION_SAVING_H

#include "measure/calibration/flow.h"
#include "measure/device/stream.h"

/* What the findings were made on. A name may be NULL. */
typedef struct {
    const audio_stream_info *stream;
    const char *display, *input;
} calibration_setup;

/* See calibrator_save. */
thock_status save_calibration(const calibration_flow *flow, const char *name,
                              const calibration_setup *setup, thock_error *error);

#endif
