/* Recordings in which the delay changes, the speed differs, or the sound has several channels. */
#include "calib/support/array.h"
#include "tests/support/notices.h"
#include "tests/support/scratch.h"
#include "tests/support/simulated_path.h"
#include "tests/support/spoilt.h"
#include "tests/support/test.h"

enum { RATE = 8000 };

static thock_signal kept(thock_signal signal)
{
    keep_until_exit(signal.samples, free);
    return signal;
}

static void require_start(const offline_outcome *outcome, double truth_ms, double within_ms)
{
    const delay_reading *reading = &outcome->analysis.reading;
    require(outcome->status == THOCK_OK, "%s", outcome->error.message);
    assert_near(reading->delay_ms, truth_ms, reading->uncertainty_ms);
    assert_near(reading->uncertainty_ms, 0, within_ms);
}

static void a_delay_that_changes_gives_its_start_its_range_and_a_warning(void **state)
{
    (void)state;
    static const struct {
        simulated_path path;
        double seconds, least_ms, most_ms;
        size_t steps;
    } cases[] = {
        {{.jump_at_s = 1.5, .jump_ms = 10.7, .jump_back_at_s = 3.5}, 5, 25, 35.7, 2},
        {{.jump_at_s = 1.2, .jump_ms = 10.7, .jump_back_at_s = 3.7}, 5, 25, 35.7, 2},
        {{.jump_at_s = 2, .jump_ms = -10.7, .jump_back_at_s = 3}, 5, 14.3, 25, 2},
        {{.jump_at_s = 2, .jump_ms = 10.7, .jump_back_at_s = 3.8}, 5, 25, 35.7, 2},
        {{.jump_at_s = 0.6, .jump_ms = 200, .jump_back_at_s = 4}, 5, 25, 225, 2},
        {{.jump_at_s = 2.5, .jump_ms = 0.125}, 5, 25, 25.125, 1},
        {{.jump_at_s = 14, .jump_ms = 5}, 16, 25, 30, 1},
        {{.bend_at_s = 2, .bend_ppm = 300}, 5, 25, 25.9, 0},
        {{.bend_at_s = 3.5, .bend_ppm = -500}, 5, 24.25, 25, 0},
    };
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        simulated_path path = cases[row].path;
        path.delay_ms = 25;
        path.noise_rms = 1e-3;
        offline_outcome outcome =
            analyze_through(&path, kept(new_probe(cases[row].seconds, RATE, row)));
        const delay_course *course = &outcome.analysis.course;
        require_start(&outcome, 25, 0.15);
        assert_near(course->min_ms, cases[row].least_ms, 0.1);
        assert_near(course->max_ms, cases[row].most_ms, 0.1);
        assert_int_equal(course->step_count, cases[row].steps);
        if (cases[row].steps)
            assert_near(course->steps[0].at_s, path.jump_at_s, course->steps[0].margin_s);
        assert_true(noticed(&outcome.notices, "unstable"));
        assert_false(noticed(&outcome.notices, "faded"));
    }
}

static void a_repeated_bar_is_not_taken_for_a_step(void **state)
{
    (void)state;
    thock_signal music = kept(new_probe(8, RATE, 1)), bar = kept(new_probe(1, RATE, 2));
    for (int64_t first = 0; first < (int64_t)music.count; first += RATE)
        thock_signal_add(music, thock_signal_shifted(bar, first), 1);
    simulated_path path = {.delay_ms = 25, .jump_at_s = 5, .jump_ms = 700, .noise_rms = 1e-4};
    offline_outcome outcome = analyze_through(&path, music);
    require_start(&outcome, 25, 1);
    assert_int_equal(outcome.analysis.course.step_count, 1);
    assert_near(outcome.analysis.course.steps[0].after_ms, 725, 0.1);
}

/* The later delay is the stronger, and follows the earlier as closely as its echo would. */
static void a_small_step_early_in_music_is_not_taken_for_an_echo(void **state)
{
    (void)state;
    static const double steps_ms[] = {2, 5.375, 10, 42.625, -21.375};
    thock_signal music = kept(new_probe(8, RATE, 1));
    for (size_t i = 1; i < music.count; i++) /* its tilt changes, as music's does */
        music.samples[i] += (float)(0.4 + 0.3 * sin((double)i / RATE)) * music.samples[i - 1];
    for (size_t row = 0; row < THOCK_COUNT(steps_ms); row++) {
        simulated_path path = {.delay_ms = 60,
                               .jump_at_s = steps_ms[row] > 0 ? 2.4 : 5.6,
                               .jump_ms = steps_ms[row],
                               .noise_rms = 1e-4};
        offline_outcome outcome = analyze_through(&path, music);
        const delay_course *course = &outcome.analysis.course;
        require_start(&outcome, 60, 0.2);
        assert_int_equal(course->step_count, 1);
        assert_near(course->steps[0].before_ms, 60, 0.1);
        assert_near(course->steps[0].after_ms, 60 + steps_ms[row], 0.1);
    }
}

