#include "measure/figure/course.h"

#include "calib/support/summary.h"
#include "calib/support/units.h"
#include "calib/timing/line_fit.h"

#include <stdlib.h>

/* A step of half a frame must show, and noise must make none in an hour of samples. */
static const double LEAST_JUMP_FRAMES = 0.3, JUMP_SIGMAS = 7;
static const double WANDER_MS_PER_S = 0.002;  /* how far a drift may stray while nothing is heard */
static const double LEAST_DRIFT_DOUBT = 1e-8; /* what the rounding of the samples leaves */
static const double LEAST_DRIFT_PPM = 1;      /* under 4 ms an hour */
static const double STEEPEST_MS_PER_S = 1.2;  /* a steeper run is one of steps, and no drift */
static const double SAME_SLOPE_SHARE =
    0.6; /* of the steeper: two slopes that differ by less are one */
static const double MS_PER_S = 1000;
enum { MIN_SAMPLES = 8, LEVEL_SAMPLES = 8 };

typedef struct {
    delay_sample *samples;
    size_t count;
    double slope;   /* ms per s */
    double jump_ms; /* more than this between neighbours is no noise */
} series;

static double rise_between(const series *all, size_t earlier, size_t later)
{
    delay_sample from = all->samples[earlier], to = all->samples[later];
    return to.delay_ms - from.delay_ms - all->slope * (to.at_s - from.at_s);
}

static double slope_after(const series *all, size_t index)
{
    return rise_between(all, index, index + 1) /
           (all->samples[index + 1].at_s - all->samples[index].at_s);
}

/* Whether the sample at `index` lies midway in a run that climbs or falls as a drift can. */
static bool is_on_a_slope(const series *all, size_t index)
{
    if (index == 0 || index + 1 >= all->count)
        return false;
    double before = slope_after(all, index - 1), after = slope_after(all, index);
    double steeper = fmax(fabs(before), fabs(after));
    return steeper < STEEPEST_MS_PER_S && fabs(after - before) < SAME_SLOPE_SHARE * steeper;
}

static bool jumps_after(const series *all, size_t index)
{
    double seconds = all->samples[index + 1].at_s - all->samples[index].at_s;
    if (fabs(rise_between(all, index, index + 1)) <=
        all->jump_ms + WANDER_MS_PER_S * fmax(0, seconds - 1))
        return false;
    /* One sample half-way up a step is no slope: that takes two in a row. */
    for (size_t first = index - (index > 0); first <= index + 1; first++)
        if (is_on_a_slope(all, first) && is_on_a_slope(all, first + 1))
            return false;
    return true;
}

/* Sets the slope and the least jump, from medians, which steps do not move. */
static void estimate_noise(series *all, double least_jump_ms, double *values)
{
    size_t gaps = all->count - 1;
    for (size_t i = 0; i < gaps; i++)
        values[i] = slope_after(all, i);
    all->slope = thock_median(values, gaps);
    for (size_t i = 0; i < gaps; i++)
        values[i] = rise_between(all, i, i + 1);
    double sd = thock_robust_sd(values, gaps, 0);
    /* A drift that changes scatters the rises too, but not the changes from one to the next. */
    for (size_t i = 0; i + 1 < gaps; i++)
        values[i] = rise_between(all, i, i + 1) - rise_between(all, i + 1, i + 2);
    if (gaps > MIN_SAMPLES)
        sd = fmin(sd, thock_robust_sd(values, gaps - 1, 0));
    /* The fewer the samples, the further their scatter may fall short of their noise. */
    all->jump_ms = fmax(least_jump_ms, JUMP_SIGMAS * sd * (1 + MIN_SAMPLES / (double)gaps));
}

/* A sample that agrees with neither neighbour straddles a step, or is a mistake. */
static void remove_outliers(series *all, double *jumps)
{
    for (size_t i = 0; i < all->count; i++)
        jumps[i] = i + 1 == all->count || jumps_after(all, i);
    size_t kept = 0;
    for (size_t i = 0; i < all->count; i++)
        if (jumps[i] == 0 || (i > 0 && jumps[i - 1] == 0))
            all->samples[kept++] = all->samples[i];
    all->count = kept;
}

static size_t plateau_end(const series *all, size_t first)
{
    size_t end = first + 1;
    while (end < all->count && !jumps_after(all, end - 1))
        end++;
    return end;
}

