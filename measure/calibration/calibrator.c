#include "measure/calibration/calibrator.h"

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
static const double WAKING_MS = 1200;
enum { READ_FRAMES = 512 };

struct calibrator {
    calibration_flow *flow;
    speaker *output; /* NULL while closed */
    audio_kept_route kept;
    double raised_buffer_ms; /* what this output has turned out to need */
    thock_notices notices;
    audio_stream_info stream;
    int64_t frames_read;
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

static void close_output(calibrator *session)
{
    if (session->output)
        session->raised_buffer_ms = live_next_buffer_ms(speaker_stream(session->output));
    speaker_close(session->output);
    session->output = NULL;
}

static thock_status reopen(calibrator *session, audio_input_need input, thock_error *error)
{
    close_output(session);
    audio_route route = session->kept.route;
    route.buffer_ms = fmax(route.buffer_ms, session->raised_buffer_ms);
    thock_status status = speaker_open(&route, input, &session->output, &session->notices, error);
    if (status != THOCK_OK)
        return status;
    session->stream = live_info(speaker_stream(session->output));
    session->frames_read = 0;
    return THOCK_OK;
}

thock_status calibrator_open(calibrator *session, const audio_route *route, thock_error *error)
{
    if (session->output)
        calibrator_close(session);
    audio_stream_info former = session->stream;
    if (strcmp(route->output ? route->output : "",
               session->kept.route.output ? session->kept.output : "") != 0)
        session->raised_buffer_ms = 0;
    audio_keep_route(&session->kept, route);
    session->notices.count = 0;
    if (session->raised_buffer_ms > route->buffer_ms)
        THOCK_NOTIFY_WITH(&session->notices, NOTICE_BUFFER_RAISED,
                          .number = {session->raised_buffer_ms});
    thock_status status = reopen(session, AUDIO_NO_INPUT, error);
    if (status == THOCK_OK && former.output[0] &&
        strcmp(former.output, session->stream.output) != 0)
        flow_output_changed(session->flow);
    return status;
}

void calibrator_close(calibrator *session)
{
    flow_pause(session->flow, thock_now_ns());
    close_output(session);
}

bool calibrator_refuses_input(const audio_devices *devices, const audio_route *route,
                              notice_id *reason)
{
    const audio_device *output, *input;
    if (audio_choose_device(devices, route->output, AUDIO_OUTPUT, NULL, &output, NULL) !=
            THOCK_OK ||
        audio_choose_device(devices, route->input, AUDIO_INPUT, output, &input, NULL) != THOCK_OK)
        return false;
    *reason = input->is_monitor ? NOTICE_TAPS_FOR_MONITOR : NOTICE_TAPS_FOR_HEADSET;
    return input->is_monitor || input->is_headset || (input->may_be_headset && !route->input);
}

/* On failure the flow no longer wants it, and the output is closed or still has its input. */
static void open_microphone(calibrator *session)
{
    audio_devices devices;
    notice_id reason;
    if (audio_list_all_devices(&devices, NULL) == THOCK_OK &&
        calibrator_refuses_input(&devices, &session->kept.route, &reason)) {
        flow_do_without_microphone(session->flow, reason, (notice_facts){0});
        return;
    }
    thock_error error;
    thock_status status = reopen(session, AUDIO_NEEDS_INPUT, &error);
    if (status == THOCK_OK && session->stream.sample_rate < LOUDNESS_MIN_RATE)
        status = THOCK_FAIL(&error, THOCK_NO_DEVICE, "Its rate is too low to hear a key.");
    if (status != THOCK_OK) {
        flow_do_without_microphone(session->flow, NOTICE_NO_MICROPHONE,
                                   (notice_facts){.text = {error.message}});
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
    live_run *stream = speaker_stream(session->output);
    float samples[READ_FRAMES * AUDIO_MAX_INPUT_CHANNELS];
    heard_block block = {.samples = samples,
                         .channels = session->stream.input_channels,
                         .sample_rate = session->stream.sample_rate};
    while (block.channels > 0 && (block.frames = live_read(stream, samples, READ_FRAMES)) > 0) {
        block.first_ns = live_time_of_frame_ns(stream, (double)session->frames_read);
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
        speaker_click_at(session->output, click.due_ns, click.piece_beat,
                         click_level(session, click.stressed));
}

thock_status calibrator_poll(calibrator *session, int64_t now_ns, thock_error *error)
{
    if (!session->output) {
        flow_pause(session->flow, now_ns);
        return THOCK_OK;
    }
    thock_status status = follow_the_flow(session, error);
    if (status == THOCK_OK)
        status = speaker_poll(session->output, error);
    if (status == THOCK_OK && speaker_has_begun(session->output) &&
        flow_status_of(session->flow).step == STEP_CHECK)
        status = speaker_prepare_piece(session->output, error);
    if (status != THOCK_OK) {
        calibrator_close(session);
        return status;
    }
    session->stream = live_info(speaker_stream(session->output));
    flow_set_queue(session->flow, session->stream.queue_ms);

    if (!speaker_has_begun(session->output))
        return THOCK_OK;
    double played_frames = (double)live_progress(speaker_stream(session->output)).frames;
    if (ms_from_frames(played_frames, session->stream.sample_rate) >= WAKING_MS)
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

const thock_notices *calibrator_warnings(const calibrator *session)
{
    return &session->notices;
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
