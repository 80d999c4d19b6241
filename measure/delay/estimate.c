/* The steps:
 *   1. Whiten both signals, so that any reference correlates in a sharp pulse.      weighting.c
 *   2. Find the drift between the two clocks, and stretch the reference to match.   drift.c
 *   3. Correlate. The strongest peak must stand clear of the noise.                 response.c
 *   4. Deconvolve, so that nothing rings ahead of an arrival.                       deconvolve.c
 *   5. Find there the direct sound, and any other candidate for it.                 onset.c
 *   6. Subtract that path, and look for others.                                     arrivals.c
 *   7. See from the pulse's shape how finely it can be timed.                       pulse.c
 *   8. Time it in each slice of the reference. All must agree that it is there,     slices.c
 *      and their scatter gives the uncertainty. */
#include "measure/delay/estimate.h"

#include "measure/delay/arrivals.h"
#include "measure/delay/clipping.h"
#include "measure/delay/deconvolve.h"
#include "measure/delay/onset.h"
#include "measure/delay/plot.h"
#include "measure/delay/pulse.h"
#include "measure/delay/weighting.h"

/* A peak is no noise at either clarity. Only the correlation has the reference's ringing in its
 * noise, so the causal response is tried from a lower one. */
static const double MIN_CLARITY = 8, MIN_CAUSAL_CLARITY = 10, HOPEFUL_CLARITY = 6;
static const double CODEC_SHIFT_SHARE = 0.2; /* of a pulse's rise */
static const double SHORTEST_PERIOD_MS = 2;
/* A brief sound in a live room agrees less, but then has a start that chance seldom gives. */
static const double SHARP_START_CLARITY = 25, SHARP_START_AGREEMENT = 0.5;
static const double OTHER_PATH_AGREEMENT = 0.5;
static const double DRIFT_CLARITY_GAIN = 1.3;
static const double ARITHMETIC_BLUR_FRAMES = 0.002;
static const double CLIPPING_BLUR_FRAMES = 0.3;
/* A peak this high is an equal fit, if the reference repeats this well at that distance. */
static const double RIVAL_SHARE = 0.9, REPEAT_LIKENESS = 0.3;
enum { TIMING_REACH_FRAMES = 8 };

/* What the steps hand on to each other. */
typedef struct {
    delay_pair pair; /* whitened, and free of drift */
    thock_span lags;
    bool steady;              /* no drift is sought */
    delay_drift_search drift; /* that was removed */
    delay_response response;
    delay_path path;
    delay_deconvolution causal;
    double likeness;      /* of the reference to itself, within a path's length */
    delay_onset onset;    /* in the causal response */
    delay_onset lone;     /* of a lone arrival at lag 0, in the same */
    delay_pair rest_pair; /* the pair without that path */
    delay_response rest;  /* and its response */
} workings;

double delay_uncertainty_frames(const delay_estimate *estimate, double frame)
{
    const delay_line *line = &estimate->line;
    double from_drift = line->drift_sd * (frame - line->lag.pivot);
    return DELAY_COVERAGE_SIGMAS * hypot(line->sd_frames, from_drift) + estimate->blur_frames;
}

static bool correlate(workings *work)
{
    delay_response_free(&work->response);
    work->response = delay_response_of(&work->pair, work->lags);
    work->path.strongest = delay_strongest_in(&work->response, work->lags);
    work->path.level = delay_level_at(&work->response, work->path.strongest);
    if (!work->response.envelope.samples)
        return false;
    delay_bound_noise(&work->response, &work->pair, work->path.strongest);
    return true;
}

static bool correlate_without_drift(workings *work, thock_lag guess)
{
    work->drift = (delay_drift_search){.finding = DELAY_DRIFT_DOUBTFUL};
    if (!work->steady && !delay_search_drift(&work->pair, guess, &work->drift))
        return false;
    delay_remove_drift(&work->pair, work->drift.lag);
    return correlate(work);
}

static double clarity_of(const workings *work)
{
    return work->path.level / delay_noise_before(&work->response, work->path.strongest);
}

static bool sharpen(workings *work)
{
    thock_span ahead = {work->path.strongest -
                            whole_frames(3 * DELAY_PATH_MS, work->pair.sample_rate),
                        work->lags.end + THOCK_INTERPOLATION_REACH};
    delay_favour_clear_bands(&work->pair, thock_signal_view(work->response.wave, ahead),
                             work->path.strongest);
    return correlate(work);
}

