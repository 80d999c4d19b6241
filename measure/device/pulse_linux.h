/* A connection to the desktop's sound server: PulseAudio, or PipeWire through the same protocol.
 * It has no thread: callbacks run inside pulse_pump and pulse_wait. No call hangs. */
#ifndef MEASURE_DEVICE_PULSE_LINUX_H
#define MEASURE_DEVICE_PULSE_LINUX_H

#include <pulse/pulseaudio.h>
#include <stdbool.h>

typedef struct {
    pa_mainloop *loop;
    pa_context *context;
} pulse_link;

/* False if no server answers; none is started. Disconnect in either case. */
bool pulse_connect(pulse_link *link);
void pulse_disconnect(pulse_link *link);

/* Handles what the server has sent, waiting up to `limit_ms` for it. False once it has gone. */
bool pulse_pump(pulse_link *link, double limit_ms);

/* Waits for the operation, which may be NULL, and releases it. False if it did not complete. */
bool pulse_wait(pulse_link *link, pa_operation *operation);

/* Releases the operation, which may be NULL, and lets it complete in a later pulse_pump. */
void pulse_detach(pa_operation *operation);

/* The process that owns a client or a stream; 0 if it is not known. */
long pulse_process_id(const pa_proplist *properties);

#endif
