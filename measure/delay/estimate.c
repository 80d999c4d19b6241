/* The method:
 *   1. Whiten both signals, so that any reference correlates in a sharp pulse.      weighting.c
 *   2. Find the drift between the two clocks, and stretch the reference to match.   drift.c
 *   3. Correlate. The strongest peak must stand clear of the noise.                 response.c
 *   4. Deconvolve, so that nothing rings ahead of an arrival.                       deconvolve.c
 *   5. Find there the direct sound, and any other candidate for it.                 onset.c
 *   6. See from the pulse's shape how finely it can be timed.                       pulse.c
 *   7. Time it in each slice of the reference. All must agree that it is there,     slices.c
 *      from the opening on, and their scatter gives the noise's part of the ±.
 *   8. List the other paths.                                                        arrivals.c */
#include "measure/delay/estimate.h"

#include "measure/delay/deconvolve.h"
#include "measure/delay/pulse.h"
#include "measure/delay/weighting.h"
#include "measure/dsp/correlate.h"

static const double ARITHMETIC_FRAMES = 0.002; /* the interpolator's own error, and a margin */
static const double CLIPPING_FRAMES = 0.3;     /* it was seen to bias the probe by up to 0.23 */
static const double CODEC_SHIFT_SHARE = 0.2;   /* of a pulse's rise, over the probe's length */
static const double TRUE_DRIFT_GAIN = 1.3;     /* in the onset's peak-to-noise ratio */
enum { TIMING_REACH_FRAMES = 8, SHORTEST_OPENING_FRAMES = 64 };

/* What the steps hand on to each other. */
typedef struct {
    delay_pair pair; /* whitened, and free of drift */
    thock_span lags;
    bool steady;     /* no drift is sought */
    thock_lag drift; /* that was removed */
    delay_drift_finding finding;
    delay_response response;
    int64_t strongest, direct; /* peaks of its envelope */
    delay_deconvolution causal;
    double periodicity; /* the reference's autocorrelation within a path's length */
    delay_onset onset;  /* in the causal response */
    delay_onset lone;   /* of a lone arrival at lag 0, in the same */
} workings;

typedef struct {
    delay_pulse pulse;
    delay_line line;
    delay_presence presence;
} timed_peak;

double delay_uncertainty_frames(const delay_estimate *estimate, double frame)
{
    const delay_line *line = &estimate->line;
    double from_drift = line->drift_sd * (frame - line->lag.pivot);
    return DELAY_COVERAGE_SIGMAS * hypot(line->sd_frames, from_drift) + estimate->systematic_frames;
}

static bool correlate(workings *work, thock_lag guess)
{
    work->drift = work->steady ? (thock_lag){0} : guess;
    work->finding = DELAY_DRIFT_DOUBTFUL;
    if (!work->steady && !delay_search_drift(&work->pair, &work->drift, &work->finding))
        return false;
    delay_remove_drift(&work->pair, work->drift);
    delay_response_free(&work->response);
    work->response = delay_response_of(&work->pair, work->lags);
    work->strongest = delay_strongest_in(&work->response, work->lags);
    delay_bound_noise(&work->response, &work->pair, work->strongest);
    return work->response.envelope.samples != NULL;
}

/* Finds the direct sound in the causal response, and then its peak in the correlation. */
static bool find_direct_sound(const delay_pair *raw, workings *work)
{
    delay_pair steady = *raw;
    steady.reference = thock_signal_copy(raw->reference, thock_signal_span(raw->reference));
    if (work->finding != DELAY_DRIFT_DOUBTFUL)
        delay_remove_drift(&steady, work->drift);
    bool ok = delay_deconvolve(&steady, work->strongest, work->lags, &work->causal);
    thock_signal_free(&steady.reference);
    if (!ok)
        return false;
    work->lone = delay_find_onset(&work->causal.pulse, 0, 0, DELAY_NO_EDGE);
    thock_span periods = {whole_frames(DELAY_PULSE_MS, raw->sample_rate),
                          whole_frames(DELAY_PATH_MS, raw->sample_rate)};
    work->periodicity = delay_autocorrelation(raw->reference, periods);
    work->onset = delay_find_onset(&work->causal.path, work->strongest, work->periodicity,
                                   raw->recording.first - raw->reference.first);
    work->direct = work->onset.clear
                       ? delay_climb(&work->response, work->onset.direct - work->lone.direct)
                       : work->strongest;
    return true;
}

