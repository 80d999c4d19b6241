#include "measure/delay/slices.h"

#include "measure/delay/response.h"
#include "measure/dsp/correlate.h"

static const double MISSING_SIGMAS = 5;
enum { CAP_PASSES = 6, MIN_GAP_PARTS = 8, MIN_COUNTED_FRAMES = 1024 };

/* A cut's click can hold nearly all the energy of a whitened sound, and alone it would fit any
 * other click. Sets the most that one frame counts for, and returns what they then add up to. */
static double cap_energy(thock_signal reference, double *cap)
{
    double total = thock_signal_energy(reference);
    for (int pass = 0; pass < CAP_PASSES; pass++) {
        *cap = total / (double)min_size(MIN_COUNTED_FRAMES, reference.count / DELAY_MAX_SLICES + 1);
        total = 0;
        for (size_t i = 0; i < reference.count; i++) {
            double energy = (double)reference.samples[i] * reference.samples[i];
            total += energy < *cap ? energy : *cap;
        }
    }
    return total;
}

static void place_slices(thock_signal reference, delay_slices *slices)
{
    double cap, total = cap_energy(reference, &cap), so_far = 0;
    delay_slice slice = {.span.first = reference.first};
    for (size_t i = 0; i < reference.count && slices->count < DELAY_MAX_SLICES; i++) {
        int64_t frame = reference.first + (int64_t)i;
        double energy = (double)reference.samples[i] * reference.samples[i];
        slice.energy += energy;
        slice.centre += energy * (double)frame;
        double counted = energy < cap ? energy : cap;
        slice.counted_energy += counted;
        so_far += counted;
        bool last = slices->count + 1 == DELAY_MAX_SLICES;
        bool full = !last && so_far >= total * (double)(slices->count + 1) / DELAY_MAX_SLICES;
        if (slice.energy > 0 && (full || i + 1 == reference.count)) {
            slices->energy += slice.energy;
            slices->centre += slice.centre;
            slice.span.end = frame + 1;
            slice.centre /= slice.energy;
            slices->items[slices->count++] = slice;
            slice = (delay_slice){.span.first = frame + 1};
        }
    }
    if (slices->count)
        slices->centre /= slices->energy;
}

bool delay_cut_slices(const delay_pair *pair, int64_t lag, int64_t reach, delay_slices *slices)
{
    *slices = (delay_slices){0};
    thock_signal reference = delay_covered_reference(pair, lag);
    place_slices(reference, slices);

    thock_span lags = thock_span_around(lag, reach + THOCK_INTERPOLATION_REACH);
    thock_correlator *correlator =
        thock_correlator_create(reference.count / DELAY_MAX_SLICES, thock_span_frames(lags));
    bool ok = correlator != NULL;
    for (size_t i = 0; ok && i < slices->count; i++) {
        delay_slice *slice = &slices->items[i];
        slice->response = thock_signal_new(lags);
        ok = slice->response.samples != NULL;
        if (ok)
            thock_correlator_run(correlator, thock_signal_view(reference, slice->span),
                                 pair->recording, slice->response);
    }
    thock_correlator_destroy(correlator);
    return ok;
}

void delay_slices_free(delay_slices *slices)
{
    for (size_t i = 0; i < slices->count; i++)
        thock_signal_free(&slices->items[i].response);
}

/* Slices `first` to `end`, and the mean and the summed squared deviation of their gains. */
typedef struct {
    size_t first, end;
    double mean, scatter;
} slice_run;

static slice_run run_of(const double *gains, size_t first, size_t end)
{
    slice_run run = {first, end, 0, 0};
    for (size_t i = first; i < end; i++)
        run.mean += gains[i] / (double)(end - first);
    for (size_t i = first; i < end; i++)
        run.scatter += (gains[i] - run.mean) * (gains[i] - run.mean);
    return run;
}

