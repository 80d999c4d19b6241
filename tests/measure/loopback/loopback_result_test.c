/* From the takes of a loopback to its result. */
#include "measure/loopback/result.h"
#include "tests/support/notices.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"
#include "ui/results/loopback.h"

#include <thock/profile.h>

enum { MAX_TAKES = 5 };

static const audio_stream_info CARD = {.output = "Card",
                                       .sample_rate = 48000,
                                       .buffer_frames = 256,
                                       .reported_output_ms = 8,
                                       .reported_input_ms = 2,
                                       .in_lockstep = true};

typedef struct {
    thock_status status;
    loopback_result result;
    thock_notices notices;
    thock_error error;
} conclusion;

static loopback_take take_of(double delay_ms)
{
    return (loopback_take){
        .reading = {.delay_ms = delay_ms,
                    .uncertainty_ms = 0.001,
                    .sample_rate = 48000,
                    .arrival_count = 1},
        .course = {.min_ms = NAN, .max_ms = NAN},
    };
}

static conclusion conclude(loopback_take *takes, size_t count, audio_stream_info stream,
                           double distance_m)
{
    conclusion end = {0};
    for (size_t i = 0; i < count; i++)
        takes[i].stream = stream;
    end.status = loopback_conclude(takes, count, distance_m, &end.result, &end.notices, &end.error);
    return end;
}

static conclusion conclude_one(double delay_ms, audio_stream_info stream, double distance_m)
{
    loopback_take take = take_of(delay_ms);
    return conclude(&take, 1, stream, distance_m);
}

static conclusion conclude_runs(const double delays_ms[MAX_TAKES])
{
    static loopback_take takes[MAX_TAKES];
    for (size_t i = 0; i < MAX_TAKES; i++)
        takes[i] = take_of(delays_ms[i]);
    return conclude(takes, MAX_TAKES, CARD, 0);
}

static void starts_that_differ_give_their_range(void **state)
{
    (void)state;
    conclusion end = conclude_runs((const double[]){21, 24, 13, 22, 12});
    assert_near(end.result.reading.delay_ms, 21, 0);
    assert_near(end.result.reading.uncertainty_ms, 9.001, 1e-9);
    assert_false(end.result.constant);
    assert_true(noticed(&end.notices, "unstable"));
    assert_contains(notice_said(&end.notices, 0),
                    "each time the stream starts: from 12.0 to 24.0 ms");

    end = conclude_runs((const double[]){21, 21, 21.02, 21, 21});
    assert_true(end.result.constant && end.notices.count == 0);
}

static void the_drivers_claim_never_changes_the_round_trip(void **state)
{
    (void)state;
    static const struct {
        double output_ms, input_ms, share_ms;
        bool flagged;
    } cases[] = {
        {15, 5, 17.5, false}, {NAN, NAN, 12.5, true}, {40, 5, 12.5, true}, {15, 40, 20, false}};
    for (size_t row = 0; row < sizeof cases / sizeof *cases; row++) {
        audio_stream_info stream = CARD;
        stream.reported_output_ms = cases[row].output_ms;
        stream.reported_input_ms = cases[row].input_ms;
        conclusion end = conclude_one(25, stream, 0);
        assert_near(end.result.round_trip_frames, 1200, 1e-9);
        assert_near(end.result.output_ms.estimate, cases[row].share_ms, 1e-9);
        assert_int_equal(noticed(&end.notices, "implausible_report"), cases[row].flagged);
    }
}

static void the_air_is_taken_out_with_its_doubt(void **state)
{
    (void)state;
    conclusion end = conclude_one(25, CARD, 3.43);
    assert_near(end.result.reading.delay_ms, 15, 1e-9);
    assert_near(end.result.reading.uncertainty_ms, 0.201, 1e-9);
    end = conclude_one(25, CARD, 30);
    assert_int_equal(end.status, THOCK_OUT_OF_RANGE);
    assert_contains(end.error.message, "metres");
}

static void a_step_gives_both_values_and_not_their_average(void **state)
{
    (void)state;
    loopback_take take = take_of(20);
    take.course = (delay_course){.min_ms = 20,
                                 .max_ms = 30.7,
                                 .steps = {{10, 20, 30.7, 0.3}},
                                 .step_count = 1,
                                 .steps_in_all = 1};
    conclusion end = conclude(&take, 1, CARD, 0);
    assert_near(end.result.reading.delay_ms, 20, 0);
    assert_near(end.result.max_ms, 30.7, 0);
    assert_contains(notice_said(&end.notices, 0), "from 20.00 to 30.70 ms at 10.0 ±");
    assert_contains(loopback_verdict(&end.result).text, "One offset cannot hold");
}

