#include "calib/timing/drift.h"

#include <math.h>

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
