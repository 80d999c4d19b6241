/* The live measurement, on simulated paths. */
#include "calib/support/array.h"
#include "tests/support/notices.h"
#include "tests/support/simulated_path.h"
#include "tests/support/test.h"

static const double FRAME_MS = 1000.0 / 8000;

static live_outcome measure(simulated_path path)
{
    return measure_through(&path, (meter_config){0}, false);
}

static void require_delay(const char *name, const live_outcome *outcome, double truth_ms,
                          double within_ms)
{
    const delay_reading *reading = &outcome->take.reading;
    require(outcome->status == THOCK_OK, "%s: %s", name, outcome->error.message);
    require(fabs(reading->delay_ms - truth_ms) <= fmin(within_ms, reading->uncertainty_ms),
            "%s: %.5f ± %.5f ms, not %.5f", name, reading->delay_ms, reading->uncertainty_ms,
            truth_ms);
    require(outcome->first_peak <= 0.1001 && outcome->highest_peak <= 0.5,
            "%s: played at %g, then %g", name, outcome->first_peak, outcome->highest_peak);
}

static thock_notices warnings_of(const live_outcome *outcome)
{
    thock_notices notices = outcome->notices;
    delay_warn_of(&outcome->take.reading, &notices);
    return notices;
}

static void a_cable_is_quick_quiet_and_exact(void **state)
{
    (void)state;
    const double rates[] = {44100, 48000, 96000};
    for (size_t row = 0; row < THOCK_COUNT(rates); row++) {
        live_outcome outcome = measure(
            (simulated_path){.sample_rate = rates[row], .delay_ms = 25.0137, .noise_rms = 1e-4});
        require_delay("cable", &outcome, 25.0137, ms_from_frames(0.001, rates[row]));
        assert_true(outcome.take.reading.uncertainty_ms < ms_from_frames(0.01, rates[row]));
        assert_true(outcome.first_reading_s < 0.15 && outcome.seconds < 0.8);
        assert_true(outcome.highest_peak <= 0.1001);
        assert_int_equal(warnings_of(&outcome).count, 0);
    }
}

static void hard_paths_are_right_in_time(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        simulated_path path;
        const char *warning;
    } cases[] = {
        {"2 s late", {.delay_ms = 2000.03, .noise_rms = 1e-3}, NULL},
        {"sleeps 0.2 s", {.delay_ms = 25.03, .wake_s = 0.2, .noise_rms = 1e-3}, NULL},
        {"sleeps 2 s", {.delay_ms = 650.03, .wake_s = 2, .noise_rms = 1e-3}, NULL},
        {"sleeps 2 s, 2 s late", {.delay_ms = 2000.03, .wake_s = 2, .noise_rms = 1e-3}, NULL},
        {"12 dB under the noise", {.delay_ms = 25.03, .gain = 0.09, .noise_rms = 0.1}, NULL},
        {"45 dB down", {.delay_ms = 25.03, .gain = 0.0056, .noise_rms = 3e-5}, "faint"},
        {"60 dB down", {.delay_ms = 25.03, .gain = 0.001, .noise_rms = 3e-5}, "faint"},
        {"20 dB too hot", {.delay_ms = 25.03, .gain = 100, .noise_rms = 1e-3}, "clipping"},
        {"hot and late", {.delay_ms = 1500.03, .gain = 300, .noise_rms = 1e-3}, "clipping"},
        {"hot on waking",
         {.delay_ms = 200.03, .gain = 4, .wake_s = 2, .noise_rms = 1e-3},
         "clipping"},
        {"rumble", {.delay_ms = 25.03, .hum_peak = 0.75, .hum_hz = 40, .noise_rms = 1e-4}, NULL},
        {"whine", {.delay_ms = 25.03, .hum_peak = 0.75, .hum_hz = 1000, .noise_rms = 1e-4}, NULL},
        {"drifts",
         {.delay_ms = 25.03, .drift_ppm = -500, .gain = 0.03, .noise_rms = 0.01},
         "drift"},
    };
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        live_outcome outcome = measure(cases[row].path);
        require_delay(cases[row].name, &outcome, cases[row].path.delay_ms, 0.1 * FRAME_MS);
        require(outcome.seconds < 7, "%s: took %.1f s", cases[row].name, outcome.seconds);
        thock_notices notices = warnings_of(&outcome);
        const char *code = cases[row].warning;
        require(notices.count == (code != NULL) && (!code || noticed(&notices, code)),
                "%s: %zu warnings; %s", cases[row].name, notices.count, notice_said(&notices, 0));
    }
}

