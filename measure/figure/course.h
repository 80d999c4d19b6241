/* What a delay did over time: a drift, steady or not, and steps. */
#ifndef MEASURE_FIGURE_COURSE_H
#define MEASURE_FIGURE_COURSE_H

#include <stdbool.h>
#include <stddef.h>

/* An uncertainty is this many SDs: enough for 999 cases in 1,000, with an SD that is itself
 * estimated from a few dozen slices. */
#define DELAY_COVERAGE_SIGMAS 4.5

enum { DELAY_MAX_STEPS = 100, DELAY_TRACK_POINTS = 1000 };

typedef struct {
    double ppm; /* positive when the delay grows; NaN if it could not be told */
    double uncertainty_ppm;
} delay_drift;

/* Both in frames per frame. A rate differs by its square according to which of the two clocks
 * counts the time, so that is added to the doubt. */
static inline delay_drift delay_drift_of(double drift, double doubt)
{
    return (delay_drift){1e6 * drift, 1e6 * (doubt + drift * drift)};
}

static inline double delay_ms_per_minute(delay_drift drift)
{
    return drift.ppm * 60e-3;
}

/* Whether it is beyond doubt, and large enough to matter. */
bool delay_drifts(delay_drift drift);

typedef struct {
    double at_s, delay_ms;
} delay_sample;

typedef struct {
    double at_s;
    double before_ms, after_ms;
    double margin_s; /* the step lies within ± this of at_s */
} delay_step;

typedef struct {
    delay_drift drift;
    bool wanders; /* between its steps it keeps to no straight line; `drift` is then the mean */
    double min_ms, max_ms;
    double resolution_ms; /* the least change between two samples that is not their noise */
    delay_step steps[DELAY_MAX_STEPS]; /* the first ones */
    size_t step_count, steps_in_all;
    delay_sample track[DELAY_TRACK_POINTS]; /* evenly thinned */
    size_t track_count;
} delay_course;

/* {0} is for samples that are exact, and each of one instant. */
typedef struct {
    double error_ms; /* by which each sample can be off, however well they agree */
    double window_s; /* that each one stands for */
} delay_sampling;

/* `samples` are in order of time; outliers are removed from it. A step is of half a frame or more.
 * False when memory runs out. */
bool delay_find_course(delay_sampling sampling, delay_sample *samples, size_t count,
                       double sample_rate, delay_course *course);

/* Adds to its steps and its track `ms`, and `drift` times the time at which each sound was played.
 */
void delay_shift_course(delay_course *course, double ms, double drift);

/* It neither steps nor wanders, though it may drift. */
bool delay_keeps_to_a_line(const delay_course *course);

/* The one test of "constant": it keeps to a line, and that line does not drift. */
bool delay_is_constant(const delay_course *course);

#endif
