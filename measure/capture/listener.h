/* Records what the system plays, without changing how it is played. Each system has its own. */
#ifndef MEASURE_CAPTURE_LISTENER_H
#define MEASURE_CAPTURE_LISTENER_H

#include "calib/support/error.h"
#include "measure/capture/capture.h"

typedef struct capture_listener capture_listener;

/* Close the listener whether this fails or not. */
thock_status capture_listener_open(capture_listener **listener, thock_error *error);
void capture_listener_close(capture_listener *listener);

/* Whether that process is known to have a sound stream open. */
bool capture_listener_hears(capture_listener *listener, long process_id);

/* Starts on the output that the process plays to, or else on the default one. Keeps `capture`. */
thock_status capture_listener_start(capture_listener *listener, long process_id,
                                    game_capture *capture, thock_error *error);

/* Adds what has come to the capture, without waiting. Call it every 20 ms or sooner. */
thock_status capture_listener_poll(capture_listener *listener, thock_error *error);

#endif