/* The first slice may hold a player's whole start, so ever shorter openings are tried too. */
static void check_opening(const delay_pair *pair, delay_slice slice, thock_lag lag,
                          delay_presence *presence)
{
    double at = thock_lag_at(lag, (double)slice.span.first);
    thock_signal opening = thock_signal_view(pair->reference, slice.span);
    for (; !presence->starts_late && opening.count >= SHORTEST_OPENING_FRAMES;
         opening.count = opening.count * 3 / 4) {
        thock_signal sums = thock_correlate(
            opening, pair->recording, thock_span_around(llround(at), THOCK_INTERPOLATION_REACH));
        double energy = thock_signal_energy(opening),
               sd = presence->gain_sd * sqrt(slice.energy / energy);
        if (energy * DELAY_MAX_SLICES > slice.energy &&
            delay_is_missing(thock_interpolate(sums, at) / energy, presence->gain, sd)) {
            presence->starts_late = true;
            presence->heard.first = thock_signal_span(opening).end;
        }
        thock_signal_free(&sums);
    }
}

static bool time_peak(const workings *work, int64_t peak, double noise, timed_peak *timed)
{
    timed->pulse = delay_examine_pulse(&work->response, peak, noise);
    delay_slices slices;
    bool ok = delay_cut_slices(
        &work->pair, peak, llround(fabs(timed->pulse.crest - (double)peak)) + TIMING_REACH_FRAMES,
        &slices);
    if (ok) {
        timed->line =
            delay_align_slices(&slices, (thock_lag){timed->pulse.crest, 0, slices.centre});
        timed->presence = delay_find_presence(&slices, timed->line.lag);
        check_opening(&work->pair, slices.items[0], timed->line.lag, &timed->presence);
    }
    delay_slices_free(&slices);
    return ok;
}

/* Whether the reference's spectral tilt changes, as music's does and the probe's does not. */
static bool changes_tilt(thock_signal reference)
{
    enum { PARTS = 4 };
    const double max_ratio = 1.15;
    double dullest = INFINITY, brightest = 0;
    size_t frames = reference.count / PARTS;
    for (size_t part = 0; part < PARTS && frames > 1; part++) {
        const float *samples = reference.samples + part * frames;
        double brightness =
            1 - thock_dot(samples, samples + 1, frames - 1) / thock_dot(samples, samples, frames);
        dullest = fmin(dullest, brightness);
        brightest = fmax(brightest, brightness);
    }
    return brightest > max_ratio * dullest;
}

/* Whether it is at one ceiling through much of its length; a knock is not. Below full scale that
 * takes more samples, since the probe has a ceiling of its own, and in a faint recording equal
 * samples are those of a coarse format. */
static bool is_clipped(thock_signal recording)
{
    const double ceiling_share = 0.995, rare = 0.002, common = 0.1;
    enum { PARTS = 8 };
    double peak = thock_signal_peak(recording),
           share = peak >= pow(ceiling_share, 4) ? rare : common;
    size_t part_frames = recording.count / PARTS, clipped_parts = 0;
    for (size_t part = 0; part < PARTS; part++) {
        size_t at_ceiling = 0;
        for (size_t i = 0; i < part_frames; i++)
            at_ceiling += fabsf(recording.samples[part * part_frames + i]) >= ceiling_share * peak;
        clipped_parts += (double)at_ceiling > share * (double)part_frames;
    }
    return peak >= common / 2 && 3 * clipped_parts > PARTS;
}

/* Where the direct sound is, and how far from there it may be for the pulse's shape or for
 * another candidate. */
typedef struct {
    bool by_crest;
    double lag, shape_frames, onset_frames;
} direct_sound;

