#include "measure/delay/drift.h"

static const double GUESS_ERROR_MS = 1.5;
static const double MIN_PULSE_SIGMAS = 6;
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

delay_line delay_fit_line(const delay_slices *slices, thock_lag start)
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

/* Returns how many times the best pulse exceeds the usual sum. */
static double try_drifts(const delay_slices *slices, double arm_frames, thock_signal sum,
                         thock_lag *best)
{
    /* A step moves the furthest slice by half a frame. */
    int64_t steps = (int64_t)(2 * DELAY_MAX_DRIFT * arm_frames);
    double best_peak = 0, least_power = INFINITY;
    for (int64_t step = -steps; step <= steps; step++) {
        double drift = step ? (double)step / (2 * arm_frames) : 0;
        add_along(slices, drift, sum);
        least_power = fmin(least_power, thock_signal_energy(sum) / (double)sum.count);
        int64_t frame = thock_signal_peak_frame(sum);
        double peak = fabsf(thock_signal_at(sum, frame));
        if (peak > best_peak) {
            best_peak = peak;
            *best = (thock_lag){(double)frame, drift, slices->centre};
        }
    }
    return best_peak / sqrt(least_power);
}

bool delay_search_drift(const delay_pair *pair, thock_lag guess, thock_lag *found)
{
    thock_signal covered = delay_covered_reference(pair, llround(guess.frames));
    double middle = (double)covered.first + (double)covered.count / 2;
    int64_t lag = llround(thock_lag_at(guess, middle));
    int64_t smear = llround(DELAY_MAX_DRIFT * (double)covered.count / 2);
    int64_t reach = whole_frames(GUESS_ERROR_MS, pair->sample_rate) + smear;
    *found = (thock_lag){(double)lag, 0, middle};

    delay_slices slices;
    thock_signal sum = thock_signal_new(thock_span_around(lag, reach));
    bool ok = delay_cut_slices(pair, lag, reach + smear, &slices) && sum.samples;
    if (ok && slices.count) {
        double arm_frames = fmax(slices.centre - slices.items[0].centre,
                                 slices.items[slices.count - 1].centre - slices.centre);
        thock_lag best = *found;
        bool stands_out = try_drifts(&slices, arm_frames, sum, &best) >= MIN_PULSE_SIGMAS;
        if (stands_out || delay_find_presence(&slices, best).agreement >= DELAY_MIN_AGREEMENT)
            *found = delay_fit_line(&slices, best).lag;
    }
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
