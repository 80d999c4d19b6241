#include "tests/support/test.h"

#include "calib/support/array.h"
#include "tests/support/song_simulation.h"

#define BLOCK_MS (1024 / 44.1)

static const song_setup USUAL_SONG = {
    .step_ms = BLOCK_MS, .fps = 144, .callback_jitter_ms = 0.3, .frame_jitter_ms = 0.5, .seed = 1};

static thock_song_drift drift_of(const song_simulation *song)
{
    thock_song_drift drift;
    assert_int_equal(thock_song_clock_drift(song->clock, &drift), THOCK_OK);
    return drift;
}

static double step_of(const song_simulation *song)
{
    double step_ms;
    assert_int_equal(thock_song_clock_step(song->clock, &step_ms), THOCK_OK);
    return step_ms;
}

static const char *description_of(const song_simulation *song)
{
    static char text[1000];
    thock_song_clock_describe(song->clock, text, sizeof text);
    require(strlen(text) < 320, "longer than the header promises: %s", text);
    return text;
}

static void assert_says(const song_simulation *song, const char *words)
{
    assert_contains(description_of(song), words);
}

static void assert_follows(song_simulation *song, double duration_s, double within_ms)
{
    song_errors errors = play_song(song, duration_s);
    assert_false(errors.ran_backwards);
    assert_near(errors.worst_error_ms, 0, within_ms);
}

static void steps_read_at_144_hz_are_named_and_smoothed_within_2_ms(void **state)
{
    (void)state;
    song_setup setup = USUAL_SONG;
    for (setup.seed = 1; setup.seed <= 20; setup.seed++) {
        song_simulation song = start_song(setup);
        assert_false(play_song(&song, 0.75).ran_backwards);
        assert_follows(&song, 60, 2);
        assert_near(play_song(&song, 5).worst_pace_error, 0, 0.01);
        assert_near(step_of(&song), BLOCK_MS, 0.001);
        assert_int_equal(drift_of(&song).interruptions, 0);
        assert_says(&song, "steps of 23.2 ms. No drift");
        end_song(&song);
    }
}

static void a_game_50_ppm_ahead_is_30_ms_ahead_after_10_minutes(void **state)
{
    (void)state;
    song_setup setup = USUAL_SONG;
    setup.game_ahead_ppm = 50;
    song_simulation song = start_song(setup);
    play_song(&song, 1);
    assert_follows(&song, 599, 2);
    thock_song_drift drift = drift_of(&song);
    assert_near(drift.drift_ppm, 50, drift.uncertainty_ppm);
    assert_near(drift.uncertainty_ppm, 0, 3);
    assert_near(drift.game_ahead_ms, 30, 0.2);
    assert_says(&song, "runs 50 ± 3 ppm ahead of the song: 30 ms after 600 s");
    assert_says(&song, "A fixed offset cannot cure");
    end_song(&song);
}

/* A game that counts 59.94 Hz frames as 1/60 s each has such a clock. */
static void a_game_1000_ppm_behind_is_still_followed(void **state)
{
    (void)state;
    song_setup setup = USUAL_SONG;
    setup.game_ahead_ppm = -1000;
    song_simulation song = start_song(setup);
    play_song(&song, 30);
    assert_follows(&song, 90, 1);
    assert_near(drift_of(&song).drift_ppm, -1000, 5);
    assert_says(&song, "behind the song");
    end_song(&song);
}

static void a_driver_paced_by_sleeping_is_followed_without_a_stutter(void **state)
{
    (void)state;
    song_setup setup = {.step_ms = 4096 / 44.1,
                        .fps = 60,
                        .game_ahead_ppm = 1100,
                        .stamped = true,
                        .callback_jitter_ms = 0.03};
    for (setup.seed = 1; setup.seed <= 20; setup.seed++) {
        song_simulation song = start_song(setup);
        play_song(&song, 3);
        assert_follows(&song, 10, 0.2);
        song.lost_ms += 3;
        assert_near(play_song(&song, 3).worst_pace_error, 0, 0.02);
        assert_follows(&song, 10, 0.3);
        end_song(&song);
    }
}

