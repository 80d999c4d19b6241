#include "measure/delay/slices.h"

#include "measure/dsp/correlate.h"
#include "measure/figure/course.h"

static const double DRIFT_GAIN = 1.4;      /* a sweep fits nearly this much better at any drift */
static const double MAX_STEP_FRAMES = 0.3; /* keeps Newton's method on one cycle */
enum { SLICES = 64, ITERATIONS = 8, MIN_GAP_PARTS = 8, MIN_COUNTED_FRAMES = 1024 };
enum { TIMING_REACH_FRAMES = 16 }; /* the most that a drift which was not removed moves a slice */

typedef struct {
    thock_span span; /* of the reference */
    double centre, energy;
    double counted_energy; /* with no one frame counting for much */
    thock_signal response;
} slice;

typedef struct {
    slice items[SLICES];
    size_t count;
    double centre; /* of all their energy */
} slice_set;

/* A cut's click can hold nearly all the energy of a whitened sound, and alone it would fit any
 * other click. Sets the most that one frame counts for, and returns what they then add up to. */
static double cap_energy(thock_signal reference, double *cap)
{
    double total = thock_signal_energy(reference);
    for (int pass = 0; pass < ITERATIONS; pass++) {
        *cap = total / (double)min_size(MIN_COUNTED_FRAMES, reference.count / SLICES + 1);
        total = 0;
        for (size_t i = 0; i < reference.count; i++) {
            double energy = (double)reference.samples[i] * reference.samples[i];
            total += energy < *cap ? energy : *cap;
        }
    }
    return total;
}

/* Slices what the recording covers of the reference. Each response can be interpolated within
 * `reach` of `lag`. False when memory runs out. Free the slices in either case. */
static bool cut_slices(const delay_pair *pair, int64_t lag, int64_t reach, slice_set *slices)
{
    thock_signal reference = delay_covered_reference(pair, lag);
    thock_span lags = thock_span_around(lag, reach + THOCK_INTERPOLATION_REACH);
    double cap, total = cap_energy(reference, &cap), so_far = 0;
    slice next = {.span = {reference.first, reference.first}};
    *slices = (slice_set){0};
    bool ok = reference.samples && pair->recording.samples;
    for (size_t i = 0; ok && i < reference.count; i++) {
        double energy = (double)reference.samples[i] * reference.samples[i];
        next.energy += energy;
        next.centre += energy * (double)next.span.end++;
        next.counted_energy += energy < cap ? energy : cap;
        bool is_full = slices->count + 1 < SLICES && (so_far + next.counted_energy) * SLICES >=
                                                         total * (double)(slices->count + 1);
        if (!(next.energy > 0) || (!is_full && i + 1 < reference.count))
            continue;
        so_far += next.counted_energy;
        slices->centre += next.centre;
        next.centre /= next.energy;
        next.response =
            thock_correlate(thock_signal_view(reference, next.span), pair->recording, lags);
        ok = next.response.samples != NULL;
        slices->items[slices->count++] = next;
        next = (slice){.span = {next.span.end, next.span.end}};
    }
    double energy = 0;
    for (size_t i = 0; i < slices->count; i++)
        energy += slices->items[i].energy;
    slices->centre /= slices->count ? energy : 1;
    return ok;
}

static void free_slices(slice_set *slices)
{
    for (size_t i = 0; i < slices->count; i++)
        thock_signal_free(&slices->items[i].response);
}

/* One Newton step for lag(t) = frames + drift * (t - pivot), which maximises the slices' summed
 * correlation. The pivot is chosen so that the two terms are independent. */
