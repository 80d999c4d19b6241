#include "calib/support/array.h"
#include "measure/calibration/calibrator.h"
#include "measure/device/catalogue.h"
#include "tests/support/notices.h"
#include "tests/support/player.h"
#include "tests/support/test.h"

enum { RATE = 16000, SOUND_MS = 150, KEY_MS = 12 };

typedef struct {
    const char *name;
    simulated_player player; /* its rate, delays and noise have defaults */
    const char *warning;
} situation;

static step_result listen_to(const situation *row, uint64_t seed)
{
    simulated_player player = row->player;
    player.seed = seed;
    player.sound_ms += SOUND_MS;
    player.key_ms = KEY_MS;
    player.microphone.noise_rms += 1e-3;
    if (player.microphone.sample_rate == 0)
        player.microphone.sample_rate = RATE;
    calibration_flow *flow = &(calibration_flow){0};
    require(flow, "out of memory");
    double seconds = play_step(flow, STEP_SOUND, &player);
    step_result result = flow->result;
    assert_false(flow_wants_microphone(flow));
    flow_leave(flow);
    require(result.error.status == THOCK_OK && seconds < 42, "%s: %.0f s, %s", row->name, seconds,
            result.error.message);
    return result;
}

#define HEARD(...) .microphone = {.click_level = 0.1, .press_level = 0.1, __VA_ARGS__}

static void the_bias_and_the_input_latency_drop_out(void **state)
{
    (void)state;
    static const situation rows[] = {
        {"an early player", {.bias_ms = -90, .sd_ms = 25, HEARD(.sample_rate = 48000)}, NULL},
        {"a slow input", {.bias_ms = -40, .sd_ms = 25, HEARD(.latency_ms = 250)}, NULL},
        {"a beat late",
         {.sound_ms = 500, .bias_ms = -40, .sd_ms = 25, HEARD(.sample_rate = 44100)},
         NULL},
        {"clacks just before the click", {.bias_ms = -4, .sd_ms = 4, HEARD()}, NULL},
        {"clacks just after the click", {.bias_ms = 3, .sd_ms = 4, HEARD()}, NULL},
        {"loud clacks over a faint click",
         {.sd_ms = 20, .microphone = {.click_level = 0.02, .press_level = 0.5}},
         NULL},
        {"faint clacks under a loud click",
         {.sd_ms = 4, .microphone = {.click_level = 0.8, .press_level = 0.03}},
         NULL},
        {"a louder release", {.bias_ms = -70, .sd_ms = 25, HEARD(.release_level = 0.4)}, NULL},
        {"a slowly polled key", {.key_polling_ms = 10, .sd_ms = 25, HEARD()}, NULL},
        {"a drifting input", {.sd_ms = 25, HEARD(.drift_ppm = 150)}, NULL},
        {"a clipping loudspeaker", {.bias_ms = -30, .sd_ms = 25, HEARD(.overdrive = 3)}, NULL},
        {"a pause", {.sd_ms = 20, .pause_at_s = 4, .pause_s = 5.1, HEARD()}, NULL},
    };
    for (size_t i = 0; i < THOCK_COUNT(rows); i++) {
        step_result result = listen_to(&rows[i], i);
        double error_ms = result.figure.ms - (rows[i].player.sound_ms + SOUND_MS + KEY_MS);
        require(result.figure.method == THOCK_METHOD_MICROPHONE &&
                    fabs(error_ms) <= result.figure.margin_ms && result.figure.margin_ms < 4,
                "%s: off by %g ms. %s", rows[i].name, error_ms, result.error.message);
        assert_near(result.bias.ms, rows[i].player.bias_ms, result.bias.margin_ms);
    }
}