static void one_start_on_a_sound_server_does_not_speak_for_the_next(void **state)
{
    (void)state;
    audio_stream_info server = CARD;
    server.in_lockstep = false;
    conclusion end = conclude_one(25, server, 0);
    assert_near(end.result.runs[0].uncertainty_ms, 0.001, 1e-9);
    assert_near(end.result.reading.uncertainty_ms, 0.001 + 256 / 48.0, 1e-9);
    assert_contains(loopback_verdict(&end.result).text, "can change each time the stream starts");

    server.alignment_ms = 3;
    loopback_take takes[] = {take_of(25), take_of(26), take_of(25), take_of(25)};
    end = conclude(takes, 4, server, 0);
    assert_near(end.result.runs[0].uncertainty_ms, 3.001, 1e-9);
    assert_near(end.result.reading.uncertainty_ms, 1 + 3 + 0.001, 1e-9);
}

static void a_monitor_gives_no_advice_and_is_not_saved(void **state)
{
    (void)state;
    audio_stream_info monitor = CARD;
    monitor.input_is_monitor = true;
    conclusion end = conclude_one(25, monitor, 0);
    assert_true(isnan(end.result.output_ms.estimate));
    assert_contains(loopback_verdict(&end.result).text, "says nothing about an offset");
    assert_int_equal(loopback_save(&end.result, "monitor", NULL, NULL), THOCK_NOT_MEASURED);
}

static void an_impossible_claim_is_never_saved(void **state)
{
    (void)state;
    (void)scratch_path("settings");
    thock_profile profile = {.name = "boaster",
                             .audio = {THOCK_METHOD_TAPS, 40, 20},
                             .reported = {THOCK_METHOD_DRIVER, 90, 0}};
    assert_int_equal(thock_profile_save(&profile, NULL), THOCK_OK);
    audio_stream_info boaster = CARD;
    boaster.reported_output_ms = 90;
    conclusion end = conclude_one(25, boaster, 0);
    assert_true(isnan(end.result.reported_round_trip_ms));
    assert_int_equal(loopback_save(&end.result, "boaster", NULL, NULL), THOCK_OK);
    assert_int_equal(thock_profile_load("boaster", &profile, NULL), THOCK_OK);
    assert_int_equal(profile.reported.method, THOCK_METHOD_NONE);
}

static void saving_keeps_the_offsets_and_refuses_a_simulation(void **state)
{
    (void)state;
    (void)scratch_path("settings");
    thock_profile profile = {.name = "desk", .audio = {THOCK_METHOD_MANUAL, 40, 0}};
    assert_int_equal(thock_profile_save(&profile, NULL), THOCK_OK);
    conclusion end = conclude_one(25, CARD, 0);
    assert_int_equal(loopback_save(&end.result, "desk", NULL, NULL), THOCK_OK);

    audio_stream_info simulated = CARD;
    simulated.simulated = true;
    end = conclude_one(99, simulated, 0);
    assert_contains(loopback_verdict(&end.result).text, "Simulated");
    assert_int_equal(loopback_save(&end.result, "desk", NULL, NULL), THOCK_SIMULATED);

    assert_int_equal(thock_profile_load("desk", &profile, NULL), THOCK_OK);
    assert_near(profile.audio.ms, 40, 0);
    assert_near(profile.round_trip.ms, 25, 0);
    assert_near(profile.reported.ms, 8, 0);
    assert_string_equal(profile.output, "Card");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(starts_that_differ_give_their_range),
        cmocka_unit_test(the_drivers_claim_never_changes_the_round_trip),
        cmocka_unit_test(the_air_is_taken_out_with_its_doubt),
        cmocka_unit_test(a_step_gives_both_values_and_not_their_average),
        cmocka_unit_test(one_start_on_a_sound_server_does_not_speak_for_the_next),
        cmocka_unit_test(a_monitor_gives_no_advice_and_is_not_saved),
        cmocka_unit_test(an_impossible_claim_is_never_saved),
        cmocka_unit_test(saving_keeps_the_offsets_and_refuses_a_simulation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
