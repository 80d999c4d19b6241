/* What the system knows of one of PortAudio's devices, and PortAudio does not pass on. They run on
 * PortAudio's thread, unless one is named. For this folder alone. */
#ifndef MEASURE_DEVICE_ENDPOINT_H
#define MEASURE_DEVICE_ENDPOINT_H

#include "measure/device/devices.h"

#include <portaudio.h>
#include <stdint.h>

/* Sets the device's bus, and whether it can be opened raw. */
void endpoint_describe(audio_device *device);

typedef enum { ENDPOINT_UNKNOWN, ENDPOINT_PRESENT, ENDPOINT_GONE } endpoint_presence;

/* Any thread. Known for ALSA's cards, whose streams may neither fail nor go on when unplugged. */
endpoint_presence endpoint_presence_of(const audio_device *device);

/* For a stream's parameters: has the input bypass noise suppression, echo control and gain. */
void *endpoint_raw_mode(void);

/* The play position of an output on WASAPI; NULL elsewhere. Releasing takes NULL. */
typedef struct endpoint_clock endpoint_clock;
endpoint_clock *endpoint_clock_of(PaStream *stream, const audio_device *output);
void endpoint_release_clock(endpoint_clock *clock);

/* Audio thread. As wasapi_output_latency_ms. */
double endpoint_output_latency_ms(endpoint_clock *clock, double written_ms, double queued_ms);

/* What thock makes of WASAPI's answers. Wine never gives those of real hardware, so these are
 * plain functions, which are tested on every system. */

/* From an endpoint's PKEY_Device_EnumeratorName. */
audio_bus wasapi_bus(const char *enumerator);

/* What IAudioClock said. */
typedef struct {
    uint64_t position, frequency; /* their ratio is the seconds that have been heard */
    double age_ms;                /* since the device stood there */
} wasapi_position;

/* How long the next sample will take to be heard, as a game works it out. `queued_ms` is the fill
 * of the stream's buffer, which a working clock cannot be below. NaN if the clock tells nothing. */
double wasapi_output_latency_ms(wasapi_position clock, double written_ms, double queued_ms);

#endif