static void polarity_and_channel_are_found_or_picked(void **state)
{
    (void)state;
    simulated_path path = {.delay_ms = 25, .gain = -0.5, .only_channel = 2, .noise_rms = 1e-3};
    for (size_t picked = 0; picked <= 2; picked += 2) {
        live_outcome outcome =
            measure_through(&path, (meter_config){.input_channel = picked}, false);
        require_delay("second input", &outcome, 25, 0.1 * FRAME_MS);
        assert_true(outcome.take.reading.inverted);
        assert_int_equal(outcome.take.reading.channel, 1);
    }
    assert_int_equal(measure_through(&path, (meter_config){.input_channel = 1}, false).status,
                     THOCK_NO_SIGNAL);
}

static void each_channel_is_named_and_the_louder_gives_the_result(void **state)
{
    (void)state;
    const double second_gains[] = {0.4, 0.6};
    for (size_t louder = 0; louder < THOCK_COUNT(second_gains); louder++) {
        live_outcome outcome = measure((simulated_path){.delay_ms = 25,
                                                        .gain = 0.5,
                                                        .second_later_ms = 20,
                                                        .second_gain = second_gains[louder],
                                                        .noise_rms = 1e-3});
        const delay_reading *reading = &outcome.take.reading;
        require_delay("two channels", &outcome, louder ? 45 : 25, 0.1 * FRAME_MS);
        assert_int_equal(reading->channel, louder);
        assert_int_equal(reading->arrival_count, 2);
        assert_int_equal(reading->arrivals[1].channel, !louder);
        assert_near(delay_ms_after(reading, reading->arrivals[1].after_frames), louder ? 25 : 45,
                    0.01);
        assert_near(reading->arrivals[1].level_db, louder ? -1.6 : -1.9, 0.3);
        thock_notices all = warnings_of(&outcome);
        assert_contains(notice_said(&all, 0), louder ? "--channel 1" : "--channel 2");
    }
}

static void a_look_at_the_first_frames_alone_sets_no_level(void **state)
{
    (void)state;
    thock_random random = {1};
    for (int draw = 0; draw <= 71; draw++) {
        simulated_path path = random_plain_path(&random);
        if (draw == 54 || draw == 71) { /* faint, and arriving just as a look is taken */
            live_outcome outcome = measure(path);
            require_delay("faint", &outcome, path.delay_ms, 0.1 * FRAME_MS);
        }
    }
}

static void no_cable_gives_no_number(void **state)
{
    (void)state;
    const simulated_path paths[] = {
        {.cut = true},
        {.cut = true, .noise_rms = 1e-3},
        {.cut = true, .noise_rms = 1e-4, .hum_peak = 0.3, .hum_hz = 50}};
    for (size_t row = 0; row < THOCK_COUNT(paths); row++) {
        live_outcome outcome = measure(paths[row]);
        assert_int_equal(outcome.status, THOCK_NO_SIGNAL);
        assert_contains(outcome.error.message, "not heard");
        assert_contains(outcome.error.message, "echo cancellation");
        assert_int_equal(strstr(outcome.error.message, "privacy") != NULL, row == 0);
        assert_true(isnan(outcome.first_reading_s) && outcome.seconds < 6.1);
        assert_near(outcome.highest_peak, 0.5, 0.001);
    }
}

static void voice_processing_is_named_and_gives_no_number(void **state)
{
    (void)state;
    const double noises[] = {1e-5, 1e-2};
    for (size_t row = 0; row < THOCK_COUNT(noises); row++) {
        live_outcome outcome = measure((simulated_path){
            .delay_ms = 25, .fade_at_s = 0.3, .fade_gain = 0.01, .noise_rms = noises[row]});
        assert_int_equal(outcome.status, THOCK_NO_SIGNAL);
        assert_contains(outcome.error.message, "faded");
        assert_contains(outcome.error.message, "echo cancellation, noise suppression");
        assert_true(outcome.highest_peak <= 0.1001);
    }
}

