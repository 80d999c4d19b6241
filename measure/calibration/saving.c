/* From a flow's findings to a saved profile. */
#include "measure/calibration/flow.h"

#include "calib/profile/figures.h"
#include "calib/support/text.h"

#include <math.h>
#include <string.h>

static void note_text(char *to, const char *text)
{
    if (text && *text)
        thock_copy_printable(to, THOCK_PROFILE_TEXT_BYTES, text);
}

static void note_stream(const audio_stream_info *stream, thock_profile *profile)
{
    thock_copy_text(profile->output, sizeof profile->output, stream->output);
    thock_copy_text(profile->host_api, sizeof profile->host_api, stream->host_api);
    profile->sample_rate = stream->sample_rate;
    profile->buffer_frames = (uint32_t)stream->buffer_frames;
    profile->audio_queue_ms = fmax(stream->queue_ms, 0);
    thock_profile_set_reported(profile, stream->reported_output_ms,
                               stream->reported_output_uncertainty_ms, stream->queue_ms);
}

/* The driver's figure is a part of the output's delay, so it cannot be more than a measurement
 * that holds all of that delay. Taps fall short of it by the player's habit. */
static bool reported_is_impossible(const thock_profile *profile)
{
    const thock_figure *audio = &profile->audio, *round_trip = &profile->round_trip;
    double longest_ms = audio->ms + audio->margin_ms;
    if (audio->method != THOCK_METHOD_MICROPHONE)
        longest_ms -= EARLIEST_HABIT_MS;
    if (round_trip->method == THOCK_METHOD_LOOPBACK)
        longest_ms = fmin(longest_ms, round_trip->ms + round_trip->margin_ms);
    return profile->reported.ms > longest_ms;
}

/* The offsets are saved as they were shown, so those of skipped steps go along to a new name,
 * with what they were measured on. The saved profile fills in the rest. */
static thock_profile merged(thock_profile shown, thock_profile saved)
{
    if (!shown.audio.method) {
        saved.video = without_bias(shown.video, saved.bias);
        note_text(saved.display, shown.display);
        return saved;
    }
    if (!shown.video.method) {
        findings_apply(&(calibration_findings){.audio = shown.audio,
                                               .bias = shown.bias,
                                               .queue_ms = shown.audio_queue_ms},
                       &saved);
        shown.video = saved.video;
        note_text(shown.display, saved.display);
    }
    shown.round_trip = saved.round_trip;
    shown.round_trip_queue_ms = saved.round_trip_queue_ms;
    shown.round_trip_starts = saved.round_trip_starts;
    memcpy(shown.microphone, saved.microphone, sizeof shown.microphone);
    memcpy(shown.name, saved.name, sizeof shown.name);
    return shown;
}

typedef struct {
    const calibration_flow *flow;
    const calibration_setup *setup;
} saving;

static thock_status put_findings(thock_profile *profile, void *user, thock_error *error)
{
    (void)error;
    const saving *job = user;
    const calibration_findings *findings = &job->flow->findings;
    thock_profile shown = flow_profile(job->flow);
    bool by_ear = findings->audio.method ||
                  (findings->dial.method && shown.audio.method == THOCK_METHOD_DIAL);
    if (by_ear)
        note_stream(job->setup->stream, &shown);
    if (findings->tapped_video.method || findings->dial.method)
        note_text(shown.display, job->setup->display);
    *profile = merged(shown, *profile);
    if (findings->audio.method || findings->tapped_video.method)
        note_text(profile->input, job->setup->input);
    if (by_ear && reported_is_impossible(profile))
        thock_profile_set_reported(profile, NAN, 0, 0);
    return THOCK_OK;
}

thock_status save_calibration(const calibration_flow *flow, const char *name,
                              const calibration_setup *setup, thock_error *error)
{
    const calibration_findings *findings = &flow->findings;
    thock_profile shown = flow_profile(flow);
    if (!findings_change(findings, &shown))
        return THOCK_FAIL(error, THOCK_NOT_MEASURED,
                          "There is no new offset to save. Do the sound or the sight step first.");
    if (setup->stream->simulated && (findings->audio.method || findings->dial.method))
        return THOCK_FAIL(error, THOCK_SIMULATED,
                          "This result comes from the virtual device, so it is simulated and is "
                          "not saved. Choose a real output.");
    return thock_profile_update(name, put_findings, &(saving){flow, setup}, error);
}
