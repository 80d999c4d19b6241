#include "measure/device/output_share.h"

#include "calib/support/text.h"
#include "calib/support/units.h"

/* A reported latency is a mean over the server's block, and is rounded to frames. */
static double leeway_ms(const audio_stream_info *stream)
{
    return stream->buffer_frames
               ? ms_from_frames((double)stream->buffer_frames, stream->sample_rate)
               : 0;
}

void audio_drop_impossible_reports(audio_stream_info *stream, double longest_ms,
                                   thock_notices *notices)
{
    /* A monitor hears the sound ahead of a delay that the driver rightly reports. */
    if (stream->input_is_monitor)
        return;
    double room_ms = longest_ms + leeway_ms(stream);
    if (stream->reported_output_ms > room_ms) {
        THOCK_NOTIFY_WITH(notices, NOTICE_IMPLAUSIBLE_REPORT,
                          .number = {stream->reported_output_ms});
        stream->reported_output_ms = NAN;
    } else if (isnan(stream->reported_output_ms)) {
        THOCK_NOTIFY(notices, NOTICE_NO_USABLE_REPORT);
    }
    /* What many drivers give for the input is the size of its buffer, not a delay. */
    if (stream->reported_input_ms + fmax(stream->reported_output_ms, 0) > room_ms)
        stream->reported_input_ms = NAN;
    if (stream->queue_ms > room_ms)
        stream->queue_ms = NAN;
}

audio_output_share audio_estimate_output_ms(const audio_stream_info *stream, double round_trip_ms,
                                            double uncertainty_ms)
{
    if (stream->input_is_monitor)
        return (audio_output_share){NAN, NAN, NAN};
    round_trip_ms = fmax(round_trip_ms, 0);
    double least_ms = clamp(stream->queue_ms - leeway_ms(stream), 0, round_trip_ms);
    bool has_report = stream->reported_output_ms <= round_trip_ms + leeway_ms(stream);
    double reported_ms = has_report ? fmin(stream->reported_output_ms, round_trip_ms) : least_ms;
    double input_ms = has_report ? fmax(stream->reported_input_ms, 0) : 0;
    double unreported_ms = fmax(round_trip_ms - reported_ms - input_ms, 0);
    return (audio_output_share){fmax(reported_ms + unreported_ms / 2, least_ms), least_ms,
                                round_trip_ms + uncertainty_ms + stream->unevenness_ms};
}
