/* Runs a calibration flow on a real output, which it keeps awake for as long as it is open.
 *
 *     calibrator_open, then flow_start(calibrator_flow(calibrator), STEP_SOUND);
 *     every few ms: calibrator_poll; flow_key for input; flow_status_of to draw.
 *
 * All calls come from one thread. */
#ifndef MEASURE_CALIBRATION_CALIBRATOR_H
#define MEASURE_CALIBRATION_CALIBRATOR_H

#include "measure/calibration/flow.h"
#include "measure/device/stream.h"

typedef struct calibrator calibrator;

/* With no output yet. NULL when memory runs out. Destroying takes NULL. */
calibrator *calibrator_create(void);
void calibrator_destroy(calibrator *session);

calibration_flow *calibrator_flow(calibrator *session);

/* Opens an output in place of the last, or the same one again once it was lost. Takes some
 * 0.3 s, and copies the route. Its input is opened only when the flow wants a microphone. */
thock_status calibrator_open(calibrator *session, const audio_route *route, thock_error *error);

/* Pauses the flow and frees the device, for another view. The findings stay. */
void calibrator_close(calibrator *session);

/* Call every few ms in a step, and a few times a second otherwise. It is quick, unless it opens
 * or closes the microphone. If the device fails it closes it, pauses the flow and says so, once;
 * calibrator_open and flow_resume then carry on. */
thock_status calibrator_poll(calibrator *session, int64_t now_ns, thock_error *error);

bool calibrator_is_open(const calibrator *session);

/* Of the stream that is open, or was last. */
audio_stream_info calibrator_stream(const calibrator *session);

/* The stream's, since calibrator_open. */
const thock_notices *calibrator_warnings(const calibrator *session);

/* From 0 to 1. The quietest is still audible. */
void calibrator_set_volume(calibrator *session, double volume);
void calibrator_play_test_click(calibrator *session);

/* Whether the route's input must stay closed: a monitor hears no room, and opening a headset's
 * microphone puts it into call mode. Where the system does not tell a device's bus, as on macOS,
 * one with a headset's name is opened only if the route names it. */
bool calibrator_refuses_input(const audio_devices *devices, const audio_route *route,
                              notice_id *reason);

/* Saves the findings under `name`, and keeps what else that profile holds. `display` and `input`
 * ("keyboard") are noted in it. THOCK_NOT_MEASURED if no offset was found, THOCK_SIMULATED for
 * one from the virtual device, and the errors of thock_profile_save. */
thock_status calibrator_save(calibrator *session, const char *name, const char *display,
                             const char *input, thock_error *error);

#endif
