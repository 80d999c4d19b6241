#include "measure/calibration/comparison.h"

#include "calib/profile/figures.h"
#include "calib/support/text.h"
#include "measure/loopback/result.h"

#include <string.h>

static thock_status check_input(bool is_monitor, bool is_headset, thock_error *error)
{
    if (is_monitor)
        return THOCK_FAIL(error, THOCK_NO_DEVICE,
                          "That input is no microphone. It copies the sound before it leaves the "
                          "computer, so it misses the delay. Choose a real microphone.");
    if (is_headset)
        return THOCK_FAIL(
            error, THOCK_NO_DEVICE,
            "That is a headset's own microphone. Using it puts the headset into call "
            "mode, which changes its delay. Choose your computer's or your webcam's.");
    return THOCK_OK;
}

thock_status comparison_check_microphone(const audio_device *input, thock_error *error)
{
    return check_input(input->is_monitor, input->is_headset, error);
}

/* The other warnings of a loopback are in its margin already, or cancel in a difference. */
static const char *doubt_about(compared_side side, const thock_notices *notices)
{
    if (!thock_has_notice(notices, NOTICE_SEVERAL_ARRIVALS) &&
        !thock_has_notice(notices, NOTICE_CHANNELS_DIFFER))
        return NULL;
    return side == COMPARED_NEW
               ? "The new one was heard twice, so another speaker may have been playing too."
               : "The usual one was heard twice, so another speaker may have been playing too.";
}

thock_status comparison_add(output_comparison *comparison, compared_side side,
                            const loopback_result *result, const thock_notices *notices,
                            thock_error *error)
{
    const audio_stream_info *stream = &result->stream;
    thock_status status = check_input(stream->input_is_monitor, stream->input_is_headset, error);
    if (status != THOCK_OK)
        return status;
    compared_side other = side == COMPARED_NEW ? COMPARED_USUAL : COMPARED_NEW;
    const char *other_input = comparison->results[other].stream.input;
    if (comparison->measured[other] && strcmp(stream->input, other_input) != 0)
        return THOCK_FAIL(
            error, THOCK_AMBIGUOUS,
            "This was heard by \"%s\", and the other by \"%s\". Each microphone has a "
            "delay of its own, so use the same one for both.",
            stream->input, other_input);
    if (result->run_count < COMPARISON_FEWEST_STARTS)
        return THOCK_FAIL(error, THOCK_NO_SIGNAL,
                          "The sound was too faint to measure often enough. Move the microphone "
                          "closer or turn the volume up, and try again.");
    comparison->results[side] = *result;
    comparison->doubts[side] = doubt_about(side, notices);
    comparison->measured[side] = true;
    comparison->reuses_usual = false;
    return THOCK_OK;
}

bool comparison_reuse(output_comparison *comparison, const char *usual_name)
{
    thock_profile usual, measured = comparison_profile(comparison, COMPARED_NEW, "");
    const char *host_api = comparison->results[COMPARED_NEW].stream.host_api;
    comparison->reuses_usual =
        comparison->measured[COMPARED_NEW] && !comparison_is_simulated(comparison) &&
        thock_profile_load(usual_name, &usual, NULL) == THOCK_OK &&
        thock_profile_compare_microphones(&usual, &measured) == THOCK_MICROPHONES_SAME &&
        usual.round_trip_starts >= COMPARISON_FEWEST_STARTS &&
        (usual.round_trip_queue_ms > 0) == (measured.round_trip_queue_ms > 0) &&
        strcmp(usual.host_api, host_api) == 0;
    return comparison->reuses_usual;
}

bool comparison_is_complete(const output_comparison *comparison)
{
    return comparison->measured[COMPARED_NEW] &&
           (comparison->measured[COMPARED_USUAL] || comparison->reuses_usual);
}

bool comparison_is_simulated(const output_comparison *comparison)
{
    return comparison->results[COMPARED_NEW].stream.simulated ||
           comparison->results[COMPARED_USUAL].stream.simulated;
}

thock_profile comparison_profile(const output_comparison *comparison, compared_side side,
                                 const char *name)
{
    const loopback_result *result = &comparison->results[side];
    thock_profile profile = {0};
    (void)thock_profile_load(name, &profile, NULL);
    thock_copy_text(profile.name, sizeof profile.name, name);
    if (side == COMPARED_USUAL && comparison->reuses_usual)
        return profile;
    thock_copy_text(profile.host_api, sizeof profile.host_api, result->stream.host_api);
    loopback_put_round_trip(result, &profile);
    return profile;
}

thock_status comparison_save(const output_comparison *comparison, const char *new_name,
                             const char *usual_name, thock_notices *notices, thock_error *error)
{
    if (thock_same_ignoring_case(new_name, usual_name))
        return THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                          "The two have the same name. Give one of them another.");
    thock_profile usual;
    thock_status status = thock_profile_load_or_new(usual_name, &usual, error);
    if (status == THOCK_OK)
        status = loopback_save(&comparison->results[COMPARED_NEW], new_name, notices, error);
    if (status == THOCK_OK && !comparison->reuses_usual)
        status = loopback_save(&comparison->results[COMPARED_USUAL], usual_name, notices, error);
    return status;
}
