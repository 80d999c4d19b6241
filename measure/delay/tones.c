/* Times a reference that is one tone, such as another tool's bursts. Its cycles are all alike, and
 * a loudspeaker or a call shifts their phase, so only its starts and stops tell the delay. One or
 * two copies are fitted by least squares. What they leave unexplained could be a misplaced edge,
 * and so gives the width. */
#include "measure/delay/estimate.h"

#include "measure/delay/slices.h"
#include "measure/delay/weighting.h"
#include "measure/dsp/correlate.h"

#include <stdlib.h>

static const double MIN_FIT = 0.6;            /* real calls give 0.7 and more */
static const double MIN_SHARE_IN_BAND = 0.25; /* of the recording's energy */
static const double LEAST_MISFIT = 0.003;     /* so that a perfect copy still has a width */
static const double MAX_DOUBT_SHARE = 0.2;    /* of the reference's length */
static const double START_SHARE = 0.03;       /* of the tone's peak: the least that is looked for */

/* One copy of the tone in the recording, with a level and a phase of its own. */
typedef struct {
    int64_t lag;
    double in_phase, quadrature, gain;
    thock_span plausible; /* the lags that fit about as well */
} tone_copy;

typedef struct {
    delay_pair band;         /* limited to the tone's band */
    delay_pair rest;         /* the same, with the copies taken out of the recording */
    thock_signal quadrature; /* of the reference */
    thock_span lags;
} tone_fit;

static void add_copy(tone_fit *fit, tone_copy copy, double sign)
{
    thock_signal_add(fit->rest.recording, thock_signal_shifted(fit->band.reference, copy.lag),
                     sign * copy.in_phase);
    thock_signal_add(fit->rest.recording, thock_signal_shifted(fit->quadrature, copy.lag),
                     sign * copy.quadrature);
}

/* Puts *copy back into the recording, and takes out the one that now fits best. The lags that
 * reach `share` of its level are plausible. */
static bool refit(tone_fit *fit, tone_copy *copy, double share)
{
    add_copy(fit, *copy, 1);
    delay_response response = delay_response_of(&fit->rest, fit->lags);
    int64_t lag = delay_strongest_in(&response, fit->lags);
    thock_signal heard = thock_signal_shifted(fit->rest.recording, -lag);
    double energy = thock_signal_energy(fit->band.reference);
    double least = share * delay_level_at(&response, lag);
    *copy = (tone_copy){lag, thock_signal_dot(fit->band.reference, heard) / energy,
                        thock_signal_dot(fit->quadrature, heard) / energy,
                        .plausible = thock_signal_span(response.envelope)};
    copy->gain = hypot(copy->in_phase, copy->quadrature);
    copy->plausible.first = thock_signal_first_reaching(response.envelope, copy->plausible, least);
    while (delay_level_at(&response, copy->plausible.end - 1) < least)
        copy->plausible.end--;
    add_copy(fit, *copy, -1);
    bool ok = response.envelope.samples != NULL;
    delay_response_free(&response);
    return ok;
}

/* A second copy is a path of its own if it explains half of what the first one left. Each shifts
 * the other's peak, so they are fitted in turn. The stronger comes first. */
static bool fit_copies(tone_fit *fit, tone_copy copies[2])
{
    bool ok = refit(fit, &copies[0], 1);
    double left = thock_signal_energy(fit->rest.recording);
    const tone_copy alone = copies[0];
    for (size_t turn = 1; ok && turn < 6; turn++)
        ok = refit(fit, &copies[turn % 2], 1);
    size_t stronger = copies[1].gain > copies[0].gain;
    const tone_copy main = copies[stronger], other = copies[!stronger];
    bool are_two =
        2 * thock_signal_energy(fit->rest.recording) < left &&
        other.gain >= DELAY_LOUD_SHARE * main.gain &&
        llabs(other.lag - main.lag) >= whole_frames(DELAY_PATH_MS, fit->band.sample_rate);
    copies[0] = are_two ? main : alone;
    copies[1] = are_two ? other : (tone_copy){.lag = alone.lag};
    thock_signal_fill(fit->rest.recording, fit->band.recording);
    add_copy(fit, copies[0], -1);
    add_copy(fit, copies[1], -1);
    return ok;
}

static double peak_before(thock_signal signal, int64_t frame, int64_t frames)
{
    return thock_signal_peak_in(signal, (thock_span){frame - frames, frame});
}

/* A room's echoes can add up to a better copy than the direct sound is, but cannot start before
 * it. So this is how long the tone was already heard when that copy starts. */