static void the_step_is_found_however_it_is_read(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        song_setup setup;
        double truth_ms;
    } cases[] = {
        {"slower than the steps", {.step_ms = BLOCK_MS, .fps = 30}, BLOCK_MS},
        {"many steps a frame", {.step_ms = 64 / 48.0, .fps = 59.94}, 64 / 48.0},
        {"long blocks", {.step_ms = 4096 / 44.1, .fps = 60}, 4096 / 44.1},
        {"whole ms", {.step_ms = BLOCK_MS, .fps = 144, .whole_ms = true}, BLOCK_MS},
        {"double time", {.step_ms = BLOCK_MS, .fps = 144, .speed = 1.5}, BLOCK_MS},
        {"late callbacks", {.step_ms = 10, .fps = 240, .callback_jitter_ms = 8}, 10},
        {"no steps", {.fps = 60}, 0},
        {"in step with the frames", {.step_ms = 400 / 48.0, .fps = 60}, 0},
    };
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        song_setup setup = cases[row].setup;
        setup.frame_jitter_ms = 0.5;
        song_simulation song = start_song(setup);
        play_song(&song, 10);
        if (!(fabs(step_of(&song) - cases[row].truth_ms) < 0.05))
            fail_msg("%s: %g ms", cases[row].name, step_of(&song));
        end_song(&song);
    }
}

static void the_drift_lies_within_its_uncertainty(void **state)
{
    (void)state;
    /* Some of these keep step with a frame rate, which hides slow drift. */
    static const double steps_ms[] = {0, 64 / 48.0, 256 / 48.0, 10, 800 / 48.0, BLOCK_MS, 100};
    static const double rates_fps[] = {30, 50, 59.94, 60, 100, 120, 144};
    thock_random random = {7};
    for (uint64_t seed = 0; seed < 400; seed++) {
        song_setup setup = {
            .step_ms = steps_ms[thock_random_below(&random, THOCK_COUNT(steps_ms))],
            .fps = rates_fps[thock_random_below(&random, THOCK_COUNT(rates_fps))],
            .game_ahead_ppm = thock_random_between(&random, -200, 200),
            .callback_jitter_ms = pow(10, thock_random_between(&random, -2, 1)),
            .frame_jitter_ms = pow(10, thock_random_between(&random, -2, 0.5)),
            .stamped = seed % 4 == 0,
            .seed = seed,
        };
        song_simulation song = start_song(setup);
        assert_false(play_song(&song, thock_random_between(&random, 30, 90)).ran_backwards);
        thock_song_drift drift = drift_of(&song);
        if (!(fabs(drift.drift_ppm - setup.game_ahead_ppm) <= drift.uncertainty_ppm + 0.001))
            fail_msg("step %g ms at %g fps: %g ± %g ppm, truly %g", setup.step_ms, setup.fps,
                     drift.drift_ppm, drift.uncertainty_ppm, setup.game_ahead_ppm);
        assert_null(strstr(description_of(&song), "speed"));
        end_song(&song);
    }
}

static void a_jittery_driver_is_not_taken_for_underruns(void **state)
{
    (void)state;
    song_setup setup = USUAL_SONG;
    setup.callback_jitter_ms = 15;
    song_simulation song = start_song(setup);
    play_song(&song, 5);
    assert_follows(&song, 300, 5);
    assert_int_equal(drift_of(&song).interruptions, 0);
    end_song(&song);
}

