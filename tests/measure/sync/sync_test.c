/* Sound against picture, in simulated films whose truth is known. */
#include "calib/support/array.h"
#include "calib/support/random.h"
#include "measure/sync/probe_video.h"
#include "tests/support/filmed_game.h"
#include "tests/support/notices.h"
#include "tests/support/test.h"

static sync_result result;
static thock_notices notices;
static thock_error error;
static double truth_ms;

static thock_status film(filmed_game game)
{
    sync_free(&result);
    notices = (thock_notices){0};
    return sync_filmed_game(&game, &result, &truth_ms, &notices, &error);
}

static gate_outcome gate(double limit_ms)
{
    gate_evidence evidence = sync_evidence(&result);
    return gate_judge(&evidence, limit_ms, notices_void_gate(&notices));
}

static void a_constant_delay_is_found_and_nothing_is_blamed(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        filmed_game game;
        double widest_ms;
    } rows[] = {
        {"flashes 90 ms before their beeps", {.late_ms = 90, .sound = EFFECT_COIN}, 1},
        {"early, under music", {.late_ms = -170, .music_rms = 0.03}, 3},
        {"2.4 s late", {.late_ms = 2400}, 1},
        {"a dark flash", {.late_ms = 35, .scene = FILM_DARK_FLASH}, 1},
        {"notes fall for longer than the delay", {.late_ms = -200, .scene = FILM_NOTES}, 1},
        {"five hits a second", {.late_ms = 60, .scene = FILM_NOTES, .gap_s = 0.14}, 3},
        {"a camera", {.late_ms = 120, .fps = 29.97}, 12},
        {"a recorder that slides by a frame", {.late_ms = 40, .fps = 59.94, .seconds = 50}, 6},
        {"one start for several minutes", {.late_ms = 75, .seconds = 130, .music_rms = 0.02}, 3},
    };
    for (size_t row = 0; row < THOCK_COUNT(rows); row++) {
        filmed_game game = rows[row].game;
        game.seed = row;
        require(film(game) == THOCK_OK, "%s: %s", rows[row].name, error.message);
        require(fabs(result.summary.median - truth_ms) <= result.uncertainty_ms &&
                    result.uncertainty_ms <= rows[row].widest_ms && notices.count == 0,
                "%s: %.2f ± %.2f for %.2f. %s", rows[row].name, result.summary.median,
                result.uncertainty_ms, truth_ms, notice_said(&notices, 0));
    }
}

static void what_does_not_flash_with_the_sound_gets_no_figure(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 6; seed++)
        assert_int_equal(
            film((filmed_game){seed, .is_unrelated = true, .scene = (film_scene)(seed % 3),
                               .music_rms = seed < 3 ? 0 : 0.05}),
            THOCK_NO_SIGNAL);
    assert_int_equal(film((filmed_game){.silent_from_s = 0.1}), THOCK_NO_SIGNAL);
    assert_contains(error.message, "silence");
    assert_int_equal(film((filmed_game){.scene = FILM_ONLY_NOTES, .late_ms = 50}), THOCK_NO_SIGNAL);
    assert_contains(error.message, "no flash");
}

static void a_steady_beat_names_the_other_readings_and_gives_its_drift(void **state)
{
    (void)state;
    assert_int_equal(
        film((filmed_game){.beat_s = 0.5, .late_ms = 300, .drift_ppm = 900, .seconds = 100}),
        THOCK_OK);
    assert_near(result.pairing.period_ms, 500, 0.5);
    assert_near(result.summary.median, truth_ms - 500, 2);
    assert_near(result.trend.drift.ppm, 900, 10);
    assert_true(noticed(&notices, "ambiguous") && noticed(&notices, "drift"));
    assert_int_equal(gate(10), GATE_UNCHECKED);
    assert_int_equal(gate(1000), GATE_UNCHECKED);
}

static void scatter_and_steps_are_told_apart(void **state)
{
    (void)state;
    assert_int_equal(film((filmed_game){1, .block_ms = 42.7, .seconds = 50}), THOCK_OK);
    assert_near(result.trend.scatter_ms, 42.7 / sqrt(12), 2.5);
    assert_true(result.trend.is_unstable && result.trend.step_count == 0 &&
                !noticed(&notices, "drift"));

    assert_int_equal(
        film((filmed_game){2, .seconds = 34, .music_rms = 0.04, .step_at_s = 17, .step_ms = -100}),
        THOCK_OK);
    assert_int_equal(result.trend.step_count, 1);

    static const double steps_ms[] = {25, -60, 400};
    for (size_t row = 0; row < THOCK_COUNT(steps_ms); row++) {
        double at_s = 20 + 21 * (double)row;
        assert_int_equal(film((filmed_game){row, .seconds = 80, .late_ms = 50, .step_at_s = at_s,
                                            .step_ms = steps_ms[row]}),
                         THOCK_OK);
        assert_int_equal(result.trend.step_count, 1);
        delay_step step = result.trend.steps[0];
        assert_true(step.margin_s < 2 && !result.trend.is_unstable && !noticed(&notices, "drift"));
        assert_near(step.at_s, at_s, step.margin_s);
        assert_near(step.after_ms - step.before_ms, steps_ms[row], 1);
    }
}