static void an_input_that_always_clips_says_to_turn_down(void **state)
{
    (void)state;
    live_outcome outcome = measure((simulated_path){.delay_ms = 25, .gain = 1e6});
    assert_int_equal(outcome.status, THOCK_NO_SIGNAL);
    assert_contains(outcome.error.message, "gain down");
}

static void a_leak_is_listed_and_not_taken_for_the_path(void **state)
{
    (void)state;
    static const struct {
        double delay_ms, leak_db;
    } cases[] = {{180, -30}, {180, -3}, {1900, -30}, {459, -14}, {459, -3}, {650, -3}};
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        double delay_ms = cases[row].delay_ms, leak_db = cases[row].leak_db;
        live_outcome outcome =
            measure((simulated_path){.sample_rate = 16000,
                                     .delay_ms = delay_ms,
                                     .gain = 0.5,
                                     .only_channel = 1,
                                     .noise_rms = 1e-4,
                                     .echoes = {{8 - delay_ms, gain_from_db(leak_db)}}});
        const delay_reading *reading = &outcome.take.reading;
        require_delay("leak", &outcome, delay_ms, 0.01);
        assert_int_equal(reading->arrival_count, 2);
        assert_near(delay_ms_after(reading, reading->arrivals[1].after_frames), 8, 0.1);
        assert_near(reading->arrivals[1].level_db, leak_db, 1.5);
        thock_notices notices = warnings_of(&outcome);
        assert_int_equal(noticed(&notices, "several_arrivals"), leak_db > -20);
    }
}

static void a_path_behind_a_louder_leak_is_shown_with_a_warning(void **state)
{
    (void)state;
    live_outcome outcome = measure((simulated_path){
        .delay_ms = 8, .gain = 0.9, .only_channel = 1, .noise_rms = 1e-4, .echoes = {{642, 0.5}}});
    const delay_reading *reading = &outcome.take.reading;
    require_delay("leak", &outcome, 8, 0.01);
    assert_near(delay_latest_ms(reading, DELAY_NOTABLE_PATH_DB), 650, 0.1);
    assert_near(reading->arrivals[1].level_db, -6, 1.5);
    thock_notices notices = warnings_of(&outcome);
    assert_true(noticed(&notices, "several_arrivals"));
}

static void a_room_gives_its_direct_sound_without_shouting(void **state)
{
    (void)state;
    live_outcome outcome = measure((simulated_path){.delay_ms = 40,
                                                    .gain = 0.1,
                                                    .reverb_gain = 1,
                                                    .echoes = {{25, 3}},
                                                    .only_channel = 1,
                                                    .noise_rms = 1e-4});
    require_delay("room", &outcome, 40, 0.05);
    assert_int_equal(outcome.take.reading.arrival_count, 1);
    assert_true(outcome.highest_peak < 0.4);
}

static void only_what_follows_an_early_xrun_counts(void **state)
{
    (void)state;
    const double jumps_ms[] = {10.7, -5.3, 0.4};
    for (size_t row = 0; row < 2 * THOCK_COUNT(jumps_ms); row++) {
        simulated_path path = {
            .delay_ms = 20, .jump_at_s = 0.25, .jump_ms = jumps_ms[row / 2], .noise_rms = 1e-3};
        live_outcome outcome = measure_through(&path, (meter_config){0}, row % 2);
        require_delay("xrun", &outcome, 20 + path.jump_ms, 0.1 * FRAME_MS);
        require(noticed(&outcome.notices, "xrun"), "row %zu", row);
    }
}

static void a_delay_that_keeps_jumping_gives_no_number(void **state)
{
    (void)state;
    live_outcome outcome = measure(
        (simulated_path){.delay_ms = 20, .jump_every_s = 0.2, .jump_ms = 3, .noise_rms = 1e-3});
    assert_int_equal(outcome.status, THOCK_AMBIGUOUS);
    assert_contains(outcome.error.message, "kept jumping");
}

