/* `thock measure` on a JACK server. The hard paths are in meter_test.c, in simulated time. */
#include "tests/support/cable.h"
#include "tests/support/lab.h"
#include "tests/support/test.h"

enum { RATE = 48000, PERIOD = 1024 };

static void plug(cable_path path)
{
    lab_start_jack(RATE, PERIOD);
    cable_plug(path);
}

static void a_cable_is_exact_and_saved(void **state)
{
    (void)state;
    plug((cable_path){.delay_frames = 777.77, .gain = -0.5, .only_channel = 2, .noise_rms = 1e-4});
    process_result run = RUN_THOCK("measure", "--device", "cable", "--profile", "desk", "--json");
    json_t *answer = answer_of(run, 0);
    assert_near(number_at(answer, "round_trip_frames"), 777.77 + PERIOD, 0.01);
    assert_near(number_at(answer, "input_channel"), 2, 0);
    assert_string_equal(text_at(answer, "polarity"), "inverted");
    assert_string_equal(run.err, "");
    assert_true(cable_peak() <= 0.5F);
    assert_near(number_at(ASK_THOCK(0, "profile", "show", "desk"), "round_trip_ms"),
                number_at(answer, "round_trip_ms"), 0.01);
}

static void runs_reopen_the_stream_and_the_gate_trips(void **state)
{
    (void)state;
    plug((cable_path){.delay_frames = 960});
    json_t *answer = ASK_THOCK(4, "measure", "--device", "cable", "--runs", "2", "--max-ms", "20");
    assert_near(number_at(answer, "runs.0.round_trip_frames"), 960 + PERIOD, 0.01);
    assert_near(number_at(answer, "runs.1.round_trip_frames"), 960 + PERIOD, 0.01);
}

static void a_stream_is_followed_through_drift_and_a_step(void **state)
{
    (void)state;
    plug((cable_path){.delay_frames = 2400,
                      .drift_ppm = 100,
                      .jump_at_s = 3,
                      .jump_frames = 512,
                      .noise_rms = 1e-3});
    json_t *answer = ASK_THOCK(0, "measure", "--device", "cable", "--seconds", "5");
    assert_near(number_at(answer, "drift_ppm"), 100, 1);
    assert_near(number_at(answer, "step_count"), 1, 0);
    assert_near(number_at(answer, "steps.0.frames"), 512, 0.1);
    assert_true(has_warning(answer, "drift") && has_warning(answer, "unstable"));
}

static void two_streams_find_the_round_trip_of_one(void **state)
{
    (void)state;
    plug((cable_path){.delay_frames = 2400});
    json_t *answer = ASK_THOCK(0, "measure", "--device", "cable", "--two-streams", "--runs", "1");
    assert_true(json_is_true(json_at(answer, "stream.two_streams")));
    double truth_ms = (2400 + PERIOD) / 48.0;
    assert_near(number_at(answer, "round_trip_ms"), truth_ms,
                fmin(number_at(answer, "runs.0.uncertainty_ms"), 1));
}

static void the_virtual_device_is_marked_and_never_saved(void **state)
{
    (void)state;
    assert_contains(RUN_THOCK("measure", "--device", "virtual").out, "Simulated");
    json_t *answer = ASK_THOCK(3, "measure", "--device", "virtual", "--profile", "pretend");
    assert_string_equal(text_at(answer, "error.code"), "simulated");
    ASK_THOCK(2, "measure", "--device", "virtual", "--channel", "8");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIVE_TEST(a_cable_is_exact_and_saved),
        LIVE_TEST(runs_reopen_the_stream_and_the_gate_trips),
        LIVE_TEST(a_stream_is_followed_through_drift_and_a_step),
        LIVE_TEST(two_streams_find_the_round_trip_of_one),
        LIVE_TEST(the_virtual_device_is_marked_and_never_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
