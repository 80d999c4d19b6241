/* The uncertainty is a promise. delay_coverage_bench tries the same paths in their thousands. */
#include "calib/support/summary.h"
#include "tests/support/simulated_path.h"
#include "tests/support/test.h"

enum { RATE = 8000, PLAIN_PATHS = 240, ROOM_PATHS = 40, STRANGERS = 40 };

/* Returns the median uncertainty in frames. A path may be refused, but not many. */
static double require_coverage(simulated_path (*draw)(thock_random *), size_t paths, double seconds)
{
    thock_random random = {2};
    double uncertainties[PLAIN_PATHS];
    size_t answered = 0, drift_misses = 0;
    for (size_t i = 0; i < paths; i++) {
        simulated_path path = draw(&random);
        thock_signal probe = new_probe(seconds, RATE, i);
        offline_outcome outcome = analyze_through(&path, probe);
        thock_signal_free(&probe);
        if (outcome.status != THOCK_OK)
            continue;
        const delay_reading *reading = &outcome.analysis.reading;
        require(fabs(reading->delay_ms - path.delay_ms) <= reading->uncertainty_ms,
                "path %zu: %.5f ± %.5f ms, not %.5f", i, reading->delay_ms, reading->uncertainty_ms,
                path.delay_ms);
        drift_misses += fabs(reading->drift.ppm - path.drift_ppm) > reading->drift.uncertainty_ppm;
        uncertainties[answered++] = frames_from_ms(reading->uncertainty_ms, RATE);
    }
    require(answered >= paths * 9 / 10, "answered %zu of %zu", answered, paths);
    assert_in_range(drift_misses, 0, 1); /* one in a thousand is allowed */
    return thock_median(uncertainties, answered);
}

static void plain_paths_are_covered_narrowly(void **state)
{
    (void)state;
    assert_near(require_coverage(random_plain_path, PLAIN_PATHS, 0.6), 0, 0.12);
}

static void rooms_are_covered(void **state)
{
    (void)state;
    assert_true(require_coverage(random_room_path, ROOM_PATHS, 2) < 10);
}

static void another_probe_is_never_taken_for_this_one(void **state)
{
    (void)state;
    thock_random random = {3};
    for (uint64_t i = 0; i < STRANGERS; i++) {
        simulated_path path = random_plain_path(&random);
        thock_signal probe = new_probe(thock_random_between(&random, 0.05, 1), RATE, 2 * i);
        thock_signal other = new_probe(thock_random_between(&random, 0.05, 1), RATE, 2 * i + 1);
        thock_signal_replace(&other, path_record(&path, other));
        assert_int_equal(analyze_signals(probe, other, RATE).status, THOCK_NO_SIGNAL);
        thock_signal_free(&other);
        thock_signal_free(&probe);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_paths_are_covered_narrowly),
        cmocka_unit_test(rooms_are_covered),
        cmocka_unit_test(another_probe_is_never_taken_for_this_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
