#include "measure/calibration/calibrator.h"

#include "calib/support/random.h"
#include "calib/support/units.h"
#include "measure/device/live.h"

#include <stdlib.h>
#include <string.h>
#include <thock/mixer.h>
#include <thock/time.h>

static const double LOUDEST_DB = -6.5, VOLUME_RANGE_DB = 30, UNSTRESSED_DB = -3;
static const double LOOKAHEAD_MS = 120; /* and two blocks: a slow frame must not delay a click */

/* A sleeping output swallows up to 2 s, and the flow waits one more before its first beat. */
static const double WAKING_MS = 1200;

/* A hiss keeps the output awake. This is -71 dBFS: some ten steps of a 16-bit output, which a
 * receiver takes for a signal. */
static const double HISS_PEAK = 5e-4;
enum { READ_FRAMES = 512, PLANNED_CLICKS = 16 };

/* What lasts as long as one stream. */
struct speaker {
    live_run *run;
    thock_mixer *mixer; /* NULL until the stream has settled */
    thock_random hiss;  /* the audio thread's */
    float *click, *piece;
    size_t click_frames, beat_frames;
    bool owes_test_click;
    int64_t frames_read;
    struct {
        uint64_t voice;
        int64_t due_ns;
    } planned[PLANNED_CLICKS];
};

/* Real-time safe. */
static void render(void *user, const audio_block *block, float *samples)
{
    speaker *output = user;
    thock_mixer_render(output->mixer, samples, block->frames, block->steady_ns);
    for (size_t i = 0; i < block->frames; i++)
        samples[i] += (float)thock_random_between(&output->hiss, -HISS_PEAK, HISS_PEAK);
}

static void close_output(calibrator *session)
{
    speaker *output = session->output;
    if (!output)
        return;
    session->raised_buffer_ms = live_next_buffer_ms(output->run);
    live_close(output->run);
    thock_mixer_destroy(output->mixer);
    free(output->click);
    free(output->piece);
    free(output);
    session->output = NULL;
}

static thock_status reopen(calibrator *session, audio_input_need input, thock_error *error)
{
    close_output(session);
    speaker *output = calloc(1, sizeof *output);
    if (!output)
        return THOCK_OUT_OF_MEMORY(error);
    live_config config = {session->kept.route, .input = input, .render = render, .user = output};
    config.route.buffer_ms = fmax(config.route.buffer_ms, session->raised_buffer_ms);
    thock_status status = live_open(&config, &output->run, &session->notices, error);
    if (status != THOCK_OK) {
        free(output);
        return status;
    }
    session->output = output;
    session->stream = live_info(output->run);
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
    if (status == THOCK_OK && session->stream.sample_rate < ENVELOPE_MIN_RATE)
        status = THOCK_FAIL(&error, THOCK_NO_DEVICE, "Its rate is too low to hear a key.");
    if (status != THOCK_OK) {
        flow_do_without_microphone(session->flow, NOTICE_NO_MICROPHONE,
                                   (notice_facts){.text = {error.message}});
    }
}

static thock_status open_or_close_input(calibrator *session, thock_error *error)
{
    if (flow_wants_microphone(session->flow) && session->stream.input_channels == 0)
        open_microphone(session);
    bool unwanted = !flow_wants_microphone(session->flow) && session->stream.input_channels > 0;
    return !session->output || unwanted ? reopen(session, AUDIO_NO_INPUT, error) : THOCK_OK;
}

static uint64_t play(const calibrator *session, int64_t frame, flow_click click)
{
    const speaker *output = session->output;
    thock_sound sound = {.samples = output->click, .frames = output->click_frames};
    if (click.piece_beat >= 0 && output->piece) {
        sound.samples = output->piece + (size_t)click.piece_beat * output->beat_frames;
        sound.frames = output->beat_frames;
    }
    double level_db =
        LOUDEST_DB - VOLUME_RANGE_DB * (1 - session->volume) + (click.stressed ? 0 : UNSTRESSED_DB);
    uint64_t voice = 0;
    (void)thock_mixer_play_at(output->mixer, &sound, frame, (float)gain_from_db(level_db), &voice);
    return voice;
}

void calibrator_play_test_click(calibrator *session)
{
    if (session->output && session->output->mixer)
        (void)play(session, THOCK_NEXT_BLOCK, (flow_click){.stressed = true, .piece_beat = -1});
    else if (session->output)
        session->output->owes_test_click = true;
}

