/* The part of a round trip that is the output's, which is all that a player hears of it. */
#ifndef MEASURE_DEVICE_OUTPUT_SHARE_H
#define MEASURE_DEVICE_OUTPUT_SHARE_H

#include "measure/device/stream.h"

typedef struct {
    double estimate, min, max;
} audio_output_share;

/* The estimate is the output's reported latency plus half of what nobody reported; the bounds give
 * the output none and all of that. A driver's claim that is absent, or longer than the round trip,
 * counts as nothing. */
audio_output_share audio_estimate_output_ms(const audio_stream_info *stream, double round_trip_ms);

#endif