static delay_line newton_step(const slice_set *slices, thock_lag lag)
{
    thock_point points[SLICES];
    double height = 0, curvature = 0, moment = 0;
    for (size_t i = 0; i < slices->count; i++) {
        const slice *item = &slices->items[i];
        points[i] = thock_point_at(item->response, thock_lag_at(lag, item->centre));
        height += points[i].value;
        curvature += points[i].curvature;
        moment += points[i].curvature * (item->centre - slices->centre);
    }
    if (!(height * curvature < 0))
        return (delay_line){lag, INFINITY, INFINITY};
    double pivot = slices->centre + moment / curvature;
    double shift = 0, gradient = 0, shift_variance = 0, gradient_variance = 0, spread_squared = 0;
    for (size_t i = 0; i < slices->count; i++) {
        double distance = slices->items[i].centre - pivot, part = -points[i].slope / curvature;
        shift += part;
        gradient += part * distance;
        shift_variance += part * part;
        gradient_variance += pow(part * distance, 2);
        spread_squared += points[i].curvature / curvature * distance * distance;
    }
    double spread = sqrt(fmax(0, spread_squared));
    delay_line line = {{thock_lag_at(lag, pivot) + clamp(shift, -MAX_STEP_FRAMES, MAX_STEP_FRAMES),
                        lag.drift, pivot},
                       sqrt(shift_variance),
                       DELAY_MAX_DRIFT};
    if (spread > 1) {
        double step = clamp(gradient / spread, -MAX_STEP_FRAMES, MAX_STEP_FRAMES) / spread;
        line.lag.drift = clamp(lag.drift + step, -2 * DELAY_MAX_DRIFT, 2 * DELAY_MAX_DRIFT);
        line.drift_sd = sqrt(gradient_variance) / spread_squared;
    }
    return line;
}

/* Climbs from `start`, which is within half a cycle of the best line. */
static delay_line align(const slice_set *slices, thock_lag start)
{
    delay_line line = {start, 0, 0};
    for (int i = 0; i < ITERATIONS && isfinite(line.sd_frames); i++)
        line = newton_step(slices, line.lag);
    return isfinite(line.sd_frames) ? line : (delay_line){start, INFINITY, INFINITY};
}

/* Whether a part's gain is over 10 dB under the usual, beyond doubt. */
static bool is_missing(double gain, double usual_gain, double sd)
{
    return gain / usual_gain < DELAY_LOUD_SHARE && fabs(usual_gain - gain) > DELAY_RARE_SIGMAS * sd;
}

/* Narrows `run`, of slices, to the stronger side of its worst gap, until it has none. A gap is a
 * part that silence explains better than the mean does. sums[i] adds up the gains ahead of slice i.
 */
static thock_span without_gaps(const double *sums, thock_span run, double sd)
{
    thock_span gap = {0};
    double all = sums[run.end] - sums[run.first], count = (double)(run.end - run.first);
    double most = all * all / count;
    for (int64_t first = run.first; first < run.end; first++)
        for (int64_t end = first + 2; end <= run.end; end++) {
            double inside = (double)(end - first), outside = count - inside;
            double gain = (sums[end] - sums[first]) / inside,
                   usual = (all - gain * inside) / outside;
            bool is_brief = first > run.first && end < run.end && MIN_GAP_PARTS * inside < count;
            if (outside > 0 && !is_brief && usual * usual * outside > most &&
                is_missing(gain, usual, sd * sqrt(1 / inside + 1 / outside))) {
                most = usual * usual * outside;
                gap = (thock_span){first, end};
            }
        }
    if (gap.end == 0)
        return run;
    bool head = fabs(sums[gap.first] - sums[run.first]) > fabs(sums[run.end] - sums[gap.end]);
    return without_gaps(
        sums, head ? (thock_span){run.first, gap.first} : (thock_span){gap.end, run.end}, sd);
}

/* The first slice may hold a player's whole start, so ever shorter openings are tried too. */
static void check_opening(const delay_pair *pair, slice first, thock_lag lag, double gain_sd,
                          delay_presence *presence)
{
    double at = thock_lag_at(lag, (double)first.span.first);
    thock_signal opening = thock_signal_view(pair->reference, first.span);
    for (; !presence->starts_late && opening.count >= DELAY_MIN_FRAMES;
         opening.count = opening.count * 3 / 4) {
        thock_signal sums = thock_correlate(
            opening, pair->recording, thock_span_around(llround(at), THOCK_INTERPOLATION_REACH));
        double energy = thock_signal_energy(opening), sd = gain_sd * sqrt(first.energy / energy);
        if (energy * SLICES > first.energy &&
            is_missing(thock_interpolate(sums, at) / energy, presence->gain, sd)) {
            presence->starts_late = true;
            presence->heard.first = thock_signal_span(opening).end;
        }
        thock_signal_free(&sums);
    }
}

