/* What thock makes of WASAPI's answers. Wine never gives those of real hardware, so these are
 * plain functions, which are tested on every system. For this folder alone. */
#ifndef MEASURE_DEVICE_WASAPI_H
#define MEASURE_DEVICE_WASAPI_H

#include "measure/device/devices.h"

#include <stdint.h>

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
