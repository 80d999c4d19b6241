#include "calib/support/random.h"
#include "measure/device/endpoint.h"
#include "measure/device/timing.h"
#include "tests/support/test.h"

/* A server's block saws the readings up and down, and a stall makes a stretch of them wrong. */
static void bad_readings_do_not_move_the_figure(void **state)
{
    (void)state;
    thock_random random = {1};
    for (int trial = 0; trial < 200; trial++) {
        static steady_figure figure;
        memset(&figure, 0, sizeof figure);
        double truth_ms = thock_random_between(&random, 10, 300), block_ms = 16.0 / 3;
        int blocks = (int)thock_random_between(&random, 200, 5000);
        int first_bad = trial % 2 ? blocks - 30 : (int)thock_random_between(&random, 0, blocks);
        for (int block = 0; block < blocks; block++) {
            bool is_bad = block >= first_bad && block < first_bad + 30;
            double saw_ms = (block % 4 - 1.5) * block_ms + thock_random_between(&random, -1, 1);
            steady_figure_add(&figure, truth_ms + saw_ms + 50 * is_bad, block_ms,
                              block == first_bad && trial % 3 == 0);
        }
        double scatter_ms, figure_ms = steady_figure_read(&figure, &scatter_ms);
        assert_near(figure_ms, truth_ms, scatter_ms);
        assert_true(scatter_ms < 2);
    }
}

static void a_figure_that_wanders_has_a_wide_scatter(void **state)
{
    (void)state;
    static steady_figure figure;
    double scatter_ms;
    steady_figure_add(&figure, NAN, 100, false);
    assert_true(isnan(steady_figure_read(&figure, NULL)));
    for (int block = 0; block <= 40; block++)
        steady_figure_add(&figure, 100 + block, 100, false);
    assert_near(steady_figure_read(&figure, &scatter_ms), 120, 1e-9);
    assert_true(scatter_ms >= 20);
    steady_figure_forget_start(&figure);
    assert_near(steady_figure_read(&figure, NULL), 139, 1e-9);
}

/* A headset that is 180 ms behind a buffer of 20, whose position is up to a period old. */
static void wasapis_latency_is_what_its_clock_has_not_reached(void **state)
{
    (void)state;
    static const uint64_t frequencies[] = {48000, 384000, 10000000};
    for (int row = 0; row < 9; row++) {
        uint64_t frequency = frequencies[row % 3];
        double age_ms = row, written_ms = 5000, stood_ms = written_ms - 200 - age_ms;
        wasapi_position clock = {(uint64_t)(stood_ms * (double)frequency / 1000), frequency,
                                 age_ms};
        assert_near(wasapi_output_latency_ms(clock, written_ms, 20), 200, 0.03);
    }
    assert_true(isnan(wasapi_output_latency_ms((wasapi_position){0, 48000, 1}, 150, 20)));
    /* A clock that ran on through an underrun is ahead of what was written. */
    assert_true(isnan(wasapi_output_latency_ms((wasapi_position){48000, 48000, 0}, 990, 20)));
    assert_near(wasapi_output_latency_ms((wasapi_position){48000, 48000, 0}, 1015, 20), 20, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_readings_do_not_move_the_figure),
        cmocka_unit_test(a_figure_that_wanders_has_a_wide_scatter),
        cmocka_unit_test(wasapis_latency_is_what_its_clock_has_not_reached),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
