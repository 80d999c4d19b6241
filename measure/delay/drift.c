#include "measure/delay/drift.h"

#include "measure/figure/course.h"

static const double GUESS_ERROR_MS = 1.5;
static const double MIN_PULSE_SIGMAS = 6;
static const double EVIDENT_GAIN = 1.4;
static const double MAX_STEP_FRAMES = 0.3;
static const double SETTLED_FRAMES = 1e-4;
/* Slices that spread over less than this cannot show even the largest drift. */
static const double MIN_SPREAD_FRAMES = 16;
enum { MAX_NEWTON_STEPS = 12 };

/* The summed pulse's derivatives by the line's height and slope. */
typedef struct {
    double pivot;                  /* where the two do not interact */
    double pull, turn;             /* first derivatives */
    double stiffness, inertia;     /* second derivatives, negated */
    double pull_noise, turn_noise; /* the first derivatives' squares, summed over the slices */
} line_forces;

static line_forces forces_on(const delay_slices *slices, thock_lag lag)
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
    line_forces forces = {.pivot = slices->centre + (curvature != 0 ? moment / curvature : 0)};
    double sign = height < 0 ? -1 : 1;
    for (size_t i = 0; i < slices->count; i++) {
        double arm = slices->items[i].centre - forces.pivot;
        double pull = sign * points[i].slope, stiffness = -sign * points[i].curvature;
        forces.pull += pull;
        forces.turn += pull * arm;
        forces.stiffness += stiffness;
        forces.inertia += stiffness * arm * arm;
        forces.pull_noise += pull * pull;
        forces.turn_noise += pull * pull * arm * arm;
    }
    return forces;
}

delay_line delay_align_slices(const delay_slices *slices, thock_lag start)
{
    delay_line line = {start, INFINITY, INFINITY};
    for (int i = 0; i < MAX_NEWTON_STEPS; i++) {
        line_forces forces = forces_on(slices, line.lag);
        if (!(forces.stiffness > 0))
            return (delay_line){start, INFINITY, INFINITY};
        double spread = sqrt(fmax(0, forces.inertia / forces.stiffness));
        bool can_turn = spread > MIN_SPREAD_FRAMES;
        double rise = clamp(forces.pull / forces.stiffness, -MAX_STEP_FRAMES, MAX_STEP_FRAMES);
        double tilt = can_turn ? clamp(forces.turn / forces.inertia, -MAX_STEP_FRAMES / spread,
                                       MAX_STEP_FRAMES / spread)
                               : 0;
        line = (delay_line){
            .lag = {thock_lag_at(line.lag, forces.pivot) + rise,
                    clamp(line.lag.drift + tilt, -2 * DELAY_MAX_DRIFT, 2 * DELAY_MAX_DRIFT),
                    forces.pivot},
            .sd_frames = sqrt(forces.pull_noise) / forces.stiffness,
            .drift_sd = can_turn ? sqrt(forces.turn_noise) / forces.inertia : DELAY_MAX_DRIFT,
        };
        if (fabs(rise) + fabs(tilt) * spread < SETTLED_FRAMES)
            break;
    }
    return line;
}

/* Overwrites `sum` with the slices' responses, each moved back by its share of the drift. */
static void add_along(const delay_slices *slices, double drift, thock_signal sum)
{
    thock_signal_fill(sum, (thock_signal){0});
    for (size_t i = 0; i < slices->count; i++) {
        const delay_slice *slice = &slices->items[i];
        int64_t shift = llround(drift * (slice->centre - slices->centre));
        thock_signal_add(sum, thock_signal_shifted(slice->response, -shift), 1);
    }
}

typedef struct {
    thock_lag lag;
    double peak, rms;
} drift_trial;

static drift_trial try_drift(const delay_slices *slices, double drift, thock_signal sum)
{
    add_along(slices, drift, sum);
    int64_t frame = thock_signal_peak_frame(sum);
    return (drift_trial){{(double)frame, drift, slices->centre},
                         fabsf(thock_signal_at(sum, frame)),
                         sqrt(thock_signal_energy(sum) / (double)sum.count)};
}

static void try_drifts(const delay_slices *slices, thock_signal sum, delay_drift_search *found)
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
    if (best.peak < MIN_PULSE_SIGMAS * noise &&
        delay_find_presence(slices, best.lag).agreement < DELAY_MIN_AGREEMENT)
        return;
    delay_line line = delay_align_slices(slices, best.lag);
    bool real = fabs(line.lag.drift) > DELAY_COVERAGE_SIGMAS * line.drift_sd;
    *found = (delay_drift_search){line.lag, evident ? DELAY_DRIFT_EVIDENT
                                            : real  ? DELAY_DRIFT_SLIGHT
                                                    : DELAY_DRIFT_DOUBTFUL};
}

bool delay_search_drift(const delay_pair *pair, thock_lag guess, delay_drift_search *found)
{
    thock_signal covered = delay_covered_reference(pair, llround(guess.frames));
    double middle = (double)covered.first + (double)covered.count / 2;
    int64_t lag = llround(thock_lag_at(guess, middle));
    int64_t smear = llround(DELAY_MAX_DRIFT * (double)covered.count / 2);
    int64_t reach = whole_frames(GUESS_ERROR_MS, pair->sample_rate) + smear;
    *found = (delay_drift_search){{(double)lag, 0, middle}, DELAY_NO_PULSE};

    delay_slices slices;
    thock_signal sum = thock_signal_new(thock_span_around(lag, reach));
    bool ok = delay_cut_slices(pair, lag, reach + smear, &slices) && sum.samples;
    if (ok && slices.count)
        try_drifts(&slices, sum, found);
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
