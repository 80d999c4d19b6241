#include "calib/timing/position.h"

#include "calib/support/summary.h"
#include "calib/support/units.h"

#include <math.h>

/* Steps */

#define FINEST_STEP_MS 0.5
/* A float that holds seconds is this coarse some minutes into a song. */
#define ROUNDING_MS 0.07
/* Jumps within this share of the median are the same step, rounded or uneven. */
#define SAME_STEP_SHARE 0.3
/* With a rest before one jump in this many, most jumps are single steps. */
enum { JUMPS_PER_REST = 4, MOST_STEPS_PER_JUMP = 128 };

void thock_step_finder_add(thock_step_finder *finder, double jump_ms, bool after_rest)
{
    size_t slot = finder->jump_count++ % THOCK_STEP_JUMPS_KEPT;
    finder->jumps_ms[slot] = jump_ms;
    finder->after_rest[slot] = after_rest;
}

static double usual_jump_ms(const double *sorted_ms, size_t count)
{
    double median_ms = sorted_ms[count / 2];
    double sum_ms = 0;
    double used = 0;
    for (size_t i = 0; i < count; i++) {
        if (fabs(sorted_ms[i] - median_ms) <= SAME_STEP_SHARE * median_ms) {
            sum_ms += sorted_ms[i];
            used++;
        }
    }
    return sum_ms / used;
}

/* The step, refined, if every jump is a whole number of about guess_ms; else 0. */
static double refine_divisor_ms(const double *sorted_ms, size_t count, double guess_ms)
{
    double sum_ms = 0;
    double steps = 0;
    for (size_t i = 0; i < count; i++) {
        double multiple = round(sorted_ms[i] / guess_ms);
        if (fabs(sorted_ms[i] - multiple * guess_ms) > ROUNDING_MS)
            return 0;
        sum_ms += sorted_ms[i];
        steps += multiple;
        guess_ms = sum_ms / steps;
    }
    return guess_ms;
}

static double common_divisor_ms(const double *sorted_ms, size_t count)
{
    for (int parts = 1; parts <= MOST_STEPS_PER_JUMP; parts++) {
        double guess_ms = sorted_ms[0] / parts;
        if (guess_ms < FINEST_STEP_MS)
            break;
        double step_ms = refine_divisor_ms(sorted_ms, count, guess_ms);
        if (step_ms > 0)
            return step_ms;
    }
    return 0;
}

thock_position_step thock_step_finder_result(const thock_step_finder *finder)
{
    size_t count = min_size(finder->jump_count, THOCK_STEP_JUMPS_KEPT);
    if (count == 0)
        return (thock_position_step){0};

    double sorted_ms[THOCK_STEP_JUMPS_KEPT];
    size_t rests = 0;
    for (size_t i = 0; i < count; i++) {
        sorted_ms[i] = finder->jumps_ms[i];
        rests += finder->after_rest[i];
    }
    thock_small_sort(sorted_ms, count);
    if (rests * JUMPS_PER_REST >= count)
        return (thock_position_step){.step_ms = usual_jump_ms(sorted_ms, count)};

    /* Readings come slower than steps, so each jump is several of them. */
    return (thock_position_step){
        .step_ms = common_divisor_ms(sorted_ms, count),
        .in_lockstep = rests == 0 && sorted_ms[count - 1] - sorted_ms[0] < FINEST_STEP_MS / 2,
    };
}

/* Drift */

#define WINDOW_MS 2000.0
#define ERROR_BOUND_SDS 2.0
enum { LEAST_SPARE_POINTS = 6, PHASES = 64 };

static void mark_phase(thock_drift_tracker *tracker, thock_lead reading)
{
    double steps = (reading.lead_ms - tracker->first.lead_ms) / tracker->step_ms;
    if (isfinite(steps))
        tracker->phases_seen |= UINT64_C(1) << (int)((steps - floor(steps)) * PHASES) % PHASES;
}

/* Frames that keep time with the steps never fall in some stretch of a step. The true lead may
 * exceed the largest that was read by as much as the longest such stretch. */
