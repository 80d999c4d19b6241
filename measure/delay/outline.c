#include "measure/delay/outline.h"

#include "measure/delay/weighting.h"
#include "measure/dsp/correlate.h"

static const double MIN_FIT = 0.6;            /* real calls give 0.7 and more */
static const double MIN_SHARE_IN_BAND = 0.25; /* of the recording's energy */
static const double LEAST_MISFIT = 0.003;
static const double MAX_DOUBT_SHARE = 0.2; /* of the reference's length */
static const double START_SHARE = 0.03;    /* of the tone's peak: the least that is looked for */

/* One copy of the tone in the recording, with a level and a phase of its own. */
typedef struct {
    int64_t lag;
    double in_phase, quadrature;
} tone_copy;

typedef struct {
    delay_pair pair;     /* limited to the tone's band; the copies are taken out of its recording */
    thock_signal turned; /* the reference, a quarter of a cycle on */
    double energy;
    thock_span lags;
} tone_fit;

static double gain_of(tone_copy copy)
{
    return hypot(copy.in_phase, copy.quadrature);
}

static void add_copy(tone_fit *fit, tone_copy copy, double sign)
{
    thock_signal_add(fit->pair.recording, thock_signal_shifted(fit->pair.reference, copy.lag),
                     sign * copy.in_phase);
    thock_signal_add(fit->pair.recording, thock_signal_shifted(fit->turned, copy.lag),
                     sign * copy.quadrature);
}

static tone_copy copy_at(const tone_fit *fit, int64_t lag)
{
    thock_signal heard = thock_signal_shifted(fit->pair.recording, -lag);
    return (tone_copy){lag, thock_signal_dot(fit->pair.reference, heard) / fit->energy,
                       thock_signal_dot(fit->turned, heard) / fit->energy};
}

/* The lags around `peak` over which the envelope stays above `level`. */
static thock_span hill_above(const delay_response *response, int64_t peak, double level)
{
    thock_span hill = {peak, peak + 1};
    while (level > 0 && delay_level_at(response, hill.first - 1) >= level)
        hill.first--;
    while (level > 0 && delay_level_at(response, hill.end) >= level)
        hill.end++;
    return hill;
}

/* Takes the best copy of the tone out of the recording. */
static bool take_copy(tone_fit *fit, tone_copy *copy)
{
    delay_response response = delay_response_of(&fit->pair, fit->lags);
    bool ok = response.envelope.samples != NULL;
    if (ok) {
        *copy = copy_at(fit, delay_strongest_in(&response, fit->lags));
        add_copy(fit, *copy, -1);
    }
    delay_response_free(&response);
    return ok;
}

/* Each of two paths shifts the other's peak, so fit each again with the other taken out. */
static bool take_copies(tone_fit *fit, tone_copy copies[2], size_t *count)
{
    if (!take_copy(fit, &copies[0]) || !take_copy(fit, &copies[1]))
        return false;
    double apart_ms =
        ms_from_frames(fabs((double)(copies[1].lag - copies[0].lag)), fit->pair.sample_rate);
    *count = 2;
    if (gain_of(copies[1]) < DELAY_LOUD_SHARE * gain_of(copies[0]) || apart_ms < DELAY_PATH_MS) {
        add_copy(fit, copies[1], 1);
        *count = 1;
        return true;
    }
    for (size_t turn = 0; turn < 4; turn++) {
        add_copy(fit, copies[turn % 2], 1);
        if (!take_copy(fit, &copies[turn % 2]))
            return false;
    }
    if (gain_of(copies[1]) > gain_of(copies[0])) {
        tone_copy weaker = copies[0];
        copies[0] = copies[1];
        copies[1] = weaker;
    }
    return true;
}

static double peak_before(thock_signal signal, int64_t frame, int64_t frames)
{
    return thock_signal_peak_in(signal, (thock_span){frame - frames, frame});
}

/* Goes back from `frame`, a `step` at a time, to where the tone's band was last under `level` or
 * near its quietest. */
static int64_t end_of_last_quiet(thock_signal in_band, int64_t frame, int64_t step, double level)
{
    /* The recording may begin less than a step before the tone. */
    double quietest = peak_before(in_band, in_band.first + step / 4, step);
    for (int64_t end = frame; end - step / 2 > in_band.first; end -= step)
        quietest = fmin(quietest, peak_before(in_band, end, step));
    while (peak_before(in_band, frame, step) > fmax(level, 2 * quietest))
        frame -= step;
    return frame;
}

/* A room's echoes can add up to a better copy than the direct sound is, but cannot start before
 * it. So this is how long the tone was already heard when that copy starts. */
