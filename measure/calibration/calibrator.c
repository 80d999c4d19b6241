#include "measure/calibration/calibrator.h"

#include "calib/profile/catalogue.h"
#include "calib/support/text.h"
#include "calib/support/units.h"
#include "measure/calibration/loudness.h"
#include "measure/calibration/saving.h"
#include "measure/calibration/speaker.h"

#include <stdlib.h>
#include <string.h>
#include <thock/time.h>

static const double DEFAULT_VOLUME = 0.8;
static const double LOUDEST_DB = -6.5, VOLUME_RANGE_DB = 30, UNSTRESSED_DB = -3;
static const double LOOKAHEAD_MS = 120; /* and two blocks: a slow frame must not delay a click */

/* A sleeping output swallows up to 2 s, and the flow waits one more before its first beat. */
static const int64_t WAKING_NS = 1200 * NS_PER_MS;
static const int64_t UNSETTLED_NS = 4 * NS_PER_S;
enum { READ_FRAMES = 512 };

struct calibrator {
    calibration_flow *flow;
    speaker *output; /* NULL while closed */
    audio_route route;
    char output_name[AUDIO_MAX_NAME_BYTES], input_name[AUDIO_MAX_NAME_BYTES];
    audio_stream_info stream;
    int64_t opened_ns, frames_read;
    double volume;
};

calibrator *calibrator_create(void)
{
    calibrator *session = calloc(1, sizeof *session);
    calibration_flow *flow = session ? flow_create() : NULL;
    if (!flow) {
        free(session);
        return NULL;
    }
    session->flow = flow;
    session->volume = DEFAULT_VOLUME;
    return session;
}

void calibrator_destroy(calibrator *session)
{
    if (!session)
        return;
    speaker_close(session->output);
    flow_destroy(session->flow);
    free(session);
}

calibration_flow *calibrator_flow(calibrator *session)
{
    return session->flow;
}

static thock_status reopen(calibrator *session, audio_input_need input, thock_error *error)
{
    speaker_close(session->output);
    thock_status status = speaker_open(&session->route, input, &session->output, error);
    if (status != THOCK_OK)
        return status;
    session->stream = audio_info(speaker_stream(session->output));
    session->opened_ns = thock_now_ns();
    session->frames_read = 0;
    return THOCK_OK;
}

static const char *kept_name(char *to, const char *name)
{
    if (name)
        thock_copy_text(to, AUDIO_MAX_NAME_BYTES, name);
    return name ? to : NULL;
}

thock_status calibrator_open(calibrator *session, const audio_route *route, thock_error *error)
{
    if (session->output)
        calibrator_close(session);
    audio_stream_info former = session->stream;
    session->route = *route;
    session->route.output = kept_name(session->output_name, route->output);
    session->route.input = kept_name(session->input_name, route->input);
    thock_status status = reopen(session, AUDIO_NO_INPUT, error);
    if (status == THOCK_OK && former.output[0] &&
        strcmp(former.output, session->stream.output) != 0)
        flow_output_changed(session->flow);
    return status;
}

void calibrator_close(calibrator *session)
{
    flow_pause(session->flow, thock_now_ns());
    speaker_close(session->output);
    session->output = NULL;
}

/* Asked before it is opened, since opening is what drops a headset into call mode. */
static bool input_is_a_headset(const calibrator *session)
{
    audio_devices *devices = malloc(sizeof *devices);
    const audio_device *output, *input;
    thock_error error;
    bool is_headset =
        devices && audio_list_devices(devices, &error) == THOCK_OK &&
        audio_choose_device(devices, session->route.output, AUDIO_OUTPUT, NULL, &output, &error) ==
            THOCK_OK &&
        audio_choose_device(devices, session->route.input, AUDIO_INPUT, output, &input, &error) ==
            THOCK_OK &&
        audio_is_headset_microphone(thock_output_is_generic(input->name) ? output->name
                                                                         : input->name);
    free(devices);
    return is_headset;
}