static double window_slack_ms(const thock_drift_tracker *tracker)
{
    int longest = 0, run = 0;
    /* The first reading is at phase 0, so no stretch wraps around. */
    for (int phase = 0; phase < PHASES; phase++) {
        run = tracker->phases_seen >> phase & 1 ? 0 : run + 1;
        longest = run > longest ? run : longest;
    }
    return tracker->step_ms * (longest + 1) / PHASES;
}

static void close_window(thock_drift_tracker *tracker)
{
    double slack_ms = window_slack_ms(tracker);
    double moved_ms = fabs(tracker->most.lead_ms - tracker->last_point.lead_ms);
    double apart_ms = fmax(WINDOW_MS, tracker->most.at_ms - tracker->last_point.at_ms);
    if (moved_ms > THOCK_FASTEST_DRIFT * apart_ms + slack_ms)
        thock_line_fit_break(&tracker->line);

    thock_line_fit_add(&tracker->line, tracker->most.at_ms, tracker->most.lead_ms);
    tracker->slack_sum_ms += slack_ms;
    tracker->last_point = tracker->most;
    tracker->window_is_open = false;
}

void thock_drift_add(thock_drift_tracker *tracker, thock_lead reading,
                     const thock_step_finder *steps)
{
    if (!tracker->window_is_open) {
        tracker->window_is_open = true;
        tracker->first = tracker->most = reading;
        tracker->step_ms = steps ? thock_step_finder_result(steps).step_ms : 0;
        tracker->phases_seen = 0;
    }
    if (reading.lead_ms > tracker->most.lead_ms)
        tracker->most = reading;
    mark_phase(tracker, reading);
    if (reading.at_ms - tracker->first.at_ms >= WINDOW_MS)
        close_window(tracker);
}

void thock_drift_break(thock_drift_tracker *tracker)
{
    tracker->window_is_open = false;
    thock_line_fit_break(&tracker->line);
}

bool thock_drift_result(const thock_drift_tracker *tracker, thock_drift *drift)
{
    const thock_line_fit *line = &tracker->line;
    if (thock_line_fit_spare_points(line) < LEAST_SPARE_POINTS)
        return false;
    double slack_ms = tracker->slack_sum_ms / (double)line->point_count;
    double error_ms = slack_ms / 2 + ERROR_BOUND_SDS * thock_line_fit_residual_sd(line);
    drift->gain = -thock_line_fit_slope(line);
    drift->uncertainty = thock_line_fit_worst_tilt(line, error_ms);
    return true;
}

/* Speed */

#define PAUSE_UNCERTAINTIES 3.0
enum { LEAST_WINDOWS = 3 };

static thock_speed speed_between(thock_speed_point from, thock_speed_point to,
                                 double uncertainty_ms)
{
    double apart_ms = to.at_ms - from.at_ms;
    double ratio = (to.position_ms - from.position_ms) / apart_ms;
    return (thock_speed){ratio, ratio * uncertainty_ms / (apart_ms - uncertainty_ms)};
}

void thock_speed_add(thock_speed_gauge *gauge, thock_speed_point point)
{
    /* After a pause or a stalled frame, the time of a step is as good as unknown. */
    if (point.uncertainty_ms > WINDOW_MS / 4 ||
        (gauge->point_count > 0 && point.at_ms - gauge->last.at_ms < WINDOW_MS))
        return;
    gauge->uncertainty_ms = fmax(gauge->uncertainty_ms, point.uncertainty_ms);
    if (gauge->point_count > 1) {
        thock_speed run = speed_between(gauge->first, gauge->last, gauge->uncertainty_ms);
        thock_speed window = speed_between(gauge->last, point, gauge->uncertainty_ms);
        if (fabs(window.ratio - run.ratio) > window.uncertainty + run.uncertainty)
            *gauge = (thock_speed_gauge){.uncertainty_ms = point.uncertainty_ms};
    }
    if (gauge->point_count++ == 0)
        gauge->first = point;
    gauge->last = point;
}

bool thock_speed_result(const thock_speed_gauge *gauge, thock_speed *speed)
{
    if (gauge->point_count <= LEAST_WINDOWS)
        return false;
    /* A pause that is shorter than the uncertainties of two windows and an end passes unseen. */
    *speed = speed_between(gauge->first, gauge->last, PAUSE_UNCERTAINTIES * gauge->uncertainty_ms);
    return true;
}
