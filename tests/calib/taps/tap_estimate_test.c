#include "calib/support/array.h"
#include "tests/support/player.h"
#include "tests/support/test.h"

enum { TAPS = 24 };

static thock_tap_result estimate(const double *taps_ms, size_t count, bool *used)
{
    thock_tap_result result;
    thock_error error;
    require(thock_tap_estimate(taps_ms, count, used, &result, &error) == THOCK_OK, "%s",
            error.message);
    return result;
}

static void draw_taps(thock_random *random, double mean_ms, double sd_ms, double *taps_ms)
{
    double error_ms = sd_ms * thock_random_normal(random);
    for (size_t i = 0; i < TAPS; i++)
        taps_ms[i] = mean_ms + next_tap_error(random, sd_ms, 0.45, &error_ms);
}

static void two_slips_are_left_out(void **state)
{
    (void)state;
    double taps_ms[30];
    bool used[30];
    for (size_t i = 0; i < 30; i++)
        taps_ms[i] = i == 7 || i == 20 ? 240 : 40;
    thock_tap_result result = estimate(taps_ms, 30, used);
    assert_near(result.offset_ms, 40, 1e-9);
    assert_true(result.margin_ms >= 1 && result.margin_ms <= 2);
    assert_int_equal(result.rejected, 2);
    for (size_t i = 0; i < 30; i++)
        assert_int_equal(used[i], taps_ms[i] == 40);
}

static void the_first_taps_are_held_to_more(void **state)
{
    (void)state;
    double taps_ms[TAPS];
    bool used[TAPS];
    for (size_t i = 0; i < TAPS; i++)
        taps_ms[i] = i % 2 ? 20 : -20;
    taps_ms[0] = 250;
    taps_ms[1] = taps_ms[12] = 70;
    estimate(taps_ms, TAPS, used);
    assert_true(!used[0] && !used[1] && used[12]);
}

static void times_rounded_to_frames_are_all_used(void **state)
{
    (void)state;
    double taps_ms[TAPS];
    for (size_t i = 0; i < TAPS; i++)
        taps_ms[i] = i % 3 ? 33 : 51;
    assert_near(estimate(taps_ms, TAPS, NULL).offset_ms, 39, 1e-9);
}

static void strays_on_one_side_barely_move_it(void **state)
{
    (void)state;
    thock_random random = {1};
    for (int run = 0; run < 200; run++) {
        double taps_ms[TAPS + 5];
        draw_taps(&random, -40, 25, taps_ms);
        for (size_t i = TAPS; i < THOCK_COUNT(taps_ms); i++)
            taps_ms[i] = thock_random_between(&random, 150, 300);
        assert_near(estimate(taps_ms, THOCK_COUNT(taps_ms), NULL).offset_ms,
                    estimate(taps_ms, TAPS, NULL).offset_ms, 8);
    }
}

static void a_delay_shifts_the_offset_and_nothing_else(void **state)
{
    (void)state;
    thock_random random = {2};
    for (int run = 0; run < 200; run++) {
        double taps_ms[TAPS], delay_ms = thock_random_between(&random, -100, 3000);
        draw_taps(&random, 0, 25, taps_ms);
        thock_tap_result before = estimate(taps_ms, TAPS, NULL);
        for (size_t i = 0; i < TAPS; i++)
            taps_ms[i] += delay_ms;
        thock_tap_result after = estimate(taps_ms, TAPS, NULL);
        assert_near(after.offset_ms, before.offset_ms + delay_ms, 1e-6);
        assert_near(after.margin_ms, before.margin_ms, 1e-6);
    }
}

static void the_interval_covers_a_wandering_player(void **state)
{
    (void)state;
    enum { RUNS = 2000 };
    thock_random random = {3};
    int covered = 0;
    for (int run = 0; run < RUNS; run++) {
        double taps_ms[TAPS];
        draw_taps(&random, 8 * thock_random_normal(&random), thock_random_between(&random, 15, 35),
                  taps_ms);
        thock_tap_result result = estimate(taps_ms, TAPS, NULL);
        covered += fabs(result.offset_ms) <= result.margin_ms;
    }
    assert_near((double)covered / RUNS, 0.95, 0.025);
}

static void random_taps_or_none_give_no_offset(void **state)
{
    (void)state;
    static const size_t counts[] = {0, 1, 7, 12, 30, 200};
    thock_random random = {4};
    for (size_t run = 0; run < 100 * THOCK_COUNT(counts); run++) {
        double taps_ms[200];
        size_t count = counts[run % THOCK_COUNT(counts)];
        for (size_t i = 0; i < count; i++)
            taps_ms[i] = thock_random_between(&random, -300, 300);
        thock_tap_result result = {.offset_ms = 123};
        thock_error error;
        assert_int_equal(thock_tap_estimate(taps_ms, count, NULL, &result, &error),
                         THOCK_NO_RHYTHM);
        assert_contains(error.message, "once on each beat");
        assert_near(result.offset_ms, 123, 0);
    }
}

static void a_tap_that_is_no_number_is_refused(void **state)
{
    (void)state;
    double taps_ms[TAPS] = {[5] = NAN};
    thock_tap_result result;
    assert_int_equal(thock_tap_estimate(taps_ms, TAPS, NULL, &result, NULL), THOCK_BAD_ARGUMENT);
}

/* Taps that are by turns `swing_ms` early and late. */
static thock_status estimate_swings(double swing_ms, size_t count, thock_tap_result *result)
{
    double taps_ms[200];
    for (size_t i = 0; i < count; i++)
        taps_ms[i] = i % 2 ? swing_ms : -swing_ms;
    return thock_tap_estimate(taps_ms, count, NULL, result, NULL);
}

static void the_margin_is_that_of_the_model_fitted_to_people(void **state)
{
    (void)state;
    thock_tap_result result;
    assert_int_equal(estimate_swings(30, 16, &result), THOCK_OK);
    double error_ms = 1.4 * result.sd_ms / sqrt(16), wander_ms = 9.4;
    assert_near(result.sd_ms, 30 * sqrt(16 / 15.0), 1e-9);
    assert_near(result.margin_ms, 2 * hypot(error_ms, wander_ms), 1e-9);
}

static void loose_taps_need_to_be_many_and_very_loose_ones_never_do(void **state)
{
    (void)state;
    thock_tap_result result;
    assert_int_equal(estimate_swings(55, 8, &result), THOCK_NO_RHYTHM);
    assert_int_equal(estimate_swings(55, 16, &result), THOCK_OK);
    assert_int_equal(estimate_swings(72, 200, &result), THOCK_NO_RHYTHM);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_slips_are_left_out),
        cmocka_unit_test(the_first_taps_are_held_to_more),
        cmocka_unit_test(times_rounded_to_frames_are_all_used),
        cmocka_unit_test(strays_on_one_side_barely_move_it),
        cmocka_unit_test(a_delay_shifts_the_offset_and_nothing_else),
        cmocka_unit_test(the_interval_covers_a_wandering_player),
        cmocka_unit_test(random_taps_or_none_give_no_offset),
        cmocka_unit_test(a_tap_that_is_no_number_is_refused),
        cmocka_unit_test(the_margin_is_that_of_the_model_fitted_to_people),
        cmocka_unit_test(loose_taps_need_to_be_many_and_very_loose_ones_never_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