/* Finds the direct sound in the causal response, and then its peak in the correlation. */
static bool find_direct_sound(const delay_pair *raw, workings *work)
{
    delay_pair steady = *raw;
    steady.reference = thock_signal_copy(raw->reference, thock_signal_span(raw->reference));
    if (work->drift.finding != DELAY_DRIFT_DOUBTFUL)
        delay_remove_drift(&steady, work->drift.lag);
    bool ok = delay_deconvolve(&steady, work->path.strongest, &work->causal);
    thock_signal_free(&steady.reference);
    if (!ok)
        return false;
    work->lone = delay_find_onset(&work->causal.pulse, 0, 0, DELAY_NO_EDGE);
    thock_span periods = {whole_frames(SHORTEST_PERIOD_MS, raw->sample_rate),
                          whole_frames(DELAY_PATH_MS, raw->sample_rate)};
    work->likeness = delay_self_likeness(raw, periods);
    work->onset = delay_find_onset(&work->causal.path, work->path.strongest, work->likeness,
                                   raw->recording.first - raw->reference.first);
    work->path.direct = work->onset.clear
                            ? delay_climb(&work->response, work->onset.direct - work->lone.direct)
                            : work->path.strongest;
    work->path.first = work->path.direct - (work->onset.direct - work->onset.earliest);
    return true;
}

static bool is_rival(const workings *work, thock_span lags, delay_estimate *estimate)
{
    lags = thock_span_overlap(lags, work->lags);
    if (delay_level_in(&work->response, lags) < RIVAL_SHARE * work->path.level)
        return false;
    int64_t distance = delay_strongest_in(&work->response, lags) - work->path.strongest;
    estimate->rival_after_frames = (double)distance;
    /* A whole second copy is a repeat of the recording's, and no better. */
    return fabs((double)distance) >= (double)thock_span_frames(estimate->covered) ||
           delay_self_likeness(&work->pair, thock_span_around(distance, TIMING_REACH_FRAMES)) >=
               REPEAT_LIKENESS;
}

static bool has_rival(const workings *work, delay_estimate *estimate)
{
    thock_span own = thock_span_around(work->path.strongest,
                                       whole_frames(DELAY_PATH_MS, work->pair.sample_rate));
    return is_rival(work, (thock_span){work->lags.first, own.first}, estimate) ||
           is_rival(work, (thock_span){own.end, work->lags.end}, estimate);
}

static bool subtract_main_path(workings *work)
{
    delay_pair rest = work->pair;
    rest.reference = thock_signal_copy(rest.reference, thock_signal_span(rest.reference));
    rest.recording = thock_signal_copy(rest.recording, thock_signal_span(rest.recording));
    if (delay_pair_ok(&rest))
        delay_subtract_path(&rest, &work->response, delay_path_lags(work->path, rest.sample_rate));
    work->rest = delay_response_of(&rest, work->lags);
    bool ok = work->rest.envelope.samples != NULL;
    if (ok)
        delay_bound_noise(&work->rest, &rest, work->path.strongest);
    work->rest_pair = rest;
    return ok;
}

typedef struct {
    delay_pulse pulse;
    delay_line line;
    delay_presence presence;
} timed_peak;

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
        /* The slices may scatter less than the noise says they should, by luck. */
        double luck = timed->pulse.sd_frames / timed->line.sd_frames;
        if (luck > 1 && isfinite(luck)) {
            timed->line.sd_frames *= luck;
            timed->line.drift_sd *= luck;
        }
        timed->presence = delay_find_presence(&slices, timed->line.lag);
    }
    delay_slices_free(&slices);
    return ok;
}

/* Whether the reference's treble comes and goes, as music's does and the probe's does not. */
static bool changes_colour(thock_signal reference)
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

/* Where the direct sound is, and how far from there it may be for the pulse's shape or for
 * another candidate. */
typedef struct {
    bool by_crest;
    double lag, shape_frames, open_frames;
} direct_sound;

static direct_sound place_direct_sound(const workings *work, const delay_pulse *pulse)
{
    const delay_onset *onset = &work->onset;
    const delay_response *causal = &work->causal.path;
    bool room = work->path.direct != work->path.strongest ||
                delay_reverberates(&work->response, work->path.direct);
    double open = (double)(onset->direct - onset->earliest);
    double hidden = (double)(onset->direct - onset->hidden);
    double slow = (double)(work->lone.direct - work->lone.earliest);
    if (pulse->symmetric && !room) {
        /* A pitched reference's ringing masks reverberation, so this may be a room after all. */
        if (work->likeness >= REPEAT_LIKENESS)
            open = fmax(open, hidden);
        /* A filter with linear phase rings ahead of its pulse exactly as it does after it. */
        return (direct_sound){true, pulse->crest, pulse->blur_frames,
                              open > pulse->even_frames ? open : 0};
    }
    /* In a room even a symmetric pulse may be several, too close to tell apart. */
    if (!onset->clear || (pulse->symmetric && open <= pulse->even_frames))
        return (direct_sound){pulse->symmetric, pulse->lag, pulse->rise_frames, hidden + slow};
    double peak = delay_envelope_peak(causal, onset->direct) -
                  delay_envelope_peak(&work->causal.pulse, work->lone.direct);
    double rise = delay_rise_frames(causal, onset->earliest, onset->noise);
    /* The lone pulse's rise or pre-echo was taken off the direct sound, which may lack it. */
    rise = fmax(rise, fabs((double)work->lone.direct));
    return (direct_sound){false, peak - open / 2, rise, fmax(open, hidden) - open / 2 + slow};
}

