/* Calls into PortAudio that come back. On a dead server or an unplugged card it can block for
 * ever, so each such call runs on a thread that can be left behind. */
#ifndef MEASURE_DEVICE_PORTAUDIO_GUARD_H
#define MEASURE_DEVICE_PORTAUDIO_GUARD_H

#include "calib/support/error.h"

/* Runs `call(data)`, and gives up after `limit_ms` with THOCK_DEVICE_LOST. `data` then belongs to
 * the stuck thread: keep it on the heap, and never free it. */
thock_status portaudio_call(void (*call)(void *data), void *data, double limit_ms,
                            thock_error *error);

/* PortAudio's state is one for the process. Once it is abandoned, every later call fails. */
void portaudio_abandon(void);

#endif