static direct_sound place_direct_sound(const workings *work, const delay_pulse *pulse)
{
    const delay_onset *onset = &work->onset;
    const delay_response *causal = &work->causal.path;
    bool room =
        work->direct != work->strongest || delay_reverberates(&work->response, work->direct);
    double shown = (double)(onset->direct - onset->earliest);
    double masked = (double)(onset->direct - onset->hidden);
    double slow = (double)(work->lone.direct - work->lone.earliest);
    if (pulse->symmetric && !room) {
        /* A pitched reference's ringing masks reverberation, so this may be a room after all. */
        if (work->periodicity >= DELAY_REPEATS)
            shown = fmax(shown, masked);
        /* A filter with linear phase rings ahead of its pulse exactly as it does after it. */
        return (direct_sound){true, pulse->crest, pulse->error_frames,
                              shown > pulse->even_frames ? shown : 0};
    }
    /* In a room even a symmetric pulse may be several, too close to tell apart. */
    if (!onset->clear || (pulse->symmetric && shown <= pulse->even_frames))
        return (direct_sound){pulse->symmetric, pulse->lag, pulse->rise_frames, masked + slow};
    double peak = delay_envelope_peak(causal, onset->direct) -
                  delay_envelope_peak(&work->causal.pulse, work->lone.direct);
    double rise = delay_rise_frames(causal, onset->earliest, onset->noise);
    /* The lone pulse's rise or pre-echo was taken off the direct sound, which may lack it. */
    rise = fmax(rise, fabs((double)work->lone.direct));
    return (direct_sound){false, peak - shown / 2, rise, fmax(shown, masked) - shown / 2 + slow};
}

/* The one place where the ± is built: noise, the pulse's shape, the onset's ambiguity, and
 * clipping. An error that changes along the reference also passes for a drift. */
static void bound_errors(const workings *work, const timed_peak *timed, direct_sound sound,
                         delay_estimate *estimate)
{
    delay_line *line = &estimate->line;
    /* The slices may scatter less than the noise says they should, by luck. */
    double luck = fmax(1, timed->pulse.sd_frames / fmax(line->sd_frames, ARITHMETIC_FRAMES / 1000));
    /* A gain that changes copies a pitched sound ahead of itself, as high as twice its
     * autocorrelation. A first arrival as weak as that does not rule the strongest out. */
    const delay_response *causal = &work->causal.path;
    if (work->periodicity >= DELAY_REPEATS &&
        delay_level_at(causal, work->onset.direct) <
            2 * work->periodicity * thock_signal_peak(causal->envelope))
        sound.onset_frames = fmax(sound.onset_frames, (double)work->strongest - sound.lag);
    double clipping = estimate->clipped ? CLIPPING_FRAMES : 0;
    estimate->onset_frames = sound.onset_frames;
    estimate->systematic_frames =
        ARITHMETIC_FRAMES + sound.shape_frames + sound.onset_frames + clipping;

    thock_signal heard = thock_signal_view(work->pair.reference, estimate->covered);
    bool tilts = changes_tilt(heard);
    double shape_share = tilts ? 2 : sound.by_crest ? 0 : CODEC_SHIFT_SHARE;
    double seeming = (shape_share * sound.shape_frames + 2 * clipping) / (double)heard.count;
    if (tilts && !sound.by_crest && work->finding != DELAY_DRIFT_EVIDENT)
        seeming += fabs(line->lag.drift);
    line->sd_frames *= luck;
    line->drift_sd = hypot(luck * line->drift_sd, seeming / DELAY_COVERAGE_SIGMAS);
}

static bool is_partial(const delay_presence *presence)
{
    return presence->starts_late || presence->ends_early;
}

