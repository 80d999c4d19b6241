/* The steps:
 *   1. Whiten both signals, so that any reference correlates in a sharp pulse.      weighting.c
 *   2. Find the drift between the two clocks, and stretch the reference to match.   drift.c
 *   3. Correlate. The strongest peak must stand clear of the noise.                 response.c
 *   4. Walk back from it to the direct sound, and look for other paths.             arrivals.c
 *   5. See from the pulse's shape how finely it can be timed.                       pulse.c
 *   6. Time it in each slice of the reference. All must agree that it is there,     slices.c
 *      and their scatter gives the uncertainty. */
#include "measure/delay/estimate.h"

#include "measure/delay/arrivals.h"
#include "measure/delay/clipping.h"
#include "measure/delay/plot.h"
#include "measure/delay/pulse.h"
#include "measure/delay/weighting.h"

static const double MIN_CLARITY = 8;
static const double ARITHMETIC_BLUR_FRAMES = 0.002;
static const double CLIPPING_BLUR_FRAMES = 0.3;
/* A peak this high is an equal fit, if the reference repeats this well at that distance. */
static const double RIVAL_SHARE = 0.9, REPEAT_LIKENESS = 0.3;
enum { TIMING_REACH_FRAMES = 8 };

/* What the steps hand on to each other. */
typedef struct {
    delay_pair pair; /* whitened, and free of drift */
    thock_span lags;
    delay_drift_search drift; /* that was removed */
    delay_response response;
    delay_path path;
    delay_response rest; /* the response without that path */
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
    if (!delay_search_drift(&work->pair, guess, &work->drift))
        return false;
    delay_remove_drift(&work->pair, work->drift.lag);
    return correlate(work);
}

static bool stands_clear(const workings *work)
{
    return work->path.level >
           MIN_CLARITY * delay_noise_before(&work->response, work->path.strongest);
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
    delay_pair_free(&rest);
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
        timed->line = delay_fit_line(&slices, (thock_lag){timed->pulse.crest, 0, slices.centre});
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

static void set_delay(const workings *work, const timed_peak *direct, const timed_peak *strongest,
                      delay_estimate *estimate)
{
    bool by_crest = direct->pulse.symmetric;
    delay_line line = by_crest ? direct->line : strongest->line;
    if (!by_crest)
        line.lag.frames += direct->pulse.lag - strongest->pulse.crest;
    line.lag.frames += work->drift.lag.drift * (line.lag.pivot - work->drift.lag.pivot);
    line.lag.drift += work->drift.lag.drift * (1 + line.lag.drift);

    /* In a room even a symmetric pulse may be several, too close to tell apart. */
    bool room = delay_reverberates(&work->response, work->path);
    double blur_frames = room ? direct->pulse.rise_frames : direct->pulse.blur_frames;

    /* A path that smears frequencies turns a change of colour into a seeming drift. */
    thock_signal covered = thock_signal_view(work->pair.reference, estimate->covered);
    if (changes_colour(covered)) {
        double seeming = 2 * blur_frames / (double)covered.count;
        if (!by_crest && work->drift.finding != DELAY_DRIFT_EVIDENT)
            seeming += fabs(line.lag.drift);
        line.drift_sd = hypot(line.drift_sd, seeming / DELAY_COVERAGE_SIGMAS);
    }

    double unseen_frames =
        (double)(work->path.direct - delay_earliest_direct(&work->response, work->path));
    estimate->line = line;
    estimate->timing = by_crest ? DELAY_BY_CREST : DELAY_BY_ENVELOPE;
    estimate->inverted = direct->pulse.inverted;
    estimate->blur_frames = ARITHMETIC_BLUR_FRAMES + blur_frames + unseen_frames;
}

static void list_arrivals(const workings *work, double direct_lag, delay_estimate *estimate)
{
    delay_path others[DELAY_MAX_ARRIVALS - 1];
    size_t count = delay_find_other_paths(&work->pair, &work->response, &work->rest, work->lags,
                                          work->path, others, DELAY_MAX_ARRIVALS - 1);
    /* The recording may have room for more of one path than of another. */
    double main_gain = work->path.level / delay_covered_energy(&work->pair, work->path.direct);
    for (size_t i = 0; i < count; i++) {
        double gain = others[i].level / delay_covered_energy(&work->pair, others[i].direct);
        estimate->arrivals[i + 1] =
            (delay_arrival){delay_envelope_peak(&work->rest, others[i].direct) - direct_lag,
                            db_from_gain(gain / main_gain)};
    }
    estimate->arrival_count = count + 1;
    delay_plot_response(work->response.wave, direct_lag, work->pair.sample_rate, estimate);
}

static bool is_partial(const delay_presence *presence)
{
    return presence->starts_late || presence->ends_early;
}

static delay_outcome judge(const timed_peak *direct, const timed_peak *strongest,
                           delay_estimate *estimate)
{
    /* A delay that stepped gives two peaks, each from a part of the reference. */
    const delay_presence *presence =
        is_partial(&direct->presence) && !is_partial(&strongest->presence) ? &direct->presence
                                                                           : &strongest->presence;
    estimate->heard = thock_span_overlap(presence->heard, estimate->covered);
    estimate->gain = strongest->presence.gain;
    estimate->starts_late = presence->starts_late;
    estimate->ends_early = presence->ends_early;
    if (is_partial(presence))
        return DELAY_PARTIAL;
    bool timed = isfinite(delay_uncertainty_frames(estimate, 0));
    return timed && presence->agreement >= DELAY_MIN_AGREEMENT ? DELAY_FOUND : DELAY_ABSENT;
}

static bool estimate_by_pulse(const delay_pair *pair, thock_lag guess, workings *work,
                              delay_estimate *estimate)
{
    work->pair = delay_whitened(pair);
    if (!delay_pair_ok(&work->pair) || !correlate_without_drift(work, guess))
        return false;
    if (!stands_clear(work))
        return true;
    /* The guess was wrong, but now there is a better one. */
    if (work->drift.finding == DELAY_NO_PULSE &&
        !correlate_without_drift(work, (thock_lag){.frames = (double)work->path.strongest}))
        return false;

    if (!sharpen(work))
        return false;
    work->path = delay_trace_path(&work->response, work->path.strongest);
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
    set_delay(work, &direct, &strongest, estimate);
    list_arrivals(work, direct.pulse.lag, estimate);
    estimate->outcome = judge(&direct, &strongest, estimate);
    if (estimate->outcome == DELAY_FOUND && has_rival(work, estimate))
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

bool delay_estimate_pair(const delay_pair *pair, thock_lag guess, thock_span lags,
                         delay_estimate *estimate)
{
    *estimate = (delay_estimate){0};
    workings work = {.lags = lags};
    bool ok = estimate_by_pulse(pair, guess, &work, estimate);
    delay_response_free(&work.rest);
    delay_response_free(&work.response);
    delay_pair_free(&work.pair);

    if (ok && estimate->outcome != DELAY_ABSENT)
        allow_for_clipping(pair, estimate);
    return ok;
}