/* Several steps look like a room in the whole, but not in the opening that gives the figure. */
static void steps_leave_a_clean_copy_its_timing_and_polarity(void **state)
{
    (void)state;
    const simulated_path path = {.sample_rate = SPOILT_RATE,
                                 .delay_ms = 60,
                                 .noise_rms = 1e-4,
                                 .jump_at_s = 2.1,
                                 .jump_ms = 16.0 / 3,
                                 .jump_every_s = 1.3};
    offline_outcome outcome = analyze_through(&path, kept(make_material(STRINGS, 5, 7)));
    require_start(&outcome, 60, 0.01);
    assert_int_equal(outcome.analysis.reading.timing, DELAY_BY_PEAK);
    assert_false(outcome.analysis.reading.inverted);
}

static void neither_a_step_nor_a_word_said_twice_is_a_second_path(void **state)
{
    (void)state;
    thock_signal speech = kept(new_probe(6, RATE, 1));
    thock_signal word = kept(thock_signal_copy(speech, (thock_span){RATE / 2, 3 * RATE / 2}));
    thock_signal_add(speech, thock_signal_shifted(word, 2 * RATE), 1);
    simulated_path path = {.delay_ms = 60, .jump_at_s = 2, .jump_ms = 200, .noise_rms = 1e-4};
    offline_outcome outcome = analyze_through(&path, speech);
    require_start(&outcome, 60, 1);
    assert_int_equal(outcome.analysis.course.step_count, 1);
    assert_int_equal(outcome.analysis.reading.arrival_count, 1);

    thock_signal heard[] = {kept(path_record(&path, speech)), kept(path_record(&path, speech))};
    delay_source played = delay_source_of(&speech, 1, RATE),
                 stereo = delay_source_of(heard, 2, RATE);
    assert_int_equal(delay_analyze(&played, &stereo, &outcome.analysis, NULL, NULL), THOCK_OK);
    assert_int_equal(outcome.analysis.reading.arrival_count, 2);
    assert_near(outcome.analysis.reading.arrivals[1].after_frames, 0, 1);
}

static void a_step_in_a_long_recording_is_dated_within_its_margin(void **state)
{
    (void)state;
    simulated_path path = {.delay_ms = 25, .jump_at_s = 80, .jump_ms = 20, .noise_rms = 1e-3};
    offline_outcome outcome = analyze_through(&path, kept(new_probe(120, RATE, 1)));
    const delay_step *step = &outcome.analysis.course.steps[0];
    require_start(&outcome, 25, 0.01);
    assert_int_equal(outcome.analysis.course.step_count, 1);
    assert_near(step->at_s, 80, step->margin_s);
    assert_near(step->margin_s, 0, 1.2);
}

static void require_no_start(thock_signal played, thock_signal heard)
{
    offline_outcome outcome = analyze_signals(played, heard, RATE);
    require(outcome.status == THOCK_AMBIGUOUS, "status %d, %.2f ms", outcome.status,
            outcome.analysis.reading.delay_ms);
    assert_contains(outcome.error.message, "opening was not matched");
}

/* It starts 245 ms late, and has caught up to 200 ms after 3 s. */
static void a_player_that_catches_up_gives_no_start(void **state)
{
    (void)state;
    thock_signal played = kept(new_probe(5, RATE, 1)),
                 heard = kept(thock_signal_new((thock_span){0, frames_in(6, RATE)}));
    for (size_t i = 0; i < heard.count; i++) {
        double left = clamp(1 - ((double)i / RATE - 0.245) / 3, 0, 1);
        heard.samples[i] =
            (float)thock_interpolate(played, (double)i - RATE * (0.2 + 0.045 * left * left));
    }
    require_no_start(played, heard);
}

static thock_signal new_packed(thock_signal played, int64_t first_lost, double lost_share,
                               thock_random *random)
{
    enum { BLOCK = 320 };
    thock_signal heard = kept(thock_signal_new((thock_span){0, frames_in(6, RATE)}));
    for (int64_t block = 0, lag = RATE / 10; block * BLOCK < (int64_t)played.count; block++) {
        if (block == first_lost ||
            (block > first_lost && thock_random_between(random, 0, 1) < lost_share))
            lag -= BLOCK;
        else
            thock_signal_add(
                heard,
                thock_signal_shifted(
                    thock_signal_view(played, (thock_span){block * BLOCK, (block + 1) * BLOCK}),
                    lag),
                1);
    }
    return heard;
}

static void a_recorder_that_loses_buffers_gives_no_later_part_as_the_start(void **state)
{
    (void)state;
    thock_signal played = kept(new_probe(5, RATE, 1));
    for (uint64_t seed = 0; seed < 4; seed++) {
        thock_random random = {seed};
        require_no_start(played, new_packed(played, 1 + (int64_t)seed, 0, &random));
        /* This opening is long enough to be followed in some, and then the start is right. */
        offline_outcome outcome =
            analyze_signals(played, new_packed(played, 3, 0.2, &random), RATE);
        if (outcome.status == THOCK_OK)
            require_start(&outcome, 100, 0.2);
        assert_false(outcome.analysis.constant);
    }
}

