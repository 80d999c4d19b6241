/* Records what the system plays, without changing how it is played. Each system has its own. */
#ifndef MEASURE_WATCH_CAPTURE_LISTENER_H
#define MEASURE_WATCH_CAPTURE_LISTENER_H

#include "calib/support/error.h"
#include "measure/watch/common/capture.h"

typedef struct watch_listener watch_listener;

/* Close the listener whether this fails or not. */
thock_status watch_listener_open(watch_listener **listener, thock_error *error);
void watch_listener_close(watch_listener *listener);

/* Whether that process is known to have a sound stream open. */
bool watch_listener_hears(watch_listener *listener, long process_id);

/* Starts on the output that the process plays to, or else on the default one. Keeps `capture`. */
thock_status watch_listener_start(watch_listener *listener, long process_id, watch_capture *capture,
                                  thock_error *error);

/* Adds what has come to the capture, without waiting. Call it every 20 ms or sooner. */
thock_status watch_listener_poll(watch_listener *listener, thock_error *error);

#endif