static int64_t frames_heard_ahead(const delay_pair *in_band, tone_copy copy)
{
    thock_signal reference = in_band->reference;
    int64_t reach = llround(fmax(frames_from_ms(2 * DELAY_PATH_MS, in_band->sample_rate),
                                 MAX_DOUBT_SHARE * (double)reference.count));
    thock_span played = thock_signal_span(reference);
    double peak = thock_signal_peak(reference), full = peak * gain_of(copy);
    int64_t start = thock_signal_first_reaching(reference, played, START_SHARE * peak) + copy.lag;
    int64_t from = end_of_last_quiet(in_band->recording, start - reach, reach, START_SHARE * full);
    double background = peak_before(in_band->recording, from, reach), ahead = 0;
    /* A faint lead-in may not show in the recording, so compare the two at each level. */
    for (int doubling = 0; ldexp(START_SHARE, doubling) < 0.5; doubling++) {
        double share = ldexp(START_SHARE, doubling), level = fmax(share * full, 2 * background);
        int64_t due = thock_signal_first_reaching(reference, played, share * peak) + copy.lag;
        int64_t heard =
            thock_signal_first_reaching(in_band->recording, (thock_span){from, due}, level);
        /* It had been rising for a while before it showed. */
        ahead = fmax(ahead, (double)(due - heard) / (1 - fmin(level / full, 0.5)));
    }
    return llround(ahead);
}

static bool fit_tone(const delay_pair *raw, tone_fit *fit, const delay_response *whole,
                     thock_signal in_band, delay_estimate *estimate)
{
    tone_copy copies[2];
    size_t count;
    if (!take_copies(fit, copies, &count))
        return false;
    int64_t lag = copies[0].lag, other = copies[count - 1].lag;
    thock_span span = thock_signal_span(raw->reference);
    span = (thock_span){span.first + (lag < other ? lag : other),
                        span.end + (lag < other ? other : lag)};
    double heard = thock_signal_energy(thock_signal_view(in_band, span));
    double left = thock_signal_energy(thock_signal_view(fit->pair.recording, span));
    double goodness = sqrt(fmax(0, 1 - left / heard));
    double share_in_band = heard / thock_signal_energy(thock_signal_view(raw->recording, span));
    if (!(goodness >= MIN_FIT && share_in_band >= MIN_SHARE_IN_BAND))
        return true;

    /* Whatever the fit leaves unexplained could be a misplaced edge. */
    add_copy(fit, copies[0], 1);
    delay_response own = delay_response_of(&fit->pair, fit->lags);
    double top = delay_level_at(&own, copies[0].lag);
    double least = top * (goodness - LEAST_MISFIT);
    thock_span plausible = hill_above(&own, copies[0].lag, least);
    /* Beeps in a close row give one hill with several tops. */
    thock_span hill = hill_above(&own, copies[0].lag, fmin(least, (1 - MAX_DOUBT_SHARE) * top));
    plausible.first = thock_signal_first_reaching(own.envelope, hill, least);
    for (int64_t later = plausible.end; later < hill.end; later++)
        plausible.end = delay_level_at(&own, later) >= least ? later + 1 : plausible.end;
    /* Or one that a room has smeared, which makes it late and leaves about half the misfit. */
    plausible.first -= copies[0].lag - plausible.first;
    delay_pair untouched = {
        thock_signal_view(fit->pair.reference, thock_signal_span(raw->reference)), in_band,
        raw->sample_rate};
    int64_t earliest = copies[0].lag - frames_heard_ahead(&untouched, copies[0]);
    plausible.first = earliest < plausible.first ? earliest : plausible.first;
    bool ok = own.envelope.samples != NULL;
    delay_response_free(&own);

    estimate->covered = estimate->heard = thock_signal_span(delay_covered_reference(raw, lag));
    estimate->peak_to_noise = goodness / sqrt(fmax(1 - goodness * goodness, LEAST_MISFIT));
    estimate->line.lag = (thock_lag){(double)lag, 0, (double)estimate->covered.first};
    estimate->systematic_frames =
        fmax((double)(lag - plausible.first), (double)(plausible.end - lag));
    estimate->gain = gain_of(copies[0]);
    estimate->paths.count = count;
    estimate->paths.items[1] = (delay_arrival){
        (double)(other - lag), db_from_gain(gain_of(copies[1]) / estimate->gain), 0};
    delay_plot_paths(whole, (double)lag, &estimate->paths);

    int64_t best = delay_strongest_in(whole, fit->lags);
    double best_level = delay_level_at(whole, best);
    int64_t next = delay_strongest_outside(
        whole, fit->lags, hill_above(whole, best, (1 - MAX_DOUBT_SHARE) * best_level));
    estimate->runner_up =
        (delay_runner_up){(double)(next - best), delay_level_at(whole, next) / best_level};
    estimate->agreed = true;
    estimate->outcome = estimate->systematic_frames > MAX_DOUBT_SHARE * (double)raw->reference.count
                            ? DELAY_AMBIGUOUS
                            : DELAY_FOUND;
    return ok;
}

bool delay_estimate_by_outline(const delay_pair *pair, thock_span lags, delay_estimate *estimate)
{
    estimate->timing = DELAY_BY_OUTLINE;
    tone_fit fit = {.pair = delay_band_limited(pair), .lags = lags};
    fit.turned = thock_quadrature(fit.pair.reference);
    fit.energy = thock_signal_energy(fit.pair.reference);
    thock_signal in_band =
        thock_signal_copy(fit.pair.recording, thock_signal_span(pair->recording));
    delay_response whole = delay_response_of(&fit.pair, lags);
    bool ok = fit.turned.samples && in_band.samples && whole.envelope.samples &&
              fit_tone(pair, &fit, &whole, in_band, estimate);
    delay_response_free(&whole);
    thock_signal_free(&in_band);
    thock_signal_free(&fit.turned);
    delay_pair_free(&fit.pair);
    return ok;
}