static void lost_time_is_followed_and_is_not_drift(void **state)
{
    (void)state;
    static const double losses_ms[] = {10.7, BLOCK_MS, 200, -BLOCK_MS, -5000};
    for (size_t row = 0; row < THOCK_COUNT(losses_ms); row++) {
        song_simulation song = start_song(USUAL_SONG);
        play_song(&song, 61);
        song.lost_ms += losses_ms[row];
        assert_false(play_song(&song, 1.5).ran_backwards);
        for (int second = 0; second < 60; second++) {
            assert_follows(&song, 1, 2);
            assert_null(strstr(description_of(&song), "speed"));
        }
        assert_near(drift_of(&song).drift_ppm, 0, 5);
        end_song(&song);
    }
}

static void a_pause_holds_the_clock_and_is_not_played_time(void **state)
{
    (void)state;
    song_simulation song = start_song(USUAL_SONG);
    play_song(&song, 30);
    song_errors paused = pause_song(&song, 20);
    assert_false(paused.ran_backwards);
    assert_near(paused.worst_error_ms, 0, BLOCK_MS + 30);
    assert_near(thock_song_clock_at(song.clock, 0), song.smooth_ms, 1e-9);
    assert_false(play_song(&song, 0.75).ran_backwards);
    assert_follows(&song, 29.25, 2);
    thock_song_drift drift = drift_of(&song);
    assert_int_equal(drift.interruptions, 1);
    assert_near(drift.played_s, 60, 0.1);
    assert_near(drift.drift_ppm, 0, drift.uncertainty_ppm);
    end_song(&song);
}

static void a_slow_frame_does_not_disturb_the_clock(void **state)
{
    (void)state;
    song_simulation song = start_song(USUAL_SONG);
    play_song(&song, 20);
    song.frame_ms += 3000;
    assert_follows(&song, 5, 2);
    assert_int_equal(drift_of(&song).interruptions, 0);
    end_song(&song);
}

static void only_a_seek_moves_the_clock_back(void **state)
{
    (void)state;
    song_simulation song = start_song(USUAL_SONG);
    play_song(&song, 20);
    song.lost_ms += 15000;
    assert_true(play_song(&song, 0.75).ran_backwards);
    assert_follows(&song, 5, 2);
    end_song(&song);
}

static void a_key_between_frames_gets_its_own_song_time(void **state)
{
    (void)state;
    thock_song_clock *clock;
    assert_int_equal(thock_song_clock_create(&clock), THOCK_OK);
    assert_int_equal(thock_song_clock_restart(clock, 1.5), THOCK_OK);
    for (int64_t now_ms = 0; now_ms <= 3000; now_ms += 10)
        thock_song_clock_update(clock, 1.5 * (double)(now_ms - now_ms % 20), now_ms * NS_PER_MS);
    assert_near(thock_song_clock_at(clock, 2996 * NS_PER_MS), 1.5 * 2996, 0.01);
    assert_near(thock_song_clock_at(clock, 3016 * NS_PER_MS), 1.5 * 3016, 0.01);
    thock_song_clock_destroy(clock);
}

static void a_speed_that_the_clock_was_not_told_is_named(void **state)
{
    (void)state;
    static const struct {
        double played, told;
    } cases[] = {{1.5, 1}, {0.75, 1}, {1, 1.5}, {48 / 44.1, 1}, {1.05, 1}, {0.001, 1}, {48, 1}};
    for (size_t row = 0; row < 2 * THOCK_COUNT(cases); row++) {
        song_setup setup = USUAL_SONG;
        setup.speed = clamp(cases[row / 2].played, 0.01, 100);
        setup.fps = row % 2 ? 30 : 144;
        song_simulation song = start_song(setup);
        song.setup.speed = cases[row / 2].played;
        assert_int_equal(thock_song_clock_restart(song.clock, cases[row / 2].told), THOCK_OK);
        play_song(&song, 7);
        assert_says(&song, "The song plays at ");
        char *rest;
        double speed = strtod(description_of(&song) + strlen("The song plays at "), &rest);
        double within = strtod(rest + strlen(" ±"), NULL);
        assert_near(speed, cases[row / 2].played, within);
        assert_near(within, 0, 0.05 * speed);
        assert_says(&song, cases[row / 2].told == 1 ? "was told 1.00" : "was told 1.50");

        if (thock_song_clock_restart(song.clock, cases[row / 2].played) == THOCK_OK) {
            play_song(&song, 20);
            assert_says(&song, "No drift");
        }
        end_song(&song);
    }
}