static double frames_heard_ahead(thock_signal reference, thock_signal recording, tone_copy copy,
                                 int64_t step)
{
    thock_span played = thock_signal_span(reference);
    double peak = thock_signal_peak(reference), full = peak * copy.gain, ahead = 0;
    int64_t from =
        thock_signal_first_reaching(reference, played, START_SHARE * peak) + copy.lag - step;
    /* Go back to where the band was last near its quietest, which may be the recording's start. */
    double quietest = peak_before(recording, recording.first + step / 4, step);
    for (int64_t end = from; end - step / 2 > recording.first; end -= step)
        quietest = fmin(quietest, peak_before(recording, end, step));
    while (peak_before(recording, from, step) > fmax(START_SHARE * full, 2 * quietest))
        from -= step;
    /* A faint lead-in may not show in the recording, so compare the two at each level. */
    for (int doubling = 0; ldexp(START_SHARE, doubling) < 0.5; doubling++) {
        double share = ldexp(START_SHARE, doubling);
        double level = fmax(share * full, 2 * peak_before(recording, from, step));
        int64_t due = thock_signal_first_reaching(reference, played, share * peak) + copy.lag;
        int64_t heard = thock_signal_first_reaching(recording, (thock_span){from, due}, level);
        /* It had been rising for a while before it showed. */
        ahead = fmax(ahead, (double)(due - heard) / (1 - fmin(level / full, 0.5)));
    }
    return ahead;
}

static bool time_copies(const delay_pair *raw, tone_fit *fit, tone_copy copies[2],
                        delay_estimate *estimate)
{
    int64_t lag = copies[0].lag, other = copies[1].lag;
    thock_span played = thock_signal_span(raw->reference);
    thock_span span = {played.first + (lag < other ? lag : other),
                       played.end + (lag < other ? other : lag)};
    double heard = thock_signal_energy(thock_signal_view(fit->band.recording, span));
    double left = thock_signal_energy(thock_signal_view(fit->rest.recording, span));
    double all = thock_signal_energy(thock_signal_view(raw->recording, span));
    double goodness = sqrt(fmax(0, 1 - left / heard));
    if (!(goodness >= MIN_FIT && heard >= MIN_SHARE_IN_BAND * all))
        return true;
    if (!refit(fit, &copies[0], goodness - LEAST_MISFIT))
        return false;
    lag = copies[0].lag;
    double most = MAX_DOUBT_SHARE * (double)raw->reference.count;
    double ahead = frames_heard_ahead(
        thock_signal_view(fit->band.reference, played), fit->band.recording, copies[0],
        llround(fmax(frames_from_ms(2 * DELAY_PATH_MS, raw->sample_rate), most)));
    /* An edge that a room has smeared comes late, and leaves about half the misfit. */
    estimate->width_frames = fmax(2 * (double)(lag - copies[0].plausible.first),
                                  (double)(copies[0].plausible.end - lag));
    estimate->onset_frames = fmax(0, ahead - estimate->width_frames);
    estimate->covered = estimate->heard = thock_signal_span(delay_covered_reference(raw, lag));
    estimate->line.lag.frames = (double)lag;
    estimate->peak_to_noise = goodness / sqrt(fmax(1 - goodness * goodness, LEAST_MISFIT));
    estimate->gain = copies[0].gain;
    estimate->runner_up = (delay_runner_up){(double)(other - lag), copies[1].gain / copies[0].gain};
    estimate->paths.count = copies[1].gain > 0 ? 2 : 1;
    estimate->paths.items[1] =
        (delay_arrival){(double)(other - lag), db_from_gain(estimate->runner_up.share), 0};
    estimate->agreed = true;
    estimate->outcome = delay_systematic_frames(estimate) > most ? DELAY_AMBIGUOUS : DELAY_FOUND;
    delay_response response = delay_response_of(&fit->band, fit->lags);
    delay_plot_paths(&response, (double)lag, &estimate->paths);
    delay_response_free(&response);
    return true;
}

static bool estimate_at_drift(const delay_pair *pair, const delay_pair *band, thock_lag guess,
                              thock_span lags, delay_estimate *estimate)
{
    estimate->timing = DELAY_BY_EDGES;
    estimate->line.lag = guess;
    tone_fit fit = {.band = *band, .lags = lags};
    fit.band.reference = delay_stretched(band->reference, guess);
    fit.rest = fit.band;
    fit.rest.recording = thock_signal_copy(fit.band.recording, thock_signal_span(pair->recording));
    fit.quadrature = thock_quadrature(fit.band.reference);
    tone_copy copies[2] = {{0}};
    bool ok = fit.quadrature.samples && fit_copies(&fit, copies) &&
              time_copies(pair, &fit, copies, estimate);
    thock_signal_free(&fit.rest.recording);
    thock_signal_free(&fit.quadrature);
    thock_signal_free(&fit.band.reference);
    return ok;
}

/* A second path or a room can pass for a drift, so that stands only if it gives a close fit. */
bool delay_estimate_tones(const delay_pair *pair, thock_lag guess, thock_span lags,
                          delay_estimate *estimate)
{
    delay_estimate drifting = *estimate;
    delay_pair band = delay_band_limited(pair);
    bool ok = estimate_at_drift(pair, &band, (thock_lag){0}, lags, estimate) &&
              (guess.drift == 0 || estimate_at_drift(pair, &band, guess, lags, &drifting));
    delay_pair_free(&band);
    double widest = fmin(frames_from_ms(DELAY_PATH_MS, pair->sample_rate),
                         estimate->agreed ? delay_systematic_frames(estimate) : INFINITY);
    if (drifting.agreed && delay_systematic_frames(&drifting) < widest)
        *estimate = drifting;
    return ok;
}
