/* The one thread that makes every call into PortAudio. WASAPI ties its COM objects to the thread
 * that started the library. And on a dead server or an unplugged card a call can block for ever,
 * so the caller must be able to leave that thread behind. */
#ifndef MEASURE_DEVICE_PORTAUDIO_THREAD_H
#define MEASURE_DEVICE_PORTAUDIO_THREAD_H

#include "measure/device/devices.h"

/* Runs `call(data)` there, from any thread. It gives up after `limit_ms` with THOCK_DEVICE_LOST,
 * or soon after Ctrl-C with THOCK_CANCELLED. `data` then belongs to the stuck call: keep it on the
 * heap, and never free it. Later calls fail until that one has returned. */
thock_status portaudio_call(void (*call)(void *data), void *data, double limit_ms,
                            thock_error *error);

/* PortAudio's state is one for the process. Once it is abandoned, every later call fails. */
void portaudio_abandon(void);

enum { PORTAUDIO_OPEN_LIMIT_MS = 6000 };

/* Within portaudio_call. Starts PortAudio, which the caller ends with Pa_Terminate if this
 * succeeds. */
thock_status portaudio_start_and_list(audio_devices *devices, thock_error *error);

#endif
