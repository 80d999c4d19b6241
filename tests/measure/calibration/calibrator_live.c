/* The sound step on a real JACK stream, with a robot that taps to what leaves the cable. */
#include "calib/os/clock.h"
#include "calib/support/units.h"
#include "measure/calibration/calibrator.h"
#include "tests/support/cable.h"
#include "tests/support/lab.h"
#include "tests/support/notices.h"
#include "tests/support/test.h"

#include <jack/jack.h>
#include <signal.h>

enum { RATE = 48000, PERIOD_FRAMES = 512, DELAY_MS = 650, LIMIT_S = 50 };
static const audio_route CABLE = {.output = "cable", .input = "cable"};

typedef struct {
    calibrator session;
    calibration_flow *flow;
    int64_t tap_ns; /* 0: none is waiting */
    bool listened;
} robot;

static process *start_cable(bool cut)
{
    process *server = lab_start_jack(RATE, PERIOD_FRAMES);
    cable_plug((cable_path){
        .delay_frames = frames_from_ms(DELAY_MS, RATE), .cut = cut, .noise_rms = 1e-3});
    return server;
}

static robot start_robot(const audio_route *route, bool listen)
{
    static calibration_flow flow;
    flow_reset(&flow, NULL);
    robot player = {.session = {&flow, .volume = 0.8}, .flow = &flow};
    thock_error error;
    require(calibrator_open(&player.session, route, &error) == THOCK_OK, "%s", error.message);
    player.flow->microphone_allowed = listen;
    flow_start(player.flow, STEP_SOUND);
    return player;
}

static void stop_robot(robot *player)
{
    calibrator_close(&player->session);
    flow_leave(player->flow);
}

/* Until the step finishes, the device fails, or that many taps are in. */
static thock_status play(robot *player, size_t taps)
{
    int64_t end_ns = thock_now_ns() + LIMIT_S * NS_PER_S;
    while (player->flow->phase != PHASE_FINISHED && player->flow->tapping.progress.taps < taps) {
        int64_t now_ns = thock_now_ns();
        require(now_ns < end_ns, "the step never ended");
        if (player->tap_ns && player->tap_ns <= now_ns) {
            flow_key(player->flow, 0, true, player->tap_ns);
            flow_key(player->flow, 0, false, player->tap_ns + NS_PER_MS);
            player->tap_ns = 0;
        }
        if (!player->tap_ns)
            (void)cable_take_onset(&player->tap_ns);
        thock_error error;
        thock_status status = calibrator_poll(&player->session, now_ns, &error);
        if (status != THOCK_OK)
            return status;
        player->listened |= player->session.stream.input_channels > 0;
        thock_os_sleep_ms(2);
    }
    return THOCK_OK;
}

static void a_deaf_microphone_is_closed_and_the_taps_start_afresh(void **state)
{
    (void)state;
    start_cable(true);
    robot player = start_robot(&CABLE, true);
    assert_int_equal(play(&player, SIZE_MAX), THOCK_OK);
    const step_result *result = &player.flow->result;
    assert_true(player.listened && player.session.stream.input_channels == 0);
    assert_true(noticed(&result->notices, "clicks_not_heard"));
    assert_near(result->figure.ms, DELAY_MS, 2);
    assert_true(cable_peak() > gain_from_db(-20) && cable_peak() < gain_from_db(-6));

    thock_profile profile;
    assert_int_equal(save_calibration(player.flow, "TV",
                                      &(calibration_setup){.stream = &player.session.stream}, NULL),
                     THOCK_OK);
    assert_int_equal(thock_profile_match("cable", &profile, NULL), THOCK_OK);
    assert_int_equal(profile.buffer_frames, PERIOD_FRAMES);
    stop_robot(&player);
}

static void a_headset_or_a_missing_input_is_not_opened_and_the_output_stays_awake(void **state)
{
    (void)state;
    start_cable(false);
    jack_client_t *headset = jack_client_open("bluez_input", JackNoStartServer, NULL);
    require(
        headset &&
            jack_port_register(headset, "capture", JACK_DEFAULT_AUDIO_TYPE, JackPortIsOutput, 0) &&
            jack_activate(headset) == 0,
        "no headset");
    static const char *const inputs[] = {"bluez_input", "no such input"};
    for (size_t i = 0; i < 2; i++) {
        robot player = start_robot(&(audio_route){.output = "cable", .input = inputs[i]}, true);
        while (player.flow->phase == PHASE_PREPARING) {
            assert_int_equal(calibrator_poll(&player.session, thock_now_ns(), NULL), THOCK_OK);
            assert_int_equal(player.session.stream.input_channels, 0);
            thock_os_sleep_ms(2);
        }
        assert_int_equal(player.flow->tapping.notices.count, 1);
        assert_true(cable_peak() > gain_from_db(-80) && cable_peak() < gain_from_db(-60));
        stop_robot(&player);
    }
    jack_client_close(headset);
}

static void a_lost_device_pauses_and_keeps_the_taps(void **state)
{
    (void)state;
    process *server = start_cable(false);
    robot player = start_robot(&CABLE, false);
    assert_int_equal(play(&player, 3), THOCK_OK);
    assert_false(player.listened);

    assert_int_equal(kill(server->id, SIGKILL), 0);
    assert_int_equal(play(&player, SIZE_MAX), THOCK_DEVICE_LOST);
    assert_int_equal(player.flow->phase, PHASE_PAUSED);
    assert_int_equal(calibrator_poll(&player.session, thock_now_ns(), NULL), THOCK_OK);
    assert_true(player.flow->tapping.progress.taps >= 3);
    stop_robot(&player);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIVE_TEST(a_deaf_microphone_is_closed_and_the_taps_start_afresh),
        LIVE_TEST(a_headset_or_a_missing_input_is_not_opened_and_the_output_stays_awake),
        LIVE_TEST(a_lost_device_pauses_and_keeps_the_taps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
