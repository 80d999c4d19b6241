/* Runs a calibration flow on a real output, which it keeps awake for as long as it is open.
 *
 *     calibrator_open, then flow_start(session->flow, STEP_SOUND);
 *     every few ms: calibrator_poll, and flow_key for input.
 *
 * All calls come from one thread. */
#ifndef MEASURE_CALIBRATION_CALIBRATOR_H
#define MEASURE_CALIBRATION_CALIBRATOR_H

#include "measure/calibration/flow.h"

typedef struct speaker speaker;

/* Set `flow` and `volume`, and leave the rest zeroed. */
typedef struct {
    calibration_flow *flow;
    double volume;            /* from 0 to 1; the quietest is still audible */
    speaker *output;          /* NULL while it is closed */
    audio_stream_info stream; /* the one that is open, or was last */
    thock_notices notices;    /* the stream's, since calibrator_open */
    audio_kept_route kept;
    double raised_buffer_ms; /* what this output has turned out to need */
} calibrator;

/* Opens an output in place of the last, or the same one again once it was lost. Takes some
 * 0.3 s, and copies the route. Its input is opened only when the flow wants a microphone. */
thock_status calibrator_open(calibrator *session, const audio_route *route, thock_error *error);

/* Pauses the flow and frees the device, for another view. The findings stay. */
void calibrator_close(calibrator *session);

/* Call every few ms in a step, and a few times a second otherwise. It is quick, unless it opens
 * or closes the microphone. If the device fails it closes it, pauses the flow and says so, once;
 * calibrator_open and flow_resume then carry on. */
thock_status calibrator_poll(calibrator *session, int64_t now_ns, thock_error *error);

void calibrator_play_test_click(calibrator *session);

/* Whether the route's input must stay closed: a monitor hears no room, and opening a headset's
 * microphone puts it into call mode. Where the system does not tell a device's bus, as on macOS,
 * one with a headset's name is opened only if the route names it. */
bool calibrator_refuses_input(const audio_devices *devices, const audio_route *route,
                              notice_id *reason);

#endif