static void set_delay(const workings *work, const timed_peak *direct, const timed_peak *strongest,
                      direct_sound sound, delay_estimate *estimate)
{
    bool by_crest = sound.by_crest;
    delay_line line = by_crest ? direct->line : strongest->line;
    if (!by_crest)
        line.lag.frames += sound.lag - strongest->pulse.crest;
    line.lag.frames += work->drift.lag.drift * (line.lag.pivot - work->drift.lag.pivot);
    line.lag.drift += work->drift.lag.drift * (1 + line.lag.drift);

    /* A path that smears frequencies turns a change of colour into a seeming drift. A codec
     * changes even the probe's colour a little. */
    thock_signal covered = thock_signal_view(work->pair.reference, estimate->covered);
    double seeming = by_crest ? 0 : CODEC_SHIFT_SHARE * sound.shape_frames / (double)covered.count;
    if (changes_colour(covered)) {
        seeming = 2 * sound.shape_frames / (double)covered.count;
        if (!by_crest && work->drift.finding != DELAY_DRIFT_EVIDENT)
            seeming += fabs(line.lag.drift);
    }
    line.drift_sd = hypot(line.drift_sd, seeming / DELAY_COVERAGE_SIGMAS);

    estimate->line = line;
    estimate->timing = by_crest ? DELAY_BY_CREST : DELAY_BY_ENVELOPE;
    estimate->inverted = direct->pulse.inverted;
    estimate->blur_frames = ARITHMETIC_BLUR_FRAMES + sound.shape_frames + sound.open_frames;
    estimate->open_frames = sound.open_frames;
}

/* Sets *real unless the peak rests on a few slices, as when one click of the reference meets
 * another. */
static bool check_other_path(const workings *work, int64_t peak, bool *real)
{
    thock_signal top =
        thock_signal_view(work->rest.wave, thock_span_around(peak, TIMING_REACH_FRAMES));
    int64_t crest = thock_signal_peak_frame(top);
    delay_slices slices;
    bool ok = delay_cut_slices(&work->rest_pair, crest, 0, &slices);
    *real = ok && delay_find_presence(&slices, (thock_lag){.frames = (double)crest}).agreement >=
                      OTHER_PATH_AGREEMENT;
    delay_slices_free(&slices);
    return ok;
}

static bool list_arrivals(const workings *work, double direct_lag, delay_estimate *estimate)
{
    delay_path others[DELAY_MAX_ARRIVALS - 1];
    size_t count =
        delay_find_other_paths(&work->pair, &work->response, &work->rest, &work->causal.path,
                               work->lags, work->path, others, DELAY_MAX_ARRIVALS - 1);
    /* The recording may have room for more of one path than of another. */
    double main_gain = work->path.level / delay_covered_energy(&work->pair, work->path.direct);
    estimate->arrival_count = 1;
    for (size_t i = 0; i < count; i++) {
        bool real;
        if (!check_other_path(work, others[i].strongest, &real))
            return false;
        double gain = others[i].level / delay_covered_energy(&work->pair, others[i].direct);
        if (real)
            estimate->arrivals[estimate->arrival_count++] = (delay_arrival){
                .after_frames = delay_envelope_peak(&work->rest, others[i].direct) - direct_lag,
                .level_db = db_from_gain(gain / main_gain)};
    }
    delay_plot_response(work->response.wave, direct_lag, work->pair.sample_rate, estimate);
    return true;
}

static bool is_partial(const delay_presence *presence)
{
    return presence->starts_late || presence->ends_early;
}

