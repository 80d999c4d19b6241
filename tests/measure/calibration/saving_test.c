#include "calib/support/array.h"
#include "measure/calibration/flow.h"
#include "tests/support/player.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <stdlib.h>

static const audio_stream_info HDMI = {.output = "HDMI",
                                       .host_api = "ALSA",
                                       .sample_rate = 48000,
                                       .buffer_frames = 256,
                                       .reported_output_ms = 20};
static const audio_stream_info VIRTUAL = {.output = "virtual", .simulated = true};

static void release_flow(void *flow)
{
    flow_leave(flow);
    free(flow);
}

static calibration_flow *after_step(const thock_profile *start, calibration_step step)
{
    calibration_flow *flow = keep_until_exit(calloc(1, sizeof *flow), release_flow);
    flow_reset(flow, start);
    play_step(flow, step, &(simulated_player){.sound_ms = 130, .display_ms = 40});
    return flow;
}

static thock_profile saved_as(const calibration_flow *flow, const char *name)
{
    thock_profile profile;
    thock_error error;
    require(save_calibration(flow, name, &(calibration_setup){&HDMI, "Sofa", "keyboard"}, &error) ==
                    THOCK_OK &&
                thock_profile_load(name, &profile, &error) == THOCK_OK,
            "%s", error.message);
    return profile;
}

static void steps_run_apart_fill_one_profile(void **state)
{
    (void)state;
    thock_profile profile = {.name = "TV",
                             .round_trip = {THOCK_METHOD_LOOPBACK, 150, 0},
                             .microphone = "Webcam",
                             .round_trip_starts = 5};
    assert_int_equal(thock_profile_save(&profile, NULL), THOCK_OK);
    saved_as(after_step(NULL, STEP_SIGHT), "TV");
    saved_as(after_step(NULL, STEP_SOUND), "TV");
    profile = saved_as(after_step(NULL, STEP_SIGHT), "TV");
    assert_near(profile.audio.ms, 130, 0.01);
    assert_near(profile.video.ms, 40, 0.01);
    assert_near(profile.round_trip.ms, 150, 0);
    assert_true(strcmp(profile.microphone, "Webcam") == 0 && profile.round_trip_starts == 5);
    assert_near(profile.reported.ms, 20, 0);
    assert_int_equal(profile.buffer_frames, 256);
    assert_string_equal(profile.output, "HDMI");
    assert_string_equal(profile.display, "Sofa");
    assert_string_equal(profile.input, "keyboard");
}

static void a_skipped_offset_goes_to_a_new_name_with_its_own_output(void **state)
{
    (void)state;
    thock_profile start = {.name = "old", .audio = {THOCK_METHOD_TAPS, 210, 20}, .output = "Buds"};
    thock_profile profile = saved_as(after_step(&start, STEP_SIGHT), "new");
    assert_near(profile.audio.ms, 210, 0);
    assert_string_equal(profile.output, "Buds");
    assert_int_equal(profile.reported.method, THOCK_METHOD_NONE);
    assert_int_equal(thock_profile_load("old", &profile, NULL), THOCK_NOT_FOUND);
}

static void neither_a_simulated_figure_nor_a_mere_check_is_saved(void **state)
{
    (void)state;
    thock_profile profile;
    assert_int_equal(save_calibration(after_step(NULL, STEP_SOUND), "no",
                                      &(calibration_setup){.stream = &VIRTUAL}, NULL),
                     THOCK_SIMULATED);
    assert_int_equal(save_calibration(after_step(NULL, STEP_CHECK), "no",
                                      &(calibration_setup){.stream = &HDMI}, NULL),
                     THOCK_NOT_MEASURED);
    assert_int_equal(thock_profile_load("no", &profile, NULL), THOCK_NOT_FOUND);
}

static void a_claim_longer_than_what_was_measured_is_not_saved(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        double claim_ms, round_trip_ms;
        bool is_kept;
    } cases[] = {{"within a habit", 220, 0, true},
                 {"beyond any habit", 280, 0, false},
                 {"within the round trip", 140, 150, true},
                 {"beyond the round trip", 160, 150, false}};
    const calibration_flow *flow = after_step(NULL, STEP_SOUND);
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        thock_profile profile = {.name = "claim"};
        if (cases[row].round_trip_ms > 0)
            profile.round_trip = (thock_figure){THOCK_METHOD_LOOPBACK, cases[row].round_trip_ms, 1};
        audio_stream_info stream = HDMI;
        stream.reported_output_ms = cases[row].claim_ms;
        require(thock_profile_save(&profile, NULL) == THOCK_OK &&
                    save_calibration(flow, "claim", &(calibration_setup){.stream = &stream},
                                     NULL) == THOCK_OK &&
                    thock_profile_load("claim", &profile, NULL) == THOCK_OK &&
                    profile.reported.ms == (cases[row].is_kept ? cases[row].claim_ms : 0),
                "%s: saved %g ms", cases[row].name, profile.reported.ms);
    }
}

int main(void)
{
    (void)scratch_path(""); /* which becomes the settings folder */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_run_apart_fill_one_profile),
        cmocka_unit_test(a_skipped_offset_goes_to_a_new_name_with_its_own_output),
        cmocka_unit_test(a_claim_longer_than_what_was_measured_is_not_saved),
        cmocka_unit_test(neither_a_simulated_figure_nor_a_mere_check_is_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
