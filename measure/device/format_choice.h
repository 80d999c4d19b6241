/* Finds a rate and a number of channels that a device takes. */
#ifndef MEASURE_DEVICE_FORMAT_CHOICE_H
#define MEASURE_DEVICE_FORMAT_CHOICE_H

#include "measure/device/devices.h"

typedef struct {
    double sample_rate;
    int channels;
} audio_format;

/* Whether the device takes it. */
typedef bool audio_format_test(void *user, audio_format format);

/* Tries `wanted` first. Then it gives way on the channels, since a 5.1 device may refuse stereo
 * and a microphone array its own count, and last on the rate, starting with the device's own. False
 * if it takes none. */
bool audio_choose_format(const audio_device *device, audio_direction direction, audio_format wanted,
                         audio_format_test *takes, void *user, audio_format *format);

#endif
