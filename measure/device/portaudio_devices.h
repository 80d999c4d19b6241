/* PortAudio's device list. */
#ifndef MEASURE_DEVICE_PORTAUDIO_DEVICES_H
#define MEASURE_DEVICE_PORTAUDIO_DEVICES_H

#include "measure/device/devices.h"

enum { PORTAUDIO_OPEN_LIMIT_MS = 6000 };

/* Within portaudio_call. Starts PortAudio, which the caller ends with Pa_Terminate if this
 * succeeds. */
thock_status portaudio_start_and_list(audio_devices *devices, thock_error *error);

#endif
