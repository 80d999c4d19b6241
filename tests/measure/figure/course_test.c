/* The one test of "constant". */
#include "calib/support/array.h"
#include "calib/support/random.h"
#include "measure/figure/course.h"
#include "tests/support/test.h"

enum { RATE = 48000, MAX_SAMPLES = 200 };

typedef struct {
    size_t count;
    double noise_ms;
    size_t from; /* the sample at which the change begins */
    double step_ms, ppm, stray_ms;
} story;

static delay_course course_of(story told, uint64_t seed)
{
    const double apart_s = 0.25;
    thock_random random = {seed};
    delay_sample samples[MAX_SAMPLES];
    for (size_t i = 0; i < told.count; i++) {
        double ms = 25 + told.noise_ms * thock_random_normal(&random);
        if (i >= told.from)
            ms += told.step_ms + told.ppm * 1e-3 * apart_s * (double)(i - told.from);
        samples[i] = (delay_sample){apart_s * (double)i, i == told.from ? ms + told.stray_ms : ms};
    }
    delay_course course;
    assert_true(delay_find_course((delay_sampling){0}, samples, told.count, RATE, &course));
    return course;
}

static void noise_alone_is_constant(void **state)
{
    (void)state;
    enum { TRIES = 1000 };
    const size_t counts[] = {5, 8, 12, 20, 40, MAX_SAMPLES};
    for (size_t row = 0; row < THOCK_COUNT(counts); row++) {
        int alarms = 0;
        for (uint64_t seed = 0; seed < TRIES; seed++) {
            delay_course course = course_of((story){.count = counts[row], .noise_ms = 0.02}, seed);
            alarms += !delay_is_constant(&course);
        }
        require(alarms <= TRIES / 200, "%d false alarms with %zu samples", alarms, counts[row]);
    }
}

static void each_kind_of_change_is_told_apart(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        story told;
        size_t steps;
        bool wanders, constant;
    } cases[] = {
        {"one stray", {20, 1e-4, 10, 0, 0, 3}, 0, false, true},
        {"half a frame", {20, 1e-4, 10, 0.0105, 0, 0}, 1, false, false},
        {"a step among five", {5, 1e-4, 2, 0.9, 0, 0}, 1, false, false},
        {"a step with a sample half-way", {20, 1e-4, 10, 0.1, 0, -0.05}, 1, false, false},
        {"a steady drift", {20, 1e-4, 0, 0, 100, 0}, 0, false, false},
        {"a drift from half-way", {21, 1e-4, 10, 0, 300, 0}, 0, true, false},
        {"a drift in the last second", {40, 1e-4, 35, 0, 300, 0}, 0, true, false},
    };
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        delay_course course = course_of(cases[row].told, row);
        require(course.step_count == cases[row].steps && course.wanders == cases[row].wanders &&
                    delay_is_constant(&course) == cases[row].constant &&
                    fabs(course.min_ms - 25) < 0.001,
                "%s: %zu steps, wanders %d, from %g ms", cases[row].name, course.step_count,
                course.wanders, course.min_ms);
    }
}

static void two_neighbours_that_stray_apart_are_no_step(void **state)
{
    (void)state;
    delay_sample samples[20];
    for (size_t i = 0; i < THOCK_COUNT(samples); i++)
        samples[i] = (delay_sample){0.25 * (double)i, 25 + (i == 9 ? 0.005 : i == 10 ? -0.005 : 0)};
    delay_course course;
    assert_true(
        delay_find_course((delay_sampling){0}, samples, THOCK_COUNT(samples), RATE, &course));
    assert_int_equal(course.steps_in_all, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noise_alone_is_constant),
        cmocka_unit_test(each_kind_of_change_is_told_apart),
        cmocka_unit_test(two_neighbours_that_stray_apart_are_no_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