static void it_falls_back_to_the_taps_and_says_why(void **state)
{
    (void)state;
    static const situation rows[] = {
        {"silent keys", {.sd_ms = 4, .microphone = {.click_level = 0.3}}, "keys_not_heard"},
        {"silent keys and a clipping loudspeaker",
         {.sd_ms = 4, .microphone = {.click_level = 0.3, .overdrive = 5}},
         "keys_not_heard"},
        {"only the release clacks",
         {.sd_ms = 25, .microphone = {.click_level = 0.3, .release_level = 0.2}},
         "keys_not_heard"},
        {"a key whose delay varies",
         {.key_polling_ms = 40, .sd_ms = 25, HEARD()},
         "keys_not_heard"},
        {"headphones", {.sd_ms = 2, .microphone = {.press_level = 0.3}}, "clicks_not_heard"},
        {"a loud room", {.sd_ms = 4, HEARD(.noise_rms = 0.2)}, "clicks_not_heard"},
    };
    for (size_t i = 0; i < THOCK_COUNT(rows); i++) {
        step_result result = listen_to(&rows[i], i);
        require(result.figure.method == THOCK_METHOD_TAPS && !result.bias.method &&
                    noticed(&result.notices, rows[i].warning),
                "%s: %s", rows[i].name, result.error.message);
        assert_near(result.figure.ms, SOUND_MS + KEY_MS, result.figure.margin_ms);
    }
}

static void an_echo_is_not_taken_for_the_direct_sound(void **state)
{
    (void)state;
    enum { ROOM_FRAMES = RATE / 5, ECHO_FRAME = RATE * 12 / 1000 };
    static float room[ROOM_FRAMES] = {0.15F, [ECHO_FRAME] = 1};
    thock_random random = {1};
    for (size_t i = ECHO_FRAME + 1; i < ROOM_FRAMES; i++)
        room[i] = (float)(0.05 * thock_random_normal(&random) * exp(-10.0 * (double)i / RATE));

    situation row = {"a far loudspeaker",
                     {.bias_ms = -60, .sd_ms = 25, HEARD(.room = room, .room_frames = ROOM_FRAMES)},
                     NULL};
    assert_near(listen_to(&row, 1).figure.ms, SOUND_MS + KEY_MS, 1.5);

    /* Where noise hides it, the margin must reach back to it. */
    row.player.microphone.click_level = 0.004;
    thock_figure audio = listen_to(&row, 1).figure;
    assert_int_equal(audio.method, THOCK_METHOD_MICROPHONE);
    assert_near(audio.ms, SOUND_MS + KEY_MS, audio.margin_ms);
}

static void only_the_sound_step_listens_and_only_if_allowed(void **state)
{
    (void)state;
    calibration_flow *flow = &(calibration_flow){0};
    require(flow, "out of memory");
    for (int allowed = 0; allowed < 2; allowed++)
        for (int step = 0; step < CALIBRATION_STEPS; step++) {
            flow->microphone_allowed = allowed;
            flow_start(flow, (calibration_step)step);
            assert_int_equal(flow_wants_microphone(flow), allowed && step == STEP_SOUND);
            flow_pause(flow, 0);
            assert_false(flow_wants_microphone(flow));
        }
    flow_leave(flow);
}

/* macOS makes the AirPods' microphone the default, and PortAudio does not tell its bus. */
static void a_microphone_with_a_headsets_name_is_opened_only_when_named(void **state)
{
    (void)state;
    static audio_devices devices;
    catalogue_add(&devices, (audio_device){"Sam's AirPods", "Core Audio", .inputs = 1,
                                           .host_default_input = true});
    catalogue_add(&devices, (audio_device){"Sam's AirPods", "Core Audio", .outputs = 2,
                                           .host_default_output = true});
    catalogue_add(&devices, (audio_device){"Speakers", "Core Audio", .outputs = 2});
    notice_id reason = NOTICE_NO_MICROPHONE;
    assert_true(calibrator_refuses_input(&devices, &(audio_route){0}, &reason));
    assert_int_equal(reason, NOTICE_TAPS_FOR_HEADSET);
    assert_true(calibrator_refuses_input(&devices, &(audio_route){.output = "Speakers"}, &reason));
    assert_false(calibrator_refuses_input(&devices, &(audio_route){.input = "AirPods"}, &reason));

    catalogue_add(&devices, (audio_device){"MacBook Microphone", "Core Audio", .inputs = 1});
    assert_false(calibrator_refuses_input(&devices, &(audio_route){.input = "MacBook"}, &reason));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_microphone_with_a_headsets_name_is_opened_only_when_named),
        cmocka_unit_test(the_bias_and_the_input_latency_drop_out),
        cmocka_unit_test(it_falls_back_to_the_taps_and_says_why),
        cmocka_unit_test(an_echo_is_not_taken_for_the_direct_sound),
        cmocka_unit_test(only_the_sound_step_listens_and_only_if_allowed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