static void drift_is_followed_to_a_ppm(void **state)
{
    (void)state;
    const simulated_path paths[] = {
        {.delay_ms = 50, .drift_ppm = 100, .noise_rms = 1e-3},
        {.delay_ms = 50, .drift_ppm = -500, .noise_rms = 1e-2},
        {.delay_ms = 50,
         .drift_ppm = 37,
         .gain = 0.1,
         .reverb_gain = 1,
         .echoes = {{9, 1}},
         .noise_rms = 1e-3},
    };
    for (size_t row = 0; row < THOCK_COUNT(paths); row++) {
        live_outcome outcome = measure_through(&paths[row], (meter_config){.seconds = 14}, false);
        delay_drift drift = outcome.take.reading.drift;
        require_delay("drift", &outcome, 50, 0.05);
        assert_near(drift.ppm, paths[row].drift_ppm, fmin(1, drift.uncertainty_ppm));
        assert_int_equal(outcome.take.course.step_count, 0);
        assert_near(outcome.seconds, 14, 0.6);
        thock_notices notices = warnings_of(&outcome);
        assert_contains(notice_said(&notices, 0), "do not share a clock");
        assert_contains(notice_said(&notices, 0), drift.ppm > 0 ? "grows" : "shrinks");
    }
}

static void a_step_is_reported_with_both_values(void **state)
{
    (void)state;
    const double jumps_ms[] = {10.7, -8, FRAME_MS, 400};
    for (size_t row = 0; row < THOCK_COUNT(jumps_ms); row++) {
        simulated_path path = {
            .delay_ms = 20, .jump_at_s = 10, .jump_ms = jumps_ms[row], .noise_rms = 1e-3};
        live_outcome outcome = measure_through(&path, (meter_config){.seconds = 13}, true);
        const delay_course *course = &outcome.take.course;
        require_delay("step", &outcome, 20, 0.1 * FRAME_MS);
        assert_int_equal(course->step_count, 1);
        assert_near(course->steps[0].at_s, 10, fmin(0.3, course->steps[0].margin_s));
        assert_near(course->steps[0].before_ms, 20, 0.05 * FRAME_MS);
        assert_near(course->steps[0].after_ms, 20 + path.jump_ms, 0.05 * FRAME_MS);
        assert_near(outcome.take.reading.drift.ppm, 0, 0.5);
        assert_true(noticed(&outcome.notices, "xrun"));
    }
}

static void a_hop_or_a_late_drift_gives_its_range(void **state)
{
    (void)state;
    static const struct {
        simulated_path path;
        size_t steps;
        double most_ms;
    } cases[] = {{{.jump_at_s = 1.5, .jump_ms = 10.7, .jump_back_at_s = 3.5}, 2, 35.7},
                 {{.bend_at_s = 2, .bend_ppm = 300}, 0, 25.9}};
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        simulated_path path = cases[row].path;
        path.delay_ms = 25;
        path.noise_rms = 1e-3;
        live_outcome outcome = measure_through(&path, (meter_config){.seconds = 5}, false);
        const delay_course *course = &outcome.take.course;
        require_delay("changing", &outcome, 25, 0.1 * FRAME_MS);
        assert_false(delay_is_constant(course));
        assert_int_equal(course->step_count, cases[row].steps);
        assert_int_equal(course->wanders, !cases[row].steps);
        assert_near(course->min_ms, 25, 0.01);
        assert_near(course->max_ms, cases[row].most_ms, 0.1);
    }
}

static void a_probe_that_vanishes_while_followed_is_warned_of(void **state)
{
    (void)state;
    simulated_path path = {.delay_ms = 20, .fade_at_s = 3, .noise_rms = 1e-3};
    live_outcome outcome = measure_through(&path, (meter_config){.seconds = 6}, false);
    require_delay("vanishes", &outcome, 20, 0.1 * FRAME_MS);
    assert_true(noticed(&outcome.notices, "faded"));
    assert_int_equal(outcome.take.course.step_count, 0);
}

static void a_cable_that_is_out_for_a_while_leaves_that_time_unchecked(void **state)
{
    (void)state;
    static const struct {
        double out_s, noise_rms;
    } cases[] = {{0, 1e-3}, {0.6, 1e-3}, {1, 1e-3}, {0, 0.1}, {1, 0.1}};
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        /* For that time the sound comes later than any path that is sought. */
        simulated_path path = {.delay_ms = 20,
                               .wake_s = 1,
                               .gain = 0.2,
                               .noise_rms = cases[row].noise_rms,
                               .jump_at_s = 5,
                               .jump_ms = cases[row].out_s > 0 ? 4500 : 0,
                               .jump_back_at_s = 5 + cases[row].out_s};
        live_outcome outcome = measure_through(&path, (meter_config){.seconds = 7}, false);
        require(outcome.status == THOCK_OK &&
                    checked_whole(&outcome.take.followed) == (cases[row].out_s == 0),
                "row %zu: %g s checked", row, outcome.take.followed.checked);
        assert_near(outcome.take.followed.asked, 7, 1e-9);
        assert_true(outcome.seconds >= 8);
    }
}

