#include "measure/calibration/speaker.h"

#include "calib/support/random.h"
#include "measure/calibration/click.h"
#include "measure/calibration/piece.h"

#include <stdlib.h>
#include <thock/mixer.h>

/* -71 dBFS: some ten steps of a 16-bit output, which a receiver takes for a signal. */
static const double HISS_PEAK = 5e-4;
enum { PLANNED_CLICKS = 16 };

struct speaker {
    live_run *stream;
    thock_mixer *mixer;
    thock_random hiss; /* the audio thread's */
    float *click, *piece;
    size_t click_frames, beat_frames;
    double waiting_level; /* of a click that was asked for before the sound began */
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

static thock_status prepare_sound(speaker *output, thock_error *error)
{
    double sample_rate = live_info(output->stream).sample_rate;
    output->click_frames = (size_t)ceil(frames_from_ms(CLICK_MS, sample_rate));
    output->click = malloc(output->click_frames * sizeof *output->click);
    if (!output->click || thock_mixer_create(&(thock_mixer_config){.sample_rate = sample_rate},
                                             &output->mixer) != THOCK_OK)
        return THOCK_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < output->click_frames; i++)
        output->click[i] = (float)click_sample(ms_from_frames((double)i, sample_rate));
    return THOCK_OK;
}

thock_status speaker_open(const audio_route *route, audio_input_need input, speaker **output,
                          thock_notices *notices, thock_error *error)
{
    *output = NULL;
    speaker *opened = calloc(1, sizeof *opened);
    if (!opened)
        return THOCK_OUT_OF_MEMORY(error);
    live_config config = {.route = *route, .input = input, .render = render, .user = opened};
    thock_status status = live_open(&config, &opened->stream, notices, error);
    if (status == THOCK_OK)
        *output = opened;
    else
        speaker_close(opened);
    return status;
}

void speaker_close(speaker *output)
{
    if (!output)
        return;
    live_close(output->stream);
    thock_mixer_destroy(output->mixer);
    free(output->click);
    free(output->piece);
    free(output);
}

live_run *speaker_stream(const speaker *output)
{
    return output->stream;
}

thock_status speaker_prepare_piece(speaker *output, thock_error *error)
{
    if (output->piece)
        return THOCK_OK;
    double sample_rate = live_info(output->stream).sample_rate;
    size_t frames = output->beat_frames = (size_t)frames_from_ms(PIECE_SOUND_MS, sample_rate);
    output->piece = calloc(PIECE_BEATS * frames, sizeof *output->piece);
    if (!output->piece)
        return THOCK_OUT_OF_MEMORY(error);
    for (size_t beat = 0; beat < PIECE_BEATS; beat++)
        piece_render(beat, sample_rate, output->piece + beat * frames, frames);
    return THOCK_OK;
}

static uint64_t play(speaker *output, int64_t frame, int piece_beat, double level)
{
    thock_sound sound = {.samples = output->click, .frames = output->click_frames};
    if (piece_beat >= 0 && output->piece)
        sound = (thock_sound){.samples = output->piece + (size_t)piece_beat * output->beat_frames,
                              .frames = output->beat_frames};
    uint64_t voice = 0;
    (void)thock_mixer_play_at(output->mixer, &sound, frame, (float)level, &voice);
    return voice;
}

void speaker_click_at(speaker *output, int64_t due_ns, int piece_beat, double level)
{
    uint64_t voice =
        play(output, llround(live_frame_at(output->stream, due_ns)), piece_beat, level);
    output->planned[voice % PLANNED_CLICKS].voice = voice;
    output->planned[voice % PLANNED_CLICKS].due_ns = due_ns;
}

void speaker_click_now(speaker *output, double level)
{
    if (speaker_has_begun(output))
        (void)play(output, THOCK_NEXT_BLOCK, -1, level);
    else
        output->waiting_level = level;
}

bool speaker_has_begun(const speaker *output)
{
    return output->mixer != NULL;
}

thock_status speaker_poll(speaker *output, thock_error *error)
{
    thock_status status = live_poll(output->stream, error);
    if (status != THOCK_OK || speaker_has_begun(output) || !live_has_settled(output->stream))
        return status;
    status = prepare_sound(output, error);
    if (status == THOCK_OK && output->waiting_level > 0)
        speaker_click_now(output, output->waiting_level);
    return status == THOCK_OK ? live_begin(output->stream, error) : status;
}

bool speaker_take_receipt(speaker *output, int64_t *due_ns, int64_t *handed_ns)
{
    for (thock_receipt receipt; thock_mixer_take_receipt(output->mixer, &receipt);) {
        bool started =
            receipt.outcome == THOCK_VOICE_STARTED || receipt.outcome == THOCK_VOICE_STARTED_LATE;
        if (started && output->planned[receipt.voice % PLANNED_CLICKS].voice == receipt.voice) {
            *due_ns = output->planned[receipt.voice % PLANNED_CLICKS].due_ns;
            *handed_ns = receipt.handed_ns;
            return true;
        }
    }
    return false;
}