static void the_gate_holds_the_worst_stretch_to_its_limit(void **state)
{
    (void)state;
    assert_int_equal(film((filmed_game){3, .seconds = 40, .step_at_s = 28, .step_ms = 300}),
                     THOCK_OK);
    assert_true(fabs(result.summary.median) < 20);
    assert_int_equal(gate(100), GATE_BEYOND);
    assert_int_equal(gate(330), GATE_PASSED);

    assert_int_equal(film((filmed_game){4, .seconds = 50, .drift_ppm = 3000}), THOCK_OK);
    assert_true(fabs(result.summary.median) + result.uncertainty_ms < 110);
    assert_int_equal(gate(110), GATE_BEYOND);
}

static void noise_alone_seldom_makes_a_step_or_a_drift(void **state)
{
    (void)state;
    enum { ROUNDS = 400, MOST = 300 };
    thock_random random = {7};
    static sync_trend trend;
    int alarms = 0, held = 0;
    for (int round = 0; round < ROUNDS; round++) {
        delay_sample hits[MOST];
        size_t count = SYNC_LEAST_HITS + thock_random_below(&random, MOST - SYNC_LEAST_HITS);
        double sd_ms = thock_random_between(&random, 0, 15);
        for (size_t i = 0; i < count; i++)
            hits[i] = (delay_sample){(double)i, 80 + sd_ms * thock_random_normal(&random)};
        assert_true(sync_find_trend(hits, count, 16.7, &trend));
        alarms += trend.step_count > 0 || delay_drifts(trend.drift);
        for (size_t i = count / 2; i < count; i++)
            hits[i].delay_ms += 100;
        assert_true(sync_find_trend(hits, count, 16.7, &trend));
        size_t first_after = count / 2;
        held += trend.step_count == 1 &&
                fabs(trend.steps[0].at_s - ((double)first_after - 0.5)) <= trend.steps[0].margin_s;
    }
    require(alarms <= ROUNDS / 100 && held >= 0.97 * ROUNDS, "%d false alarms, %d steps held",
            alarms, held);
}

static void a_gate_passes_only_if_every_flash_was_timed(void **state)
{
    (void)state;
    assert_int_equal(film((filmed_game){.late_ms = -30}), THOCK_OK);
    assert_int_equal(gate(40), GATE_PASSED);
    assert_int_equal(gate(20), GATE_BEYOND);
    assert_int_equal(film((filmed_game){.late_ms = -30, .seconds = 120, .silent_from_s = 58}),
                     THOCK_OK);
    assert_true(gate(40) == GATE_UNCHECKED && noticed(&notices, "missing_sounds"));
    assert_int_equal(film((filmed_game){.late_ms = -30, .seconds = 90, .from_s = 65}), THOCK_OK);
    assert_near(result.summary.median, truth_ms, 0.2);
    assert_int_equal(gate(40), GATE_UNCHECKED);
}

static void the_test_video_never_flashes_over_three_times_a_second(void **state)
{
    (void)state;
    for (int flash = 3; flash < PROBE_VIDEO_FLASHES; flash++)
        assert_true(probe_video_flash_s(flash) - probe_video_flash_s(flash - 3) > 1.1);
    assert_true(probe_video_flash_s(PROBE_VIDEO_FLASHES - 1) + 2.5 < PROBE_VIDEO_SECONDS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_constant_delay_is_found_and_nothing_is_blamed),
        cmocka_unit_test(what_does_not_flash_with_the_sound_gets_no_figure),
        cmocka_unit_test(a_steady_beat_names_the_other_readings_and_gives_its_drift),
        cmocka_unit_test(scatter_and_steps_are_told_apart),
        cmocka_unit_test(the_gate_holds_the_worst_stretch_to_its_limit),
        cmocka_unit_test(noise_alone_seldom_makes_a_step_or_a_drift),
        cmocka_unit_test(a_gate_passes_only_if_every_flash_was_timed),
        cmocka_unit_test(the_test_video_never_flashes_over_three_times_a_second),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    sync_free(&result);
    return failures;
}
