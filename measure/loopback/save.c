/* A loopback's round trip in a profile. */
#include "measure/loopback/result.h"

#include "calib/profile/figures.h"
#include "calib/profile/store.h"
#include "calib/support/text.h"
#include "calib/support/units.h"

#include <string.h>

typedef struct {
    const loopback_result *result;
    thock_notices *notices;
} saving;

void loopback_put_round_trip(const loopback_result *result, thock_profile *profile)
{
    const audio_stream_info *stream = &result->stream;
    /* The input waits for one of the stream's blocks, which grow with its queue. */
    double block_ms = ms_from_frames((double)stream->buffer_frames, stream->sample_rate);
    thock_profile_set_round_trip(
        profile,
        &(thock_round_trip){result->reading.delay_ms, result->reading.uncertainty_ms,
                            result->min_ms, result->max_ms, result->run_count, stream->input,
                            stream->queue_ms > 0 ? stream->queue_ms + block_ms : 0});
}

static thock_status note_round_trip(thock_profile *profile, void *user, thock_error *error)
{
    (void)error;
    const saving *job = user;
    const loopback_result *result = job->result;
    const audio_stream_info *stream = &result->stream;
    loopback_put_round_trip(result, profile);
    bool knows_output = profile->output[0] && !thock_output_is_generic(profile->output);
    if (knows_output && strcmp(profile->output, stream->output) != 0) {
        THOCK_NOTIFY_WITH(job->notices, NOTICE_OTHER_DEVICE,
                          .text = {profile->output, stream->output});
        return THOCK_OK;
    }
    /* Offsets that were tapped belong with the buffer and the claim of their own day. */
    bool is_untapped = profile->audio.method == THOCK_METHOD_NONE;
    if (is_untapped || !profile->output[0]) {
        profile->sample_rate = stream->sample_rate;
        profile->buffer_frames = (uint32_t)stream->buffer_frames;
    }
    thock_copy_text(profile->output, sizeof profile->output, stream->output);
    thock_copy_text(profile->host_api, sizeof profile->host_api, stream->host_api);
    bool is_impossible =
        isnan(stream->reported_output_ms) &&
        profile->reported.ms > profile->round_trip.ms + profile->round_trip.margin_ms;
    if (profile->reported.method == THOCK_METHOD_NONE ||
        (profile->reported.method == THOCK_METHOD_DRIVER && (is_untapped || is_impossible)))
        thock_profile_set_reported(profile, stream->reported_output_ms,
                                   stream->reported_output_uncertainty_ms, stream->queue_ms);
    return THOCK_OK;
}

thock_status loopback_save(const loopback_result *result, const char *profile_name,
                           thock_notices *notices, thock_error *error)
{
    if (result->stream.simulated)
        return THOCK_FAIL(error, THOCK_SIMULATED,
                          "A simulated figure is not saved in a profile. Measure a real device.");
    if (result->stream.input_is_monitor)
        return THOCK_FAIL(error, THOCK_NOT_MEASURED,
                          "This round trip went through a monitor and never left the computer, so "
                          "it is not saved in a profile. Measure with a microphone or a cable.");
    return thock_profile_update(profile_name, note_round_trip, &(saving){result, notices}, error);
}