static void a_later_start_waits_only_for_the_paths_that_the_first_one_found(void **state)
{
    (void)state;
    simulated_path path = {
        .delay_ms = 459, .gain = 0.2, .noise_rms = 1e-4, .echoes = {{-450, 0.3}}};
    live_outcome first = measure(path);
    live_outcome later = measure_through(&path, (meter_config){.longest_ms = 459}, false);
    require_delay("first", &first, 459, 0.01);
    require_delay("later", &later, 459, 0.01);
    assert_true(first.seconds > 2.5 && later.seconds < 1.3);
}

static gate_evidence gated_evidence(simulated_path path, double seconds)
{
    live_outcome outcome =
        measure_through(&path, (meter_config){.seconds = seconds, .gated = true}, false);
    assert_int_equal(outcome.status, THOCK_OK);
    outcome.take.stream = (audio_stream_info){.sample_rate = 8000, .in_lockstep = true};
    loopback_result result;
    assert_int_equal(loopback_conclude(&outcome.take, 1, 0, &result, &outcome.notices, NULL),
                     THOCK_OK);
    return result.evidence;
}

static void a_gate_hears_the_path_behind_a_loud_leak_and_a_last_step(void **state)
{
    (void)state;
    static const struct {
        simulated_path path;
        double seconds, longest_ms;
    } cases[] = {
        {{.delay_ms = 20}, 0, 20},
        {{.delay_ms = 20}, 1, 20},
        {{.delay_ms = 630, .gain = 0.5, .echoes = {{-620, 0.8}}}, 0, 630},
        {{.delay_ms = 1630, .gain = 0.5, .echoes = {{-1620, 0.8}}}, 1, 1630},
        {{.delay_ms = 10, .gain = 0.6, .second_later_ms = 900, .second_gain = 0.4}, 4, 910},
        {{.delay_ms = 20, .jump_at_s = 3.75, .jump_ms = 40}, 4, 60},
    };
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        simulated_path path = cases[row].path;
        path.noise_rms = 1e-3;
        gate_evidence evidence = gated_evidence(path, cases[row].seconds);
        require(fabs(evidence.figure + evidence.uncertainty - cases[row].longest_ms) < 0.1,
                "row %zu: %g ± %g ms", row, evidence.figure, evidence.uncertainty);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gate_hears_the_path_behind_a_loud_leak_and_a_last_step),
        cmocka_unit_test(a_cable_is_quick_quiet_and_exact),
        cmocka_unit_test(hard_paths_are_right_in_time),
        cmocka_unit_test(polarity_and_channel_are_found_or_picked),
        cmocka_unit_test(each_channel_is_named_and_the_louder_gives_the_result),
        cmocka_unit_test(a_hop_or_a_late_drift_gives_its_range),
        cmocka_unit_test(a_look_at_the_first_frames_alone_sets_no_level),
        cmocka_unit_test(no_cable_gives_no_number),
        cmocka_unit_test(voice_processing_is_named_and_gives_no_number),
        cmocka_unit_test(an_input_that_always_clips_says_to_turn_down),
        cmocka_unit_test(a_leak_is_listed_and_not_taken_for_the_path),
        cmocka_unit_test(a_path_behind_a_louder_leak_is_shown_with_a_warning),
        cmocka_unit_test(a_cable_that_is_out_for_a_while_leaves_that_time_unchecked),
        cmocka_unit_test(a_later_start_waits_only_for_the_paths_that_the_first_one_found),
        cmocka_unit_test(a_room_gives_its_direct_sound_without_shouting),
        cmocka_unit_test(only_what_follows_an_early_xrun_counts),
        cmocka_unit_test(a_delay_that_keeps_jumping_gives_no_number),
        cmocka_unit_test(drift_is_followed_to_a_ppm),
        cmocka_unit_test(a_step_is_reported_with_both_values),
        cmocka_unit_test(a_probe_that_vanishes_while_followed_is_warned_of),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
