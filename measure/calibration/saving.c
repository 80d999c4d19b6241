#include "measure/calibration/saving.h"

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
    profile->reported = isnan(stream->reported_output_ms)
                            ? (thock_figure){0}
                            : (thock_figure){THOCK_METHOD_DRIVER, stream->reported_output_ms, 0};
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
        findings_apply(&(calibration_findings){.audio = shown.audio, .bias = shown.bias}, &saved);
        shown.video = saved.video;
        note_text(shown.display, saved.display);
    }
    shown.round_trip = saved.round_trip;
    memcpy(shown.name, saved.name, sizeof shown.name);
    return shown;
}

thock_status save_calibration(const calibration_flow *flow, const char *name,
                              const calibration_setup *setup, thock_error *error)
{
    const calibration_findings *findings = flow_findings(flow);
    thock_profile shown = flow_profile(flow), saved;
    if (!findings_change(findings, &shown))
        return THOCK_FAIL(error, THOCK_NOT_MEASURED,
                          "There is no new offset to save. Do the sound or the sight step first.");
    if (setup->stream->simulated && (findings->audio.method || findings->dial.method))
        return THOCK_FAIL(error, THOCK_SIMULATED,
                          "This result comes from the virtual device, so it is simulated and is "
                          "not saved. Choose a real output.");
    thock_status status = thock_profile_load_or_new(name, &saved, error);
    if (status != THOCK_OK)
        return status;

    if (findings->audio.method ||
        (findings->dial.method && shown.audio.method == THOCK_METHOD_DIAL))
        note_stream(setup->stream, &shown);
    if (findings->tapped_video.method || findings->dial.method)
        note_text(shown.display, setup->display);
    thock_profile profile = merged(shown, saved);
    if (findings->audio.method || findings->tapped_video.method)
        note_text(profile.input, setup->input);
    return thock_profile_save(&profile, error);
}
