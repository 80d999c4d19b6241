#include "measure/figure/course.h"

#include "calib/support/summary.h"
#include "calib/support/units.h"

#include <stdlib.h>

static const double LEAST_JUMP_FRAMES = 0.3, JUMP_SIGMAS = 7;
static const double WANDER_MS_PER_S = 0.002; /* how far a drift may stray while nothing is heard */
static const double LEAST_DRIFT_DOUBT = 1e-8;
static const double LEAST_DRIFT_PPM = 1;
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

static bool jumps_between(const series *all, size_t earlier, size_t later)
{
    double seconds = all->samples[later].at_s - all->samples[earlier].at_s;
    return fabs(rise_between(all, earlier, later)) >
           all->jump_ms + WANDER_MS_PER_S * fmax(0, seconds - 1);
}

/* Medians, which steps do not move. */
static bool gauge_roughly(series *all, double sample_rate)
{
    size_t gaps = all->count - 1;
    double *values = malloc(gaps * sizeof *values);
    if (!values)
        return false;
    for (size_t i = 0; i < gaps; i++)
        values[i] = rise_between(all, i, i + 1) / (all->samples[i + 1].at_s - all->samples[i].at_s);
    all->slope = thock_median(values, gaps);
    for (size_t i = 0; i < gaps; i++)
        values[i] = rise_between(all, i, i + 1);
    all->jump_ms = fmax(ms_from_frames(LEAST_JUMP_FRAMES, sample_rate),
                        JUMP_SIGMAS * thock_robust_sd(values, gaps, 0));
    free(values);
    return true;
}

/* A sample that agrees with neither neighbour straddles a step, or is a mistake. */
static void remove_strays(series *all)
{
    size_t kept = 0;
    bool jumped = true;
    for (size_t i = 0; i < all->count; i++) {
        bool jumps = i + 1 == all->count || jumps_between(all, i, i + 1);
        if (!(jumped && jumps))
            all->samples[kept++] = all->samples[i];
        jumped = jumps;
    }
    all->count = kept;
}

static size_t plateau_end(const series *all, size_t first)
{
    size_t end = first + 1;
    while (end < all->count && !jumps_between(all, end - 1, end))
        end++;
    return end;
}

/* Sums of squares and products about each plateau's own mean. */
typedef struct {
    double time, product, delay, freedom;
} moments;

static void add_plateau(const delay_sample *samples, size_t count, moments *sums)
{
    delay_sample mean = {0};
    for (size_t i = 0; i < count; i++) {
        mean.at_s += samples[i].at_s / (double)count;
        mean.delay_ms += samples[i].delay_ms / (double)count;
    }
    for (size_t i = 0; i < count; i++) {
        double time = samples[i].at_s - mean.at_s, delay = samples[i].delay_ms - mean.delay_ms;
        sums->time += time * time;
        sums->product += time * delay;
        sums->delay += delay * delay;
    }
    sums->freedom += (double)count - 1;
}

static delay_drift fit_drift(const series *all)
{
    moments sums = {.freedom = -1};
    for (size_t first = 0, end; first < all->count; first = end) {
        end = plateau_end(all, first);
        /* The sample beside a step may hold a little of the other side. */
        size_t from = first + (first > 0), to = end - (end < all->count);
        if (to > from)
            add_plateau(all->samples + from, to - from, &sums);
    }
    if (sums.freedom < MIN_SAMPLES)
        return (delay_drift){NAN, NAN};
    double slope = sums.product / sums.time;
    double sd = sqrt(fmax(0, sums.delay - slope * sums.product) / sums.freedom / sums.time);
    return delay_drift_of(slope / MS_PER_S,
                          DELAY_COVERAGE_SIGMAS * sd / MS_PER_S + LEAST_DRIFT_DOUBT);
}

static double level_at(const series *all, size_t first, size_t end, double at_s)
{
    double levels[LEVEL_SAMPLES];
    for (size_t i = first; i < end; i++)
        levels[i - first] = all->samples[i].delay_ms + all->slope * (at_s - all->samples[i].at_s);
    return thock_median(levels, end - first);
}

static void list_steps(const series *all, delay_course *course)
{
    for (size_t first = 0, edge;
         first < all->count && (edge = plateau_end(all, first)) < all->count; first = edge) {
        if (course->steps_in_all++ >= DELAY_MAX_STEPS)
            continue;
        double at_s = (all->samples[edge - 1].at_s + all->samples[edge].at_s) / 2;
        size_t end = min_size(plateau_end(all, edge), edge + LEVEL_SAMPLES);
        course->steps[course->step_count++] = (delay_step){
            at_s, level_at(all, edge - min_size(edge - first, LEVEL_SAMPLES), edge, at_s),
            level_at(all, edge, end, at_s)};
    }
}

bool delay_find_course(delay_sample *samples, size_t count, double sample_rate,
                       delay_course *course)
{
    *course = (delay_course){.drift = {NAN, NAN}, .min_ms = NAN, .max_ms = NAN};
    series all = {.samples = samples, .count = count};
    if (count >= MIN_SAMPLES / 2) {
        if (!gauge_roughly(&all, sample_rate))
            return false;
        remove_strays(&all);
        course->drift = fit_drift(&all);
        list_steps(&all, course);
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

bool delay_drifts(delay_drift drift)
{
    return fabs(drift.ppm) > drift.uncertainty_ppm && fabs(drift.ppm) >= LEAST_DRIFT_PPM;
}

bool delay_is_constant(const delay_course *course)
{
    return course->steps_in_all == 0 && !delay_drifts(course->drift);
}