static void a_steady_delay_has_no_range(void **state)
{
    (void)state;
    simulated_path path = {.delay_ms = 25, .gain = 0.1, .reverb_gain = 1, .noise_rms = 1e-2};
    offline_outcome outcome = analyze_through(&path, kept(new_probe(4, RATE, 1)));
    require_start(&outcome, 25, 1);
    assert_true(delay_is_constant(&outcome.analysis.course));
    assert_true(outcome.analysis.course.track_count >= 8);
    assert_near(outcome.analysis.course.max_ms, outcome.analysis.course.min_ms, 0);
}

static void a_copy_at_another_speed_is_measured_and_named(void **state)
{
    (void)state;
    static const struct {
        double ppm;
        const char *cause;
    } cases[] = {{1000, "0.10% longer"},
                 {-40000, "4.00% less time"},
                 {2000, "0.20% longer"},
                 {-10000, "1.00% less time"},
                 {6630, "0.66% longer"}};
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        simulated_path path = {.delay_ms = 300, .drift_ppm = cases[row].ppm, .noise_rms = 1e-3};
        offline_outcome outcome = analyze_through(&path, kept(new_probe(5, RATE, row)));
        const delay_course *course = &outcome.analysis.course;
        require_start(&outcome, 300, 0.01);
        assert_near(outcome.analysis.reading.drift.ppm, cases[row].ppm, 1);
        assert_near(course->max_ms - course->min_ms, fabs(cases[row].ppm) * 5e-3, 0.1);
        assert_int_equal(outcome.notices.count, 1);
        assert_contains(notice_said(&outcome.notices, 0), cases[row].cause);
    }
}

static offline_outcome analyze_channels(thock_signal reference[2], thock_signal *heard,
                                        size_t count)
{
    offline_outcome outcome = {0};
    delay_source played = delay_source_of(reference, 2, RATE);
    delay_source recording = delay_source_of(heard, count, RATE);
    outcome.status =
        delay_analyze(&played, &recording, &outcome.analysis, &outcome.notices, &outcome.error);
    return outcome;
}

static thock_signal new_take(thock_signal sound, int64_t delay_ms)
{
    return kept(thock_signal_copy(thock_signal_shifted(sound, delay_ms * RATE / 1000),
                                  (thock_span){0, 2 * RATE}));
}

/* The right channel holds the left one's sound 12 ms earlier, and a sound of its own. */
static void make_stereo(thock_signal stereo[2])
{
    stereo[0] = kept(new_probe(1, RATE, 1));
    stereo[1] = kept(new_probe(1, RATE, 2));
    thock_signal_add(stereo[1], thock_signal_shifted(stereo[0], -12 * RATE / 1000), 0.8);
}

static void a_stereo_reference_is_found_in_mono_as_its_mix_or_as_one_side(void **state)
{
    (void)state;
    thock_signal stereo[2];
    make_stereo(stereo);
    const double gains[][2] = {{0.5, 0.5}, {1, 0}, {0, 1}};
    for (size_t row = 0; row < THOCK_COUNT(gains); row++) {
        thock_signal mono = new_take(stereo[0], 5000);
        for (size_t side = 0; side < 2; side++)
            thock_signal_add(mono, new_take(stereo[side], 250), gains[row][side]);
        offline_outcome outcome = analyze_channels(stereo, &mono, 1);
        require_start(&outcome, 250, 0.01);
    }
}

static void left_and_right_are_each_timed_against_their_own_sound(void **state)
{
    (void)state;
    thock_signal stereo[2];
    make_stereo(stereo);
    thock_signal heard[] = {new_take(stereo[0], 25), new_take(stereo[1], 45)};
    offline_outcome outcome = analyze_channels(stereo, heard, 2);
    const delay_reading *reading = &outcome.analysis.reading;
    require_start(&outcome, 25, 0.01);
    assert_int_equal(reading->arrival_count, 2);
    assert_int_equal(reading->arrivals[1].channel, 1);
    assert_near(delay_ms_after(reading, reading->arrivals[1].after_frames), 45, 0.01);
    assert_true(noticed(&outcome.notices, "several_arrivals"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_delay_that_changes_gives_its_start_its_range_and_a_warning),
        cmocka_unit_test(a_repeated_bar_is_not_taken_for_a_step),
        cmocka_unit_test(a_small_step_early_in_music_is_not_taken_for_an_echo),
        cmocka_unit_test(steps_leave_a_clean_copy_its_timing_and_polarity),
        cmocka_unit_test(neither_a_step_nor_a_word_said_twice_is_a_second_path),
        cmocka_unit_test(a_step_in_a_long_recording_is_dated_within_its_margin),
        cmocka_unit_test(a_player_that_catches_up_gives_no_start),
        cmocka_unit_test(a_recorder_that_loses_buffers_gives_no_later_part_as_the_start),
        cmocka_unit_test(a_steady_delay_has_no_range),
        cmocka_unit_test(a_copy_at_another_speed_is_measured_and_named),
        cmocka_unit_test(a_stereo_reference_is_found_in_mono_as_its_mix_or_as_one_side),
        cmocka_unit_test(left_and_right_are_each_timed_against_their_own_sound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