static thock_status begin_sound(calibrator *session, thock_error *error)
{
    speaker *output = session->output;
    double sample_rate = live_info(output->run).sample_rate;
    output->click_frames = (size_t)ceil(frames_from_ms(CLICK_MS, sample_rate));
    output->click = malloc(output->click_frames * sizeof *output->click);
    if (!output->click || thock_mixer_create(&(thock_mixer_config){.sample_rate = sample_rate},
                                             &output->mixer) != THOCK_OK)
        return THOCK_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < output->click_frames; i++)
        output->click[i] = (float)click_sample(ms_from_frames((double)i, sample_rate));
    if (output->owes_test_click)
        calibrator_play_test_click(session);
    return live_begin(output->run, error);
}

/* Takes tens of ms, so it is done only for the check. */
static thock_status synthesise_piece(speaker *output, thock_error *error)
{
    double sample_rate = live_info(output->run).sample_rate;
    size_t frames = output->beat_frames = (size_t)frames_from_ms(PIECE_SOUND_MS, sample_rate);
    output->piece = calloc(PIECE_BEATS * frames, sizeof *output->piece);
    if (!output->piece)
        return THOCK_OUT_OF_MEMORY(error);
    for (size_t beat = 0; beat < PIECE_BEATS; beat++)
        piece_render(beat, sample_rate, output->piece + beat * frames, frames);
    return THOCK_OK;
}

static void pass_on_receipts(const calibrator *session)
{
    const speaker *output = session->output;
    for (thock_receipt receipt; thock_mixer_take_receipt(output->mixer, &receipt);) {
        size_t slot = receipt.voice % PLANNED_CLICKS;
        bool started =
            receipt.outcome == THOCK_VOICE_STARTED || receipt.outcome == THOCK_VOICE_STARTED_LATE;
        if (started && output->planned[slot].voice == receipt.voice)
            flow_click_handed(session->flow, output->planned[slot].due_ns, receipt.handed_ns);
    }
}

static void pass_on_input(calibrator *session)
{
    speaker *output = session->output;
    float samples[READ_FRAMES * AUDIO_MAX_INPUT_CHANNELS];
    heard_block block = {.samples = samples,
                         .channels = session->stream.input_channels,
                         .sample_rate = session->stream.sample_rate};
    while (block.channels > 0 &&
           (block.frames = live_read(output->run, samples, READ_FRAMES)) > 0) {
        block.first_ns = live_time_of_frame_ns(output->run, (double)output->frames_read);
        output->frames_read += (int64_t)block.frames;
        flow_hear(session->flow, &block);
    }
}

static void play_due_clicks(calibrator *session, int64_t now_ns)
{
    speaker *output = session->output;
    double block_ms =
        ms_from_frames((double)session->stream.buffer_frames, session->stream.sample_rate);
    double ahead_ms = fmin(LOOKAHEAD_MS + 2 * block_ms, FLOW_MAX_LOOKAHEAD_MS);
    for (flow_click click; flow_take_click(session->flow, now_ns + ns_from_ms(ahead_ms), &click);) {
        uint64_t voice = play(session, llround(live_frame_at(output->run, click.due_ns)), click);
        output->planned[voice % PLANNED_CLICKS].voice = voice;
        output->planned[voice % PLANNED_CLICKS].due_ns = click.due_ns;
    }
}

thock_status calibrator_poll(calibrator *session, int64_t now_ns, thock_error *error)
{
    if (!session->output) {
        flow_pause(session->flow, now_ns);
        return THOCK_OK;
    }
    thock_status status = open_or_close_input(session, error);
    speaker *output = session->output;
    if (status == THOCK_OK)
        status = live_poll(output->run, error);
    if (status == THOCK_OK && !output->mixer && live_has_settled(output->run))
        status = begin_sound(session, error);
    if (status == THOCK_OK && output->mixer && !output->piece && session->flow->step == STEP_CHECK)
        status = synthesise_piece(output, error);
    if (status != THOCK_OK) {
        calibrator_close(session);
        return status;
    }
    session->stream = live_info(output->run);
    session->flow->queue_ms = fmax(session->stream.queue_ms, 0); /* NaN counts as none */

    if (!output->mixer)
        return THOCK_OK;
    double played_frames = (double)live_progress(output->run).frames;
    if (ms_from_frames(played_frames, session->stream.sample_rate) >= WAKING_MS)
        flow_begin(session->flow, now_ns);
    pass_on_receipts(session);
    pass_on_input(session);
    flow_update(session->flow, now_ns);
    play_due_clicks(session, now_ns);
    return THOCK_OK;
}