static void pauses_loops_and_stalls_are_no_change_of_speed(void **state)
{
    (void)state;
    song_simulation song = start_song(USUAL_SONG);
    thock_random random = {3};
    for (int upset = 0; upset < 300; upset++) {
        play_song(&song, thock_random_between(&random, 4.5, 9));
        assert_null(strstr(description_of(&song), "speed"));
        double length_ms = pow(10, thock_random_between(&random, 1.5, 3.5));
        if (upset % 3 == 0)
            pause_song(&song, length_ms / 1000);
        song.lost_ms += upset % 3 == 1 ? length_ms : 0;
        song.frame_ms += upset % 3 == 2 ? length_ms : 0;
    }
    end_song(&song);
}

static void late_blocks_and_stale_readings_are_no_change_of_speed(void **state)
{
    (void)state;
    /* In the second, each reading is 5 ms staler than the last, as if the song were 2.4% slow. */
    static const song_setup setups[] = {{.step_ms = 200, .fps = 144, .callback_jitter_ms = 190},
                                        {.step_ms = 200, .fps = 1000 / 205.0}};
    for (uint64_t seed = 0; seed < 100; seed++) {
        song_setup setup = setups[seed % 2];
        setup.seed = seed;
        song_simulation song = start_song(setup);
        play_song(&song, 7);
        assert_null(strstr(description_of(&song), "speed"));
        end_song(&song);
    }
}

static const song_setup LOCKSTEP_SONG = {.step_ms = 800 / 48.0, .fps = 60, .seed = 1};

/* One game reads 1 ms after each step and the other 15 ms after, yet both read the same positions
 * a frame apart. No clock can be right for both; it can only say so. */
static void frames_in_time_with_the_blocks_hide_the_phase_of_the_step(void **state)
{
    (void)state;
    song_setup setup = LOCKSTEP_SONG;
    setup.first_frame_ms = 1;
    song_simulation prompt = start_song(setup);
    setup.first_frame_ms = 15;
    song_simulation stale = start_song(setup);
    assert_near(play_song(&prompt, 4.99).worst_error_ms, 1, 0.001);
    assert_near(play_song(&stale, 4.99).worst_error_ms, 15, 0.001);
    assert_near(prompt.smooth_ms, stale.smooth_ms, 0.001);
    assert_says(&stale, "may lag by up to 16.7 ms");
    end_song(&prompt);
    end_song(&stale);
}

static void the_time_of_the_step_removes_that_lag(void **state)
{
    (void)state;
    song_setup setup = LOCKSTEP_SONG;
    setup.stamped = true;
    setup.callback_jitter_ms = 0.3;
    setup.game_ahead_ppm = 50;
    for (int phase_ms = 1; phase_ms < 16; phase_ms += 2) {
        setup.first_frame_ms = phase_ms;
        song_simulation song = start_song(setup);
        play_song(&song, 0.25);
        assert_follows(&song, 30, 0.2);
        assert_near(drift_of(&song).drift_ppm, 50, drift_of(&song).uncertainty_ppm);
        assert_near(drift_of(&song).uncertainty_ppm, 0, 5);
        assert_null(strstr(description_of(&song), "may lag"));

        pause_song(&song, 3);
        song.lost_ms += 10.7;
        assert_false(play_song(&song, 1).ran_backwards);
        assert_follows(&song, 5, 0.2);
        end_song(&song);
    }
}