static delay_outcome judge(const timed_peak *direct, const timed_peak *strongest,
                           double start_clarity, delay_estimate *estimate)
{
    /* A delay that stepped gives two peaks, each from a part of the reference. */
    const delay_presence *presence =
        is_partial(&direct->presence) && !is_partial(&strongest->presence) ? &direct->presence
                                                                           : &strongest->presence;
    estimate->heard = thock_span_overlap(presence->heard, estimate->covered);
    estimate->gain = strongest->presence.gain;
    estimate->starts_late = presence->starts_late;
    estimate->ends_early = presence->ends_early;
    bool timed = isfinite(delay_uncertainty_frames(estimate, 0));
    double needed =
        start_clarity > SHARP_START_CLARITY ? SHARP_START_AGREEMENT : DELAY_MIN_AGREEMENT;
    estimate->agreed =
        timed && fmax(direct->presence.agreement, strongest->presence.agreement) >= needed;
    if (is_partial(presence))
        return DELAY_PARTIAL;
    return estimate->agreed ? DELAY_FOUND : DELAY_ABSENT;
}

static bool estimate_by_pulse(const delay_pair *pair, thock_lag guess, workings *work,
                              delay_estimate *estimate)
{
    work->pair = delay_whitened(pair);
    if (!delay_pair_ok(&work->pair) || !correlate_without_drift(work, guess))
        return false;
    double clarity = clarity_of(work);
    if (!(clarity > HOPEFUL_CLARITY))
        return true;
    /* The guess was wrong, but now there is a better one. */
    if (work->drift.finding == DELAY_NO_PULSE &&
        !correlate_without_drift(work, (thock_lag){.frames = (double)work->path.strongest}))
        return false;

    if (!sharpen(work) || !find_direct_sound(pair, work))
        return false;
    if (clarity <= MIN_CLARITY && !(work->onset.clarity > MIN_CAUSAL_CLARITY))
        return true;
    estimate->covered = thock_signal_span(delay_covered_reference(pair, work->path.direct));
    if (!subtract_main_path(work))
        return false;
    double noise = fmin(delay_noise_before(&work->rest, work->path.direct),
                        delay_noise_before(&work->response, work->path.direct));
    estimate->clarity = work->path.level / noise;

    timed_peak strongest;
    if (!time_peak(work, work->path.strongest, noise, &strongest))
        return false;
    timed_peak direct = strongest;
    if (work->path.direct != work->path.strongest &&
        !time_peak(work, work->path.direct, noise, &direct))
        return false;
    direct_sound sound = place_direct_sound(work, &direct.pulse);
    set_delay(work, &direct, &strongest, sound, estimate);
    if (!list_arrivals(work, sound.lag, estimate))
        return false;
    estimate->outcome = judge(&direct, &strongest, work->onset.clarity, estimate);
    if (estimate->agreed && has_rival(work, estimate))
        estimate->outcome = DELAY_AMBIGUOUS;
    return true;
}

static void allow_for_clipping(const delay_pair *pair, delay_estimate *estimate)
{
    thock_span arrived = thock_span_shifted(estimate->heard, llround(estimate->line.lag.frames));
    estimate->clipped = delay_is_clipped(thock_signal_view(pair->recording, arrived));
    if (!estimate->clipped)
        return;
    estimate->blur_frames += CLIPPING_BLUR_FRAMES;
    /* As a delay drifts from frame to frame the pull changes sides, and tilts the line. */
    double tilt = 2 * CLIPPING_BLUR_FRAMES / (double)thock_span_frames(estimate->heard);
    estimate->line.drift_sd += tilt / DELAY_COVERAGE_SIGMAS;
}

static void release(workings *work)
{
    delay_deconvolution_free(&work->causal);
    delay_response_free(&work->rest);
    delay_response_free(&work->response);
    delay_pair_free(&work->rest_pair);
    delay_pair_free(&work->pair);
}

bool delay_estimate_pair(const delay_pair *pair, thock_lag guess, thock_span lags,
                         delay_estimate *estimate)
{
    *estimate = (delay_estimate){0};
    workings work = {.lags = lags};
    bool ok = estimate_by_pulse(pair, guess, &work, estimate);
    /* A drift can bring two notes into step at a wrong cycle. A true one also clears the start. */
    bool suspect = ok && estimate->outcome != DELAY_ABSENT &&
                   work.drift.finding == DELAY_DRIFT_EVIDENT &&
                   changes_colour(thock_signal_view(work.pair.reference, estimate->covered));
    release(&work);
    if (suspect) {
        workings steady = {.lags = lags, .steady = true};
        delay_estimate without = {0};
        ok = estimate_by_pulse(pair, guess, &steady, &without);
        if (work.onset.clarity < DRIFT_CLARITY_GAIN * steady.onset.clarity)
            *estimate = without;
        release(&steady);
    }
    if (ok && estimate->outcome != DELAY_ABSENT)
        allow_for_clipping(pair, estimate);
    return ok;
}
