/* An output and an input that run apart, on a sound card that is played by hand in simulated time.
 */
#include "calib/support/array.h"
#include "calib/support/random.h"
#include "calib/support/units.h"
#include "measure/device/opening.h"
#include "tests/support/test.h"

enum { RATE = 48000, BLOCK = 480, INPUT_BLOCK = 333, MOST_CHANNELS = 10, TAKE = 3 * RATE };
static const double PATH_S = 0.0573, PULSE_WIDTH_S = 0.0005;

typedef struct {
    const char *name;
    double input_rate, input_start_s;
    size_t output_channels, input_channels;
    double lost_s;    /* of input, half a second after the sound began */
    double scatter_s; /* the most by which a callback is late */
    double playing_s; /* that the output's callback takes, and the input's waits */
} card;

static audio_client client;
static int64_t pulse_frame;
static double pulse_s; /* when its middle was handed to the driver */

static thock_status start(audio_backend *backend, audio_client given, thock_error *error)
{
    (void)backend, (void)error;
    client = given;
    return THOCK_OK;
}

static bool close_card(audio_backend *backend)
{
    (void)backend;
    return true;
}

static void render(void *user, const audio_block *block, float *output)
{
    (void)user;
    int64_t place = pulse_frame - block->first_frame;
    if (place >= 0 && place < BLOCK)
        output[place] = 1;
}

static audio_callback callback_at(const card *setup, double at_s, size_t frames,
                                  thock_random *random)
{
    double late_s = thock_random_between(random, 0, setup->scatter_s);
    return (audio_callback){frames, ns_from_s(100 + at_s + late_s), false, NAN, NAN, 0};
}

static void play(const card *setup, double at_s, thock_random *random)
{
    float output[BLOCK * MOST_CHANNELS];
    audio_callback callback = callback_at(setup, at_s, BLOCK, random);
    callback.last_took_ms = 1000 * setup->playing_s;
    client.play(client.user, output, &callback);
    for (size_t i = 0; i < BLOCK * setup->output_channels; i++) {
        size_t frame = i / setup->output_channels, channel = i % setup->output_channels;
        require(output[i] == 0 || channel < 2, "%s: sound on channel %zu", setup->name,
                channel + 1);
        if (output[i] != 0)
            pulse_s = at_s + (double)frame / RATE;
    }
}

/* The pulse comes back on the second channel alone. */
static void hear(const card *setup, double at_s, bool xrun, thock_random *random)
{
    float input[INPUT_BLOCK * MOST_CHANNELS] = {0};
    for (size_t i = 0; i < INPUT_BLOCK; i++) {
        double off = (at_s + (double)i / setup->input_rate - pulse_s - PATH_S) / PULSE_WIDTH_S;
        input[i * setup->input_channels + 1] = fabs(off) < 5 ? (float)exp(-off * off) : 0;
    }
    audio_callback callback = callback_at(setup, at_s + setup->playing_s, INPUT_BLOCK, random);
    callback.xrun = xrun;
    client.hear(client.user, input, &callback);
}

static size_t run(const card *setup, audio_opening *opening, float *heard, size_t channels)
{
    thock_random random = {7};
    size_t frames = 0;
    double output_s = 0, input_s = setup->input_start_s, lose_at_s = 1.5;
    while (output_s < 3.5) {
        if (output_s <= input_s) {
            play(setup, output_s, &random);
            output_s += (double)BLOCK / RATE;
        } else {
            bool loses = setup->lost_s > 0 && input_s >= lose_at_s;
            input_s += loses ? setup->lost_s : 0;
            lose_at_s = loses ? INFINITY : lose_at_s;
            hear(setup, input_s, loses, &random);
            input_s += INPUT_BLOCK / setup->input_rate;
        }
        if (output_s >= 1)
            opening_begin(opening);
        frames += opening_read(opening, heard + frames * channels, TAKE - frames);
    }
    return frames;
}

static void the_round_trip_is_the_paths_whatever_the_two_ends_are(void **state)
{
    (void)state;
    static const card cases[] = {
        {"equal rates", 48000, 0.0123, 2, 2, 0, 0.001, 0},
        {"a 44.1 kHz microphone and 5.1 speakers", 44100, 0.2071, 6, 2, 0, 0.001, 0},
        {"a 96 kHz input of ten channels", 96000, 0.0042, 2, 10, 0, 0.001, 0},
        {"input is lost on the way", 44100, 0.0123, 2, 2, 0.12, 0.001, 0},
        {"the input's callback waits for the output's", 48000, 0.0123, 2, 2, 0, 5e-6, 0.0005}};
    static float heard[TAKE * AUDIO_MAX_INPUT_CHANNELS];
    pulse_frame = 2 * RATE + 77;
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        const card *setup = &cases[row];
        size_t channels = min_size(setup->input_channels, AUDIO_MAX_INPUT_CHANNELS);
        audio_backend backend = {.info = {.sample_rate = RATE, .input_channels = channels},
                                 .channels = {setup->output_channels, setup->input_channels},
                                 .input_rate = setup->input_rate,
                                 .start = start,
                                 .close = close_card};
        audio_opening *opening;
        live_config config = {.render = render, .ordinary_priority = true};
        assert_int_equal(opening_start(&backend, &config, &opening, NULL), THOCK_OK);
        pulse_s = INFINITY;
        size_t frames = run(setup, opening, heard, channels), peak = 0;
        for (size_t frame = 0; frame < frames; frame++)
            peak = heard[frame * channels + 1] > heard[peak * channels + 1] ? frame : peak;

        double error_ms = ms_from_frames((double)peak - (double)pulse_frame, RATE) - 1000 * PATH_S;
        double doubt_ms = opening_info(opening).alignment_ms;
        require(fabs(error_ms) <= doubt_ms && doubt_ms < 1, "%s: off by %.3f ms, against ± %.3f",
                setup->name, error_ms, doubt_ms);
        assert_int_equal(opening_progress(opening).xruns, setup->lost_s > 0);
        opening_close(opening);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_round_trip_is_the_paths_whatever_the_two_ends_are)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