static delay_presence find_presence(const delay_pair *pair, const slice_set *slices, thock_lag lag)
{
    int64_t count = (int64_t)slices->count;
    double gains[SLICES], sums[SLICES + 1] = {0}, changes = 0, scatter = 0;
    double sum = 0, squares = 0, energy = 0, energy_squares = 0;
    for (int64_t i = 0; i < count; i++) {
        const slice *item = &slices->items[i];
        gains[i] =
            thock_interpolate(item->response, thock_lag_at(lag, item->centre)) / item->energy;
        sums[i + 1] = sums[i] + gains[i];
        changes += i ? pow(gains[i] - gains[i - 1], 2) : 0;
        sum += gains[i] * item->counted_energy;
        squares += pow(gains[i] * item->counted_energy, 2);
        energy += item->counted_energy;
        energy_squares += pow(item->counted_energy, 2);
    }
    if (!(squares > 0))
        return (delay_presence){0};
    /* The changes between neighbours show the noise, and hardly any of a gap. */
    thock_span run = without_gaps(sums, (thock_span){0, count}, sqrt(changes / 2 / (double)count));
    delay_presence presence = {fabs(sum) / sqrt(squares) / (energy / sqrt(energy_squares)),
                               .starts_late = run.first > 0, .ends_early = run.end < count};
    if (run.end - run.first > 2) /* the slice at an edge was heard only in part */
        run = (thock_span){run.first + presence.starts_late, run.end - presence.ends_early};
    double length = (double)(run.end - run.first);
    presence.heard =
        (thock_span){slices->items[run.first].span.first, slices->items[run.end - 1].span.end};
    presence.gain = (sums[run.end] - sums[run.first]) / length;
    for (int64_t i = run.first; i < run.end; i++)
        scatter += pow(gains[i] - presence.gain, 2);
    check_opening(pair, slices->items[0], lag, sqrt(scatter / length), &presence);
    return presence;
}

bool delay_time_in_slices(const delay_pair *pair, double lag, delay_line *line,
                          delay_presence *presence)
{
    slice_set slices;
    bool ok = cut_slices(pair, llround(lag), TIMING_REACH_FRAMES, &slices);
    if (ok) {
        *line = align(&slices, (thock_lag){lag, 0, slices.centre});
        *presence = find_presence(pair, &slices, line->lag);
    }
    free_slices(&slices);
    return ok;
}

/* Overwrites `sum` with the slices' responses, each moved back by its share of the drift, and
 * returns its peak. */
static double sum_at_drift(const slice_set *slices, double drift, thock_signal sum)
{
    if (sum.samples)
        thock_signal_fill(sum, (thock_signal){0});
    for (size_t i = 0; i < slices->count; i++) {
        int64_t shift = llround(drift * (slices->items[i].centre - slices->centre));
        thock_signal_add(sum, thock_signal_shifted(slices->items[i].response, -shift), 1);
    }
    return thock_signal_peak(sum);
}

bool delay_find_drift(const delay_pair *pair, thock_lag guess, thock_lag *drift, bool *is_evident)
{
    thock_signal covered = delay_covered_reference(pair, llround(guess.frames));
    int64_t lag = llround(thock_lag_at(guess, (double)covered.first + (double)covered.count / 2));
    int64_t steps = llround(DELAY_MAX_DRIFT * (double)covered.count); /* of a frame, end to end */
    int64_t reach = whole_frames(DELAY_PULSE_MS, pair->sample_rate) + steps / 2;
    slice_set slices;
    thock_signal sum = thock_signal_new(thock_span_around(lag, reach));
    bool ok = cut_slices(pair, lag, reach + steps / 2, &slices) && sum.samples;
    double least = DRIFT_GAIN * sum_at_drift(&slices, 0, sum), highest = least;
    thock_lag best = {(double)thock_signal_peak_frame(sum), 0, slices.centre};
    for (int64_t step = -steps; ok && steps && step <= steps; step++) {
        double trial = (double)step / (double)covered.count;
        double peak = sum_at_drift(&slices, trial, sum);
        if (peak > highest) {
            highest = peak;
            best = (thock_lag){(double)thock_signal_peak_frame(sum), trial, slices.centre};
        }
    }
    delay_line line = align(&slices, best);
    *is_evident = highest > DRIFT_GAIN * least;
    bool is_real = best.drift != 0 || fabs(line.lag.drift) > DELAY_COVERAGE_SIGMAS * line.drift_sd;
    *drift = (thock_lag){0, is_real ? line.lag.drift : 0, line.lag.pivot};
    free_slices(&slices);
    thock_signal_free(&sum);
    return ok;
}

thock_signal delay_stretched(thock_signal reference, thock_lag drift)
{
    drift.frames = 0;
    return thock_delayed(reference, drift, thock_signal_span(reference));
}