static void conclude(const delay_pair *raw, const workings *work, const timed_peak *direct,
                     const timed_peak *strongest, delay_estimate *estimate)
{
    /* A delay that stepped gives two peaks, each from a part of the reference. */
    const delay_presence *presence =
        is_partial(&direct->presence) && !is_partial(&strongest->presence) ? &direct->presence
                                                                           : &strongest->presence;
    estimate->covered = thock_signal_span(delay_covered_reference(raw, work->direct));
    estimate->heard = thock_span_overlap(presence->heard, estimate->covered);
    estimate->starts_late =
        presence->starts_late && estimate->heard.first > estimate->covered.first;
    estimate->ends_early = presence->ends_early;
    estimate->gain = fabs(strongest->presence.gain);
    estimate->inverted = direct->pulse.inverted;
    estimate->clipped = is_clipped(
        thock_signal_view(raw->recording, thock_span_shifted(estimate->heard, work->direct)));

    direct_sound sound = place_direct_sound(work, &direct->pulse);
    const timed_peak *timed = sound.by_crest ? direct : strongest;
    thock_lag *lag = &estimate->line.lag;
    estimate->timing = sound.by_crest ? DELAY_BY_CREST : DELAY_BY_ENVELOPE;
    estimate->line = timed->line;
    lag->frames +=
        sound.lag - timed->pulse.crest + work->drift.drift * (lag->pivot - work->drift.pivot);
    lag->drift += work->drift.drift * (1 + lag->drift);
    bound_errors(work, timed, sound, estimate);

    estimate->agreed =
        isfinite(delay_uncertainty_frames(estimate, 0)) &&
        fmax(direct->presence.agreement, strongest->presence.agreement) >= DELAY_MIN_AGREEMENT;
    estimate->outcome = estimate->starts_late || estimate->ends_early ? DELAY_PARTIAL
                        : estimate->agreed                            ? DELAY_FOUND
                                                                      : DELAY_ABSENT;
    const delay_response *response = &work->response;
    int64_t other = delay_strongest_outside(
        response, work->lags,
        thock_span_around(work->strongest, whole_frames(DELAY_PATH_MS, raw->sample_rate)));
    estimate->runner_up = (delay_runner_up){(double)(other - work->strongest),
                                            delay_level_at(response, other) /
                                                delay_level_at(response, work->strongest)};
    delay_list_paths(&work->pair, response, &work->causal.wide, work->lags, work->onset,
                     sound.lag + delay_envelope_peak(&work->causal.pulse, work->lone.direct),
                     &estimate->paths);
    delay_plot_paths(response, sound.lag, &estimate->paths);
}

static bool run_steps(const delay_pair *raw, thock_lag guess, workings *work,
                      delay_estimate *estimate)
{
    if (!delay_pair_ok(&work->pair) || !correlate(work, guess))
        return false;
    double level = delay_level_at(&work->response, work->strongest);
    if (!(level > (DELAY_CLEAR_SIGMAS - 1) * delay_noise_before(&work->response, work->strongest)))
        return true;
    /* A scan hears only the low band, so the correlation's own peak may be the better guess. */
    if (work->finding == DELAY_NO_PULSE &&
        !correlate(work, (thock_lag){.frames = (double)work->strongest}))
        return false;
    if (!find_direct_sound(raw, work))
        return false;
    /* Only the correlation has the reference's own sidelobes in its noise. */
    level = delay_level_at(&work->response, work->strongest);
    estimate->peak_to_noise =
        fmax(level / delay_noise_before(&work->response, work->direct), work->onset.peak_to_noise);
    if (!(estimate->peak_to_noise > DELAY_CLEAR_SIGMAS + 1))
        return true;
    timed_peak strongest, direct;
    if (!time_peak(work, work->strongest, level / estimate->peak_to_noise, &strongest))
        return false;
    direct = strongest;
    if (work->direct != work->strongest &&
        !time_peak(work, work->direct, level / estimate->peak_to_noise, &direct))
        return false;
    conclude(raw, work, &direct, &strongest, estimate);
    return true;
}

static void release(workings *work)
{
    delay_deconvolution_free(&work->causal);
    delay_response_free(&work->response);
    delay_pair_free(&work->pair);
}

bool delay_estimate_by_pulse(const delay_pair *pair, thock_lag guess, thock_span lags,
                             delay_estimate *estimate)
{
    delay_estimate without = *estimate;
    workings work = {.pair = delay_whitened(pair), .lags = lags};
    bool ok = run_steps(pair, guess, &work, estimate);
    /* A drift can bring two notes into step at a wrong cycle. A true one also clears the onset. */
    bool suspect = ok && estimate->outcome != DELAY_ABSENT && work.finding == DELAY_DRIFT_EVIDENT &&
                   changes_tilt(thock_signal_view(work.pair.reference, estimate->covered));
    release(&work);
    if (!suspect)
        return ok;
    workings steady = {.pair = delay_whitened(pair), .lags = lags, .steady = true};
    ok = run_steps(pair, guess, &steady, &without);
    if (work.onset.peak_to_noise < TRUE_DRIFT_GAIN * steady.onset.peak_to_noise)
        *estimate = without;
    release(&steady);
    return ok;
}
