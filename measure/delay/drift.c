/* The straight line that a delay follows through the slices. */
#include "measure/delay/slices.h"

#include "measure/delay/scan.h"
#include "measure/figure/course.h"

static const double EVIDENT_GAIN = 1.4;    /* of the pulse, when the drift is taken out */
static const double MAX_STEP_FRAMES = 0.3; /* keeps Newton's method on one cycle */
/* Slices that spread over less than this cannot show even the largest drift. */
static const double MIN_SPREAD_FRAMES = 16;
enum { NEWTON_STEPS = 10 };

/* One Newton step for lag(t) = frames + drift * (t - pivot), which maximises the slices' summed
 * correlation. The pivot is chosen so that the two terms are independent. */
static delay_line newton_step(const delay_slices *slices, thock_lag lag)
{
    thock_point points[DELAY_MAX_SLICES];
    double height = 0, curvature = 0, moment = 0;
    for (size_t i = 0; i < slices->count; i++) {
        const delay_slice *slice = &slices->items[i];
        points[i] = thock_point_at(slice->response, thock_lag_at(lag, slice->centre));
        height += points[i].value;
        curvature += points[i].curvature;
        moment += points[i].curvature * (slice->centre - slices->centre);
    }
    if (!(height * curvature < 0))
        return (delay_line){lag, INFINITY, INFINITY};
    double pivot = slices->centre + moment / curvature;
    double rise = 0, turn = 0, rise_variance = 0, turn_variance = 0, spread_squared = 0;
    for (size_t i = 0; i < slices->count; i++) {
        double arm = slices->items[i].centre - pivot, part = -points[i].slope / curvature;
        rise += part;
        turn += part * arm;
        rise_variance += part * part;
        turn_variance += pow(part * arm, 2);
        spread_squared += points[i].curvature / curvature * arm * arm;
    }
    double spread = sqrt(fmax(0, spread_squared));
    delay_line line = {{thock_lag_at(lag, pivot) + clamp(rise, -MAX_STEP_FRAMES, MAX_STEP_FRAMES),
                        lag.drift, pivot},
                       sqrt(rise_variance),
                       DELAY_MAX_DRIFT};
    if (spread > MIN_SPREAD_FRAMES) {
        double tilt = clamp(turn / spread, -MAX_STEP_FRAMES, MAX_STEP_FRAMES) / spread;
        line.lag.drift = clamp(lag.drift + tilt, -2 * DELAY_MAX_DRIFT, 2 * DELAY_MAX_DRIFT);
        line.drift_sd = sqrt(turn_variance) / spread_squared;
    }
    return line;
}

delay_line delay_align_slices(const delay_slices *slices, thock_lag start)
{
    delay_line line = {start, 0, 0};
    for (int i = 0; i < NEWTON_STEPS && isfinite(line.sd_frames); i++)
        line = newton_step(slices, line.lag);
    return isfinite(line.sd_frames) ? line : (delay_line){start, INFINITY, INFINITY};
}

typedef struct {
    thock_lag lag;
    double peak, rms;
} drift_trial;

/* Overwrites `sum` with the slices' responses, each moved back by its share of the drift. */
static drift_trial try_drift(const delay_slices *slices, double drift, thock_signal sum)
{
    thock_signal_fill(sum, (thock_signal){0});
    for (size_t i = 0; i < slices->count; i++) {
        const delay_slice *slice = &slices->items[i];
        int64_t shift = llround(drift * (slice->centre - slices->centre));
        thock_signal_add(sum, thock_signal_shifted(slice->response, -shift), 1);
    }
    int64_t frame = thock_signal_peak_frame(sum);
    return (drift_trial){{(double)frame, drift, slices->centre},
                         fabsf(thock_signal_at(sum, frame)),
                         sqrt(thock_signal_energy(sum) / (double)sum.count)};
}

static delay_drift_finding try_drifts(const delay_slices *slices, thock_signal sum, thock_lag *lag)
{
    double arm_frames = fmax(slices->centre - slices->items[0].centre,
                             slices->items[slices->count - 1].centre - slices->centre);
    const drift_trial still = try_drift(slices, 0, sum);
    drift_trial best = still;
    double noise = still.rms;
    /* A step moves the furthest slice by half a frame. */
    int64_t steps = (int64_t)(2 * DELAY_MAX_DRIFT * arm_frames);
    for (int64_t step = -steps; steps && step <= steps; step++) {
        drift_trial trial = try_drift(slices, (double)step / (2 * arm_frames), sum);
        noise = fmin(noise, trial.rms);
        if (trial.peak > best.peak)
            best = trial;
    }
    /* A sweep fits nearly as well at any drift, so it takes a clear gain to leave zero. */
    bool evident = best.peak > EVIDENT_GAIN * still.peak;
    if (!evident)
        best = still;
    if (best.peak < DELAY_CLEAR_SIGMAS * noise &&
        delay_find_presence(slices, best.lag).agreement < DELAY_MIN_AGREEMENT)
        return DELAY_NO_PULSE;
    delay_line line = delay_align_slices(slices, best.lag);
    bool real = fabs(line.lag.drift) > DELAY_COVERAGE_SIGMAS * line.drift_sd;
    *lag = line.lag;
    return evident ? DELAY_DRIFT_EVIDENT : real ? DELAY_DRIFT_SLIGHT : DELAY_DRIFT_DOUBTFUL;
}

bool delay_search_drift(const delay_pair *pair, thock_lag *lag, delay_drift_finding *finding)
{
    thock_signal covered = delay_covered_reference(pair, llround(lag->frames));
    double middle = (double)covered.first + (double)covered.count / 2;
    int64_t guess = llround(thock_lag_at(*lag, middle));
    int64_t smear = llround(DELAY_MAX_DRIFT * (double)covered.count / 2);
    int64_t reach = whole_frames(DELAY_PULSE_MS, pair->sample_rate) + smear;
    *lag = (thock_lag){(double)guess, 0, middle};

    delay_slices slices;
    thock_signal sum = thock_signal_new(thock_span_around(guess, reach));
    bool ok = delay_cut_slices(pair, guess, reach + smear, &slices) && sum.samples;
    *finding = ok && slices.count ? try_drifts(&slices, sum, lag) : DELAY_NO_PULSE;
    delay_slices_free(&slices);
    thock_signal_free(&sum);
    return ok;
}

void delay_remove_drift(delay_pair *pair, thock_lag lag)
{
    if (lag.drift == 0)
        return;
    lag.frames = 0;
    thock_signal_replace(&pair->reference,
                         thock_delayed(pair->reference, lag, thock_signal_span(pair->reference)));
}