/* The run that, with silence around it, explains the gains best. */
static slice_run strongest_run(const double *gains, size_t count, bool positive)
{
    size_t best_first = 0, best_end = count;
    double best = 0;
    for (size_t first = 0; first < count; first++) {
        double sum = 0;
        for (size_t end = first + 1; end <= count; end++) {
            sum += gains[end - 1];
            double explained = sum * sum / (double)(end - first);
            if (explained > best && (sum > 0 || !positive)) {
                best = explained;
                best_first = first;
                best_end = end;
            }
        }
    }
    return run_of(gains, best_first, best_end);
}

bool delay_is_missing(double gain, double usual_gain, double sd)
{
    return gain / usual_gain < DELAY_LOUD_SHARE && fabs(usual_gain - gain) > MISSING_SIGMAS * sd;
}

static bool is_missing(slice_run side, slice_run heard, double sd)
{
    size_t count = side.end - side.first;
    double error = sd * sqrt(1 / (double)count + 1 / (double)(heard.end - heard.first));
    return count > 1 && delay_is_missing(side.mean, heard.mean, error);
}

/* A delay that hops and returns leaves a gap within the run. Gives the longer side of such a gap,
 * or else the whole run. */
static slice_run beside_gap(const double *gains, slice_run heard)
{
    size_t count = heard.end - heard.first;
    double shortfalls[DELAY_MAX_SLICES];
    for (size_t i = 0; i < count; i++)
        shortfalls[i] = 1 - gains[heard.first + i] / heard.mean;
    slice_run odd = strongest_run(shortfalls, count, true);
    slice_run gap = run_of(gains, heard.first + odd.first, heard.first + odd.end);
    slice_run head = run_of(gains, heard.first, gap.first),
              tail = run_of(gains, gap.end, heard.end);
    double sd = sqrt((head.scatter + gap.scatter + tail.scatter) / (double)count);
    if (odd.end - odd.first < count / MIN_GAP_PARTS || head.end == head.first ||
        tail.end == tail.first || !is_missing(gap, head, sd) || !is_missing(gap, tail, sd))
        return heard;
    return head.end - head.first > tail.end - tail.first ? head : tail;
}

delay_presence delay_find_presence(const delay_slices *slices, thock_lag lag)
{
    size_t count = slices->count;
    double gains[DELAY_MAX_SLICES] = {0}, sum = 0, squares = 0, energy_squares = 0, energy = 0;
    for (size_t i = 0; i < count; i++) {
        const delay_slice *slice = &slices->items[i];
        double value = thock_interpolate(slice->response, thock_lag_at(lag, slice->centre));
        gains[i] = value / slice->energy;
        double counted = gains[i] * slice->counted_energy;
        sum += counted;
        squares += counted * counted;
        energy += slice->counted_energy;
        energy_squares += slice->counted_energy * slice->counted_energy;
    }
    if (!(squares > 0))
        return (delay_presence){0};

    slice_run heard = strongest_run(gains, count, false);
    slice_run head = run_of(gains, 0, heard.first), tail = run_of(gains, heard.end, count);
    double sd = sqrt((head.scatter + heard.scatter + tail.scatter) / (double)count);
    bool starts_late = is_missing(head, heard, sd), ends_early = is_missing(tail, heard, sd);
    heard = run_of(gains, starts_late ? heard.first : 0, ends_early ? heard.end : count);
    slice_run side = beside_gap(gains, heard);
    starts_late |= side.first > heard.first;
    ends_early |= side.end < heard.end;
    heard = side;
    /* The slice at an edge was heard only in part. */
    size_t edge = heard.end - heard.first > 2;
    size_t first = starts_late ? heard.first + edge : 0;
    size_t end = ends_early ? heard.end - edge : count;
    return (delay_presence){
        .agreement = fabs(sum) / sqrt(squares) / (energy / sqrt(energy_squares)),
        .starts_late = starts_late,
        .ends_early = ends_early,
        .heard = {slices->items[first].span.first, slices->items[end - 1].span.end},
        .gain = starts_late || ends_early ? run_of(gains, first, end).mean : sum / energy,
        .gain_sd = sd,
    };
}