static void fit_drift(const series *all, delay_course *course)
{
    thock_line_fit fit = {0};
    for (size_t first = 0, end; first < all->count; first = end) {
        end = plateau_end(all, first);
        thock_line_fit_break(&fit);
        /* The sample beside a step may hold a little of the other side. */
        for (size_t i = first + (first > 0); i + (end < all->count) < end; i++)
            thock_line_fit_add(&fit, all->samples[i].at_s, all->samples[i].delay_ms);
    }
    if (thock_line_fit_spare_points(&fit) < MIN_SAMPLES)
        return;
    double doubt = DELAY_COVERAGE_SIGMAS * thock_line_fit_slope_sd(&fit) / MS_PER_S;
    course->drift =
        delay_drift_of(thock_line_fit_slope(&fit) / MS_PER_S, doubt + LEAST_DRIFT_DOUBT);
    course->wanders = thock_line_fit_residual_sd(&fit) > all->jump_ms;
}

static double level_at(const series *all, size_t first, size_t end, double at_s)
{
    double levels[LEVEL_SAMPLES];
    for (size_t i = first; i < end; i++)
        levels[i - first] = all->samples[i].delay_ms + all->slope * (at_s - all->samples[i].at_s);
    return thock_median(levels, end - first);
}

static void list_steps(const series *all, double window_s, delay_course *course)
{
    for (size_t first = 0, edge;
         first < all->count && (edge = plateau_end(all, first)) < all->count; first = edge) {
        double at_s = (all->samples[edge - 1].at_s + all->samples[edge].at_s) / 2;
        size_t end = min_size(plateau_end(all, edge), edge + LEVEL_SAMPLES);
        delay_step step = {
            at_s, level_at(all, edge - min_size(edge - first, LEVEL_SAMPLES), edge, at_s),
            level_at(all, edge, end, at_s), all->samples[edge].at_s - at_s + window_s / 2};
        /* Two neighbours that stray opposite ways leave the level as it was. */
        if (2 * fabs(step.after_ms - step.before_ms) > all->jump_ms &&
            course->steps_in_all++ < DELAY_MAX_STEPS)
            course->steps[course->step_count++] = step;
    }
}

bool delay_find_course(delay_sampling sampling, delay_sample *samples, size_t count,
                       double sample_rate, delay_course *course)
{
    *course = (delay_course){.drift = {NAN, NAN}, .min_ms = NAN, .max_ms = NAN};
    series all = {.samples = samples, .count = count};
    if (count >= MIN_SAMPLES / 2) {
        double least_jump_ms =
            fmax(sampling.error_ms, ms_from_frames(LEAST_JUMP_FRAMES, sample_rate));
        double *scratch = malloc(count * sizeof *scratch);
        if (!scratch)
            return false;
        estimate_noise(&all, least_jump_ms, scratch);
        remove_outliers(&all, scratch);
        free(scratch);
        course->resolution_ms = all.jump_ms;
        fit_drift(&all, course);
        list_steps(&all, sampling.window_s, course);
    }
    for (size_t i = 0; i < all.count; i++) {
        course->min_ms = fmin(course->min_ms, samples[i].delay_ms);
        course->max_ms = fmax(course->max_ms, samples[i].delay_ms);
    }
    course->track_count = min_size(all.count, DELAY_TRACK_POINTS);
    for (size_t i = 0; i < course->track_count; i++)
        course->track[i] = samples[i * all.count / course->track_count];
    return true;
}

void delay_shift_course(delay_course *course, double ms, double drift)
{
    for (size_t i = 0; i < course->track_count; i++)
        course->track[i].delay_ms +=
            ms + drift * (MS_PER_S * course->track[i].at_s - course->track[i].delay_ms);
    for (delay_step *step = course->steps; step < course->steps + course->step_count; step++) {
        double added_ms = ms + drift * (MS_PER_S * step->at_s - step->before_ms);
        step->before_ms += added_ms;
        step->after_ms += added_ms;
    }
}

bool delay_drifts(delay_drift drift)
{
    return fabs(drift.ppm) > drift.uncertainty_ppm && fabs(drift.ppm) >= LEAST_DRIFT_PPM;
}

bool delay_keeps_to_a_line(const delay_course *course)
{
    return course->steps_in_all == 0 && !course->wanders;
}

bool delay_is_constant(const delay_course *course)
{
    return delay_keeps_to_a_line(course) && !delay_drifts(course->drift);
}