static void bad_input_and_early_questions_give_no_number(void **state)
{
    (void)state;
    thock_song_clock *clock;
    assert_int_equal(thock_song_clock_create(NULL), THOCK_BAD_ARGUMENT);
    assert_int_equal(thock_song_clock_create(&clock), THOCK_OK);
    assert_int_equal(thock_song_clock_restart(clock, 0), THOCK_BAD_ARGUMENT);
    assert_int_equal(thock_song_clock_restart(clock, 101), THOCK_BAD_ARGUMENT);
    assert_int_equal(thock_song_clock_restart(clock, NAN), THOCK_BAD_ARGUMENT);

    /* A song that has not started yet stands still. */
    assert_near(thock_song_clock_update(clock, -500, NS_PER_S), -500, 0);
    assert_near(thock_song_clock_update(clock, -500, 2 * NS_PER_S), -500, 0);
    assert_near(thock_song_clock_update(clock, NAN, 3 * NS_PER_S), -500, 0);
    assert_near(thock_song_clock_update(clock, -500, 0), -500, 0);

    double step_ms;
    thock_song_drift drift;
    assert_int_equal(thock_song_clock_step(clock, &step_ms), THOCK_NOT_READY);
    assert_int_equal(thock_song_clock_drift(clock, &drift), THOCK_NOT_READY);
    char text[9];
    thock_song_clock_describe(clock, text, sizeof text);
    assert_string_equal(text, "The song");
    thock_song_clock_destroy(clock);
}

static void a_step_is_known_after_some_16_and_a_seek_is_over_250_ms(void **state)
{
    (void)state;
    thock_song_clock *clock;
    assert_int_equal(thock_song_clock_create(&clock), THOCK_OK);
    double step_ms;
    for (int64_t now_ms = 0; now_ms <= 400; now_ms += 10) {
        thock_song_clock_update(clock, (double)(now_ms - now_ms % 20), now_ms * NS_PER_MS);
        assert_int_equal(thock_song_clock_step(clock, &step_ms),
                         now_ms < 17 * 20 ? THOCK_NOT_READY : THOCK_OK);
    }
    assert_near(thock_song_clock_update(clock, 151, 401 * NS_PER_MS), 401, 0.01);
    assert_near(thock_song_clock_update(clock, 149, 402 * NS_PER_MS), 149, 0);
    thock_song_clock_destroy(clock);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_read_at_144_hz_are_named_and_smoothed_within_2_ms),
        cmocka_unit_test(a_game_50_ppm_ahead_is_30_ms_ahead_after_10_minutes),
        cmocka_unit_test(a_game_1000_ppm_behind_is_still_followed),
        cmocka_unit_test(a_driver_paced_by_sleeping_is_followed_without_a_stutter),
        cmocka_unit_test(the_step_is_found_however_it_is_read),
        cmocka_unit_test(the_drift_lies_within_its_uncertainty),
        cmocka_unit_test(a_jittery_driver_is_not_taken_for_underruns),
        cmocka_unit_test(lost_time_is_followed_and_is_not_drift),
        cmocka_unit_test(a_pause_holds_the_clock_and_is_not_played_time),
        cmocka_unit_test(a_slow_frame_does_not_disturb_the_clock),
        cmocka_unit_test(only_a_seek_moves_the_clock_back),
        cmocka_unit_test(a_key_between_frames_gets_its_own_song_time),
        cmocka_unit_test(a_speed_that_the_clock_was_not_told_is_named),
        cmocka_unit_test(pauses_loops_and_stalls_are_no_change_of_speed),
        cmocka_unit_test(late_blocks_and_stale_readings_are_no_change_of_speed),
        cmocka_unit_test(frames_in_time_with_the_blocks_hide_the_phase_of_the_step),
        cmocka_unit_test(the_time_of_the_step_removes_that_lag),
        cmocka_unit_test(bad_input_and_early_questions_give_no_number),
        cmocka_unit_test(a_step_is_known_after_some_16_and_a_seek_is_over_250_ms),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
