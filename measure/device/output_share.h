/* The part of a round trip that is the output's, which is all that a player hears of it. */
#ifndef MEASURE_DEVICE_OUTPUT_SHARE_H
#define MEASURE_DEVICE_OUTPUT_SHARE_H

#include "measure/device/stream.h"
#include "measure/figure/rounding.h"

typedef struct {
    double estimate, min, max;
} audio_output_share;

/* Sets to NaN each reported latency that a round trip of at most `longest_ms` leaves no room
 * for. Warns `implausible_report` if the output's was one, or was absent. */
void audio_drop_impossible_reports(audio_stream_info *stream, double longest_ms,
                                   thock_notices *notices);

/* The estimate is the output's reported latency plus half of what nobody reported. The bounds rest
 * on no report, since drivers report too much as well as too little: the output has at least the
 * stream's own queue, and at most the whole round trip, plus the jitter of the callbacks. All NaN
 * where the input is a monitor. */
audio_output_share audio_estimate_output_ms(const audio_stream_info *stream, double round_trip_ms,
                                            double uncertainty_ms);

#endif
