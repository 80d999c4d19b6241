/* Finds a sample rate that both ends of a stream take. */
#ifndef MEASURE_DEVICE_RATE_CHOICE_H
#define MEASURE_DEVICE_RATE_CHOICE_H

#include "measure/device/devices.h"

typedef struct {
    const audio_device *output, *input; /* the input may be NULL */
    bool (*takes)(void *user, audio_direction direction, double sample_rate);
    void *user;
} audio_rate_query;

/* Tries `wanted_rate` first, or with 0 the output's own. Warns `rate_changed` on taking another;
 * with none in common, the error lists each device's rates. */
thock_status audio_choose_rate(const audio_rate_query *query, double wanted_rate, double *rate,
                               thock_warnings *warnings, thock_error *error);

#endif
