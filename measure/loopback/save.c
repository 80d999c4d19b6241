#include "measure/loopback/result.h"

#include "calib/support/text.h"

#include <string.h>
#include <thock/profile.h>

thock_status loopback_save(const loopback_result *result, const char *profile_name,
                           thock_warnings *warnings, thock_error *error)
{
    const audio_stream_info *stream = &result->stream;
    if (stream->simulated)
        return THOCK_FAIL(error, THOCK_SIMULATED,
                          "A simulated figure is not saved in a profile. Measure a real device.");
    thock_profile profile;
    thock_status status = thock_profile_load_or_new(profile_name, &profile, error);
    if (status != THOCK_OK)
        return status;

    double round_trip_ms = result->reading.delay_ms;
    double spread_ms = fmax(result->max_ms - round_trip_ms, round_trip_ms - result->min_ms);
    profile.round_trip = (thock_figure){THOCK_METHOD_LOOPBACK, round_trip_ms,
                                        fmax(result->reading.uncertainty_ms, spread_ms)};
    if (profile.output[0] && strcmp(profile.output, stream->output) != 0) {
        thock_warn(warnings, "other_device",
                   "The profile was made on \"%s\", and this round trip on \"%s\". If those are "
                   "different devices, give each a profile of its own.",
                   profile.output, stream->output);
        return thock_profile_save(&profile, error);
    }
    /* Offsets that were tapped belong with the buffer and the claim of their own day. */
    if (profile.audio.method == THOCK_METHOD_NONE || !profile.output[0]) {
        thock_copy_text(profile.output, sizeof profile.output, stream->output);
        thock_copy_text(profile.host_api, sizeof profile.host_api, stream->host_api);
        profile.sample_rate = stream->sample_rate;
        profile.buffer_frames = (uint32_t)stream->buffer_frames;
    }
    if (profile.reported.method == THOCK_METHOD_NONE && !isnan(stream->reported_output_ms))
        profile.reported = (thock_figure){THOCK_METHOD_DRIVER, stream->reported_output_ms, 0};
    return thock_profile_save(&profile, error);
}