/* On failure the flow no longer wants it, and the output is closed or still has its input. */
static void open_microphone(calibrator *session)
{
    if (input_is_a_headset(session)) {
        flow_do_without_microphone(
            session->flow, "headset_microphone",
            "The microphone is a headset's own. Opening it would change the headset's delay, so "
            "your taps were used instead. Choose another microphone to try again.");
        return;
    }
    thock_error error;
    thock_status status = reopen(session, AUDIO_NEEDS_INPUT, &error);
    if (status == THOCK_OK && session->stream.sample_rate < LOUDNESS_MIN_RATE)
        status = THOCK_FAIL(&error, THOCK_NO_DEVICE, "Its rate is too low to hear a key.");
    if (status != THOCK_OK) {
        char reason[sizeof error.message];
        thock_print_to(reason, sizeof reason,
                       "The microphone could not be used, so your taps were used instead. %s",
                       error.message);
        flow_do_without_microphone(session->flow, "no_microphone", reason);
    }
}

static thock_status follow_the_flow(calibrator *session, thock_error *error)
{
    if (flow_wants_microphone(session->flow) && session->stream.input_channels == 0)
        open_microphone(session);
    bool unwanted = !flow_wants_microphone(session->flow) && session->stream.input_channels > 0;
    return !session->output || unwanted ? reopen(session, AUDIO_NO_INPUT, error) : THOCK_OK;
}

static void pass_on_input(calibrator *session)
{
    audio_stream *stream = speaker_stream(session->output);
    float samples[READ_FRAMES * AUDIO_MAX_INPUT_CHANNELS];
    heard_block block = {.samples = samples,
                         .channels = session->stream.input_channels,
                         .sample_rate = session->stream.sample_rate};
    while (block.channels > 0 && (block.frames = audio_read(stream, samples, READ_FRAMES)) > 0) {
        block.first_ns = audio_time_of_frame_ns(stream, (double)session->frames_read);
        session->frames_read += (int64_t)block.frames;
        flow_hear(session->flow, &block);
    }
}

static double click_level(const calibrator *session, bool stressed)
{
    return gain_from_db(LOUDEST_DB - VOLUME_RANGE_DB * (1 - session->volume) +
                        (stressed ? 0 : UNSTRESSED_DB));
}

static void play_due_clicks(calibrator *session, int64_t now_ns)
{
    double block_ms =
        ms_from_frames((double)session->stream.buffer_frames, session->stream.sample_rate);
    double ahead_ms = fmin(LOOKAHEAD_MS + 2 * block_ms, FLOW_MAX_LOOKAHEAD_MS);
    for (flow_click click; flow_take_click(session->flow, now_ns + ns_from_ms(ahead_ms), &click);)
        speaker_click_at(session->output, click.due_ns, click_level(session, click.stressed));
}

thock_status calibrator_poll(calibrator *session, int64_t now_ns, thock_error *error)
{
    if (!session->output) {
        flow_pause(session->flow, now_ns);
        return THOCK_OK;
    }
    audio_progress progress;
    thock_status status = follow_the_flow(session, error);
    if (status == THOCK_OK)
        status = audio_poll(speaker_stream(session->output), &progress, error);
    if (status != THOCK_OK) {
        calibrator_close(session);
        return status;
    }
    session->stream = audio_info(speaker_stream(session->output));

    int64_t open_ns = now_ns - session->opened_ns;
    if (progress.frames > 0 && open_ns >= (progress.settled ? WAKING_NS : UNSETTLED_NS))
        flow_begin(session->flow, now_ns);
    for (int64_t due_ns, handed_ns; speaker_take_receipt(session->output, &due_ns, &handed_ns);)
        flow_click_handed(session->flow, due_ns, handed_ns);
    pass_on_input(session);
    flow_update(session->flow, now_ns);
    play_due_clicks(session, now_ns);
    return THOCK_OK;
}

bool calibrator_is_open(const calibrator *session)
{
    return session->output != NULL;
}

audio_stream_info calibrator_stream(const calibrator *session)
{
    return session->stream;
}

void calibrator_set_volume(calibrator *session, double volume)
{
    session->volume = clamp(volume, 0, 1);
}

void calibrator_play_test_click(calibrator *session)
{
    if (session->output)
        speaker_click_now(session->output, click_level(session, true));
}

thock_status calibrator_save(calibrator *session, const char *name, const char *display,
                             const char *input, thock_error *error)
{
    return save_calibration(session->flow, name,
                            &(calibration_setup){&session->stream, display, input}, error);
}
