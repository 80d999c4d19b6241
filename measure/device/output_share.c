#include "measure/device/output_share.h"

audio_output_share audio_estimate_output_ms(const audio_stream_info *stream, double round_trip_ms)
{
    double reported_ms = stream->reported_output_ms + stream->reported_input_ms;
    if (!(reported_ms <= round_trip_ms))
        return (audio_output_share){round_trip_ms / 2, 0, round_trip_ms};
    double unreported_ms = round_trip_ms - reported_ms;
    return (audio_output_share){stream->reported_output_ms + unreported_ms / 2,
                                stream->reported_output_ms,
                                stream->reported_output_ms + unreported_ms};
}
