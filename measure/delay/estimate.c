/* The method:
 *   1. Whiten both signals, so that any reference correlates in a sharp peak.       weighting.c
 *   2. Find the drift between the two clocks, and stretch the reference to match.   slices.c
 *   3. Correlate. The strongest peak must stand clear of the noise.                 response.c
 *   4. Deconvolve, and find the direct sound and any other candidate for it.        onset.c
 *   5. Time it in each slice of the reference. All must agree that it is there,     slices.c
 *      from the opening on, and their scatter gives the noise's part of the ±.
 *   6. See from its shape how finely it can be timed. A path that delays all frequencies alike
 *      gives a symmetric peak, whose centre is found to a small part of a frame. A loudspeaker has
 *      no one delay: it is timed by the envelope, to within the time that this takes to rise.
 *   7. List the other paths. */
#include "measure/delay/estimate.h"

#include "measure/delay/onset.h"
#include "measure/delay/weighting.h"
#include "measure/dsp/correlate.h"
#include "measure/dsp/rank.h"
#include "measure/figure/course.h"

#include <stdlib.h>

static const double ARITHMETIC_FRAMES = 0.002; /* the interpolator's own error, and a margin */
static const double CLIPPING_FRAMES = 0.3;     /* it was seen to bias the probe by up to 0.23 */
static const double CODEC_SHIFT_SHARE = 0.2;   /* of a peak's rise, over the probe's length */
static const double MAX_PHASE_ERROR = 0.25;    /* of a symmetric peak: radians, RMS over the band */
static const double EVEN_PHASE_ERROR = 0.05;   /* an arrival 20 dB down gives 0.07 */
static const double SIGMAS = 3;                /* the allowance for noise in a peak's shape */
static const double OTHER_PATH_SHARE = 0.026;  /* -30 dB, and a margin */
enum { PARTS = 4 };                            /* in which a signal is compared with itself */
enum { MIN_REACH_FRAMES = 16, REACH_IN_HALF_WIDTHS = 6 }; /* of the part of a peak that is judged */

/* What the steps hand on to each other. */
typedef struct {
    delay_pair pair; /* whitened, and free of drift */
    thock_span lags;
    thock_lag drift; /* that was removed */
    bool drift_is_evident;
    delay_response response;
    int64_t strongest, direct; /* peaks of its envelope */
    delay_deconvolution causal;
    double periodicity; /* the reference's autocorrelation within a path's length */
    bool tilts;         /* the reference's spectral tilt changes */
    bool is_noise;      /* the reference has a steady tilt and no pitch, as the probe has */
    delay_onset onset;  /* in the causal response */
    delay_onset lone;   /* of a lone arrival at lag 0, in the same */
} workings;

typedef struct {
    thock_point top; /* of the wave */
    bool symmetric;
    double phase_frames; /* how far its phase strays from that of a plain delay */
    double even_frames;  /* how far out it is so nearly even that no arrival hides there */
    double rise_frames, sd_frames;
    delay_line line;
    delay_presence presence;
} timed_peak;

double delay_systematic_frames(const delay_estimate *estimate)
{
    return ARITHMETIC_FRAMES + estimate->width_frames + estimate->onset_frames +
           (estimate->clipped ? CLIPPING_FRAMES : 0);
}

double delay_uncertainty_frames(const delay_estimate *estimate, double frame)
{
    const delay_line *line = &estimate->line;
    double sd = hypot(line->sd_frames, line->drift_sd * (frame - line->lag.pivot));
    return DELAY_COVERAGE_SIGMAS * sd + delay_systematic_frames(estimate);
}

/* The frames from `peak` back to where the envelope falls below `level`. */
static int64_t frames_above(const delay_response *response, int64_t peak, double level)
{
    int64_t longest = whole_frames(DELAY_PATH_MS, response->sample_rate), frames = 1;
    while (frames < longest && delay_level_at(response, peak - frames) >= level)
        frames++;
    return frames;
}

/* From a peak's foot to its top, which may be a higher peak just behind it. */
static double rise_frames(const delay_response *response, int64_t peak, double noise)
{
    double level = delay_level_at(response, peak),
           foot = clamp(SIGMAS * noise, DELAY_FAINT_SHARE * level, level / 2);
    int64_t rise = frames_above(response, peak, foot) + frames_above(response, peak, level / 2);
    return (double)(rise + delay_strongest_in(response, (thock_span){peak, peak + rise}) - peak);
}

/* The root of the share of a peak's energy that is odd about its top, less what noise adds. */
static double phase_error(thock_signal wave, thock_point top, double reach, int64_t half_width,
                          double noise)
{
    double odd = 0, all = top.value * top.value;
    for (int frame = 1; frame <= reach; frame++) {
        double before = thock_interpolate(wave, top.frame - frame);
        double after = thock_interpolate(wave, top.frame + frame);
        odd += (after - before) * (after - before) / 2;
        all += before * before + after * after;
    }
    double freedom = fmax(1, 1.5 * reach / (double)half_width);
    return sqrt(fmax(0, odd - reach * noise * noise * (1 + SIGMAS * sqrt(2 / freedom))) / all);
}

static timed_peak shape_of(const delay_response *response, int64_t peak, double noise)
{
    int64_t half_width = frames_above(response, peak, delay_level_at(response, peak) / 2);
    thock_signal near = thock_signal_view(response->wave, thock_span_around(peak, half_width));
    thock_point top = thock_refine_peak(response->wave, thock_signal_peak_frame(near));
    double radians_per_frame = sqrt(fabs(top.curvature / top.value));
    double reach =
        fmax(MIN_REACH_FRAMES, fmin((double)(REACH_IN_HALF_WIDTHS * half_width),
                                    frames_from_ms(2 * DELAY_PULSE_MS, response->sample_rate)));
    double error = phase_error(response->wave, top, reach, half_width, noise);
    /* In a narrow band the neighbouring troughs are nearly as deep as the top is high. */
    double half_cycle = fmin(THOCK_PI / radians_per_frame, (double)response->wave.count);
    double neighbour = fmax(delay_level_at(response, llround(top.frame - half_cycle)),
                            delay_level_at(response, llround(top.frame + half_cycle)));
    return (timed_peak){
        .top = top,
        .symmetric = error < MAX_PHASE_ERROR && fabs(top.value) - neighbour > SIGMAS * noise,
        .phase_frames = SIGMAS * error / radians_per_frame,
        .even_frames = error < EVEN_PHASE_ERROR ? reach : 0,
        .rise_frames = rise_frames(response, peak, noise),
        .sd_frames = noise / (fabs(top.value) * radians_per_frame),
    };
}

static bool time_peak(const workings *work, int64_t peak, double noise, timed_peak *timed)
{
    *timed = shape_of(&work->response, peak, noise);
    return delay_time_in_slices(&work->pair, timed->top.frame, &timed->line, &timed->presence);
}

/* Whether the reference's spectral tilt changes, as music's does and the probe's does not. */
static bool changes_tilt(thock_signal reference)
{
    const double max_ratio = 1.15; /* of treble, between its parts; chance adds more if short */
    double least = INFINITY, most = 0;
    size_t frames = reference.count / PARTS;
    for (size_t part = 0; part < PARTS && frames > 1; part++) {
        const float *samples = reference.samples + part * frames;
        double treble =
            1 - thock_dot(samples, samples + 1, frames - 1) / thock_dot(samples, samples, frames);
        least = fmin(least, treble);
        most = fmax(most, treble);
    }
    return most > (max_ratio + DELAY_CLEAR_SIGMAS / sqrt((double)frames)) * least;
}

/* Finds the direct sound in the causal response, and then its peak in the correlation. */
static bool find_direct_sound(const delay_pair *raw, workings *work)
{
    delay_pair steady = *raw;
    steady.reference = delay_stretched(raw->reference, work->drift);
    bool ok = delay_deconvolve(&steady, work->strongest, work->lags, &work->causal);
    thock_signal_free(&steady.reference);
    if (!ok)
        return false;
    work->lone = delay_find_onset(&work->causal.lone, 0, 0, DELAY_NO_EDGE);
    thock_span periods = {whole_frames(DELAY_PULSE_MS, raw->sample_rate),
                          whole_frames(DELAY_PATH_MS, raw->sample_rate)};
    work->periodicity = delay_autocorrelation(raw->reference, periods);
    work->tilts = changes_tilt(thock_signal_view(
        work->pair.reference, thock_signal_span(delay_covered_reference(raw, work->strongest))));
    work->is_noise = !work->tilts && work->periodicity < DELAY_REPEATS;
    work->onset = delay_find_onset(&work->causal.path, work->strongest, work->periodicity,
                                   raw->recording.first - raw->reference.first);
    work->direct = work->onset.clear
                       ? delay_climb(&work->response, work->onset.direct - work->lone.direct)
                       : work->strongest;
    return true;
}

/* The correlation's noise ahead of `lag`. Where the recording starts too late to show that, it is
 * at least what two unrelated signals of this loudness would give. */
static double noise_before(const workings *work, int64_t lag)
{
    const double enough_share = 0.7; /* of the energy, at which the noise is within 2 dB */
    const delay_pair *pair = &work->pair;
    int64_t ahead = work->strongest - whole_frames(3 * DELAY_PATH_MS, pair->sample_rate);
    double played = thock_signal_energy(delay_covered_reference(pair, work->strongest));
    double noise = delay_noise_before(&work->response, lag);
    if (thock_signal_energy(delay_covered_reference(pair, ahead)) >= enough_share * played)
        return noise;
    thock_span arrived = thock_span_shifted(thock_signal_span(pair->reference), work->strongest);
    return fmax(noise,
                sqrt(played) * thock_signal_rms(thock_signal_view(pair->recording, arrived)));
}

/* Clipped means that samples crowd at the peak in over a third of its parts, so one knock does not
 * count. Below full scale it takes more samples, since the probe has a flat ceiling of its own. In
 * a faint recording, equal samples come from rounding. */
static bool is_clipped(thock_signal recording)
{
    const double ceiling_share = 0.995, rare = 0.002, common = 0.1;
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

/* Returns the direct sound's lag, and sets the estimate's timing, width and onset ambiguity. */
static double place_direct_sound(const workings *work, const timed_peak *peak, bool in_room,
                                 delay_estimate *estimate)
{
    const delay_onset *onset = &work->onset;
    const delay_response *causal = &work->causal.path;
    bool pitched = work->periodicity >= DELAY_REPEATS;
    double shown = (double)(onset->direct - onset->earliest), lag = peak->top.frame;
    double masked = (double)(onset->direct - onset->masked);
    double lone_rise = (double)(work->lone.direct - work->lone.earliest);
    estimate->timing = peak->symmetric ? DELAY_BY_PEAK : DELAY_BY_ENVELOPE;
    if (peak->symmetric && !in_room) {
        /* A pitched reference's ringing masks reverberation, so this may be a room after all. A
         * filter with linear phase rings ahead of its peak exactly as it does after it. */
        shown = pitched ? fmax(shown, masked) : shown;
        estimate->width_frames = peak->phase_frames;
        estimate->onset_frames = shown > peak->even_frames ? shown : 0;
    } else if (!onset->clear || (peak->symmetric && shown <= peak->even_frames)) {
        /* In a room even a symmetric peak may be several, too close to tell apart. */
        estimate->width_frames = peak->rise_frames;
        estimate->onset_frames = masked + lone_rise;
    } else {
        /* The lone arrival's rise is taken off the direct sound, which may lack it. */
        lag = delay_envelope_peak(causal, onset->direct) - shown / 2 -
              delay_envelope_peak(&work->causal.lone, work->lone.direct);
        estimate->timing = DELAY_BY_ENVELOPE;
        estimate->width_frames = fmax(rise_frames(causal, onset->earliest, onset->noise),
                                      fabs((double)work->lone.direct));
        estimate->onset_frames = fmax(shown, masked) - shown / 2 + lone_rise;
    }
    /* A gain that changes copies a pitched sound ahead of itself, as high as twice its
     * autocorrelation. A first arrival as weak as that does not rule the strongest out. */
    if (pitched && delay_level_at(causal, onset->direct) <
                       2 * work->periodicity * thock_signal_peak(causal->envelope))
        estimate->onset_frames = fmax(estimate->onset_frames, (double)work->strongest - lag);
    return lag;
}

/* Sets the estimate's line: that of `timed`, moved to `lag`, with the removed drift put back. A
 * systematic error that changes along the reference passes for a drift, and so adds to its SD. */
static void place_line(const workings *work, const timed_peak *timed, double lag,
                       delay_estimate *estimate)
{
    delay_line line = timed->line;
    bool by_peak = estimate->timing == DELAY_BY_PEAK;
    line.lag.frames += lag - timed->top.frame + thock_lag_at(work->drift, line.lag.pivot);
    line.lag.drift += work->drift.drift * (1 + line.lag.drift);
    double width_share = work->tilts ? 2 : by_peak ? 0 : CODEC_SHIFT_SHARE;
    double shift = width_share * estimate->width_frames + 2 * CLIPPING_FRAMES * estimate->clipped;
    double false_drift = shift / (double)thock_span_frames(estimate->covered);
    if (work->tilts && !by_peak && !work->drift_is_evident)
        false_drift += fabs(line.lag.drift);
    /* The slices may scatter less than the noise says they should, by luck. */
    double luck = fmax(1, timed->sd_frames / fmax(line.sd_frames, ARITHMETIC_FRAMES / 1000));
    estimate->line = (delay_line){line.lag, luck * line.sd_frames,
                                  hypot(luck * line.drift_sd, false_drift / DELAY_COVERAGE_SIGMAS)};
}

void delay_add_path(delay_paths *paths, delay_arrival arrival)
{
    paths->count = 1 + THOCK_KEEP_BEST(paths->items + 1, paths->count - 1, DELAY_MAX_ARRIVALS - 1,
                                       arrival, level_db);
}

/* The highest ghost that the main path, at `own`, can leave at `lags`: what that path alone would
 * give there or, through a codec or a changing gain, the reference's autocorrelation at any
 * distance. *alone caches the response of that path alone. */
static double ghost_share(const workings *work, delay_response *alone, thock_span own,
                          thock_span lags)
{
    delay_pair pair = work->pair;
    if (!alone->wave.samples) {
        thock_signal path = thock_signal_view(work->response.wave, own);
        pair.recording = thock_convolve(pair.reference, path, thock_signal_span(pair.recording));
        *alone = delay_response_of(&pair, work->lags);
        thock_signal_free(&pair.recording);
    }
    /* Noise is like itself only by chance, which leaves no ghost. */
    double chance = work->is_noise ? DELAY_RARE_SIGMAS * delay_noise_before(alone, lags.first) : 0;
    int64_t length = whole_frames(DELAY_PATH_MS, pair.sample_rate);
    thock_span distances = {length / 2, llabs(lags.first - own.first) + 4 * length};
    return fmax(DELAY_GHOST_GAIN * (delay_level_in(alone, lags) - chance) /
                    delay_level_in(alone, own),
                delay_autocorrelation(pair.reference, distances) -
                    DELAY_CLEAR_SIGMAS / sqrt((double)pair.reference.count));
}

/* Lists the main path, whose direct sound is at `direct_lag` in the causal response, and the
 * others. A path starts with a peak 10 dB above all that came in a path's length before it, and
 * shows in the plain correlation too, as an artefact of the division does not. */
static void list_paths(const workings *work, double direct_lag, delay_paths *paths)
{
    const delay_pair *pair = &work->pair;
    const delay_response *response = &work->causal.wide, *correlation = &work->response;
    const delay_onset main = work->onset;
    int64_t pulse = whole_frames(DELAY_PULSE_MS, pair->sample_rate);
    int64_t length = whole_frames(DELAY_PATH_MS, pair->sample_rate);
    thock_span own = {main.earliest - pulse, main.direct + length};
    double top = delay_level_in(response, own);
    double least = fmax(OTHER_PATH_SHARE * top, DELAY_CLEAR_SIGMAS * main.noise);
    delay_response alone = {0};
    *paths = (delay_paths){.count = 1};
    for (int64_t first = work->lags.first, end; main.clear && first < work->lags.end; first = end) {
        end = first + pulse;
        int64_t head = delay_strongest_in(response, (thock_span){first, end});
        double level = delay_level_at(response, head);
        if (level < least || (head >= own.first && head < own.end) ||
            DELAY_LOUD_SHARE * level <=
                delay_level_in(response, (thock_span){head - length, head - pulse}))
            continue;
        end = head < own.first && head + length > own.first ? own.first : head + length;
        level = delay_level_in(response, (thock_span){head, end});
        if (2 * delay_level_in(correlation, (thock_span){head - pulse, end}) <
                level / top * delay_level_in(correlation, own) ||
            level < top * ghost_share(work, &alone, own, (thock_span){head - pulse, end}))
            continue;
        head = delay_climb(response,
                           thock_signal_first_reaching(response->envelope, (thock_span){head, end},
                                                       DELAY_LOUD_SHARE * level));
        /* The recording may have room for less of this path than of the main one. */
        double covered =
            fmin(1, thock_signal_energy(delay_covered_reference(pair, head)) /
                        thock_signal_energy(delay_covered_reference(pair, main.direct)));
        delay_add_path(
            paths, (delay_arrival){.after_frames = delay_envelope_peak(response, head) - direct_lag,
                                   .level_db = db_from_gain(level / top / covered)});
    }
    delay_response_free(&alone);
}

void delay_plot_paths(const delay_response *response, double direct_lag, delay_paths *paths)
{
    double earliest = 0, latest = 0;
    for (size_t i = 0; i < paths->count; i++) {
        earliest = fmin(earliest, paths->items[i].after_frames);
        latest = fmax(latest, paths->items[i].after_frames);
    }
    int64_t length = whole_frames(DELAY_PATH_MS, response->sample_rate);
    thock_span shown = thock_span_widened(
        (thock_span){llround(direct_lag + earliest), llround(direct_lag + latest) + length},
        length / 4);
    double peak = thock_signal_peak_in(response->wave, shown);
    int64_t step = (int64_t)(thock_span_frames(shown) / DELAY_PLOT_POINTS) + 1;
    delay_plot *plot = &paths->plot;
    *plot = (delay_plot){(double)shown.first + (double)(step - 1) / 2 - direct_lag, (double)step,
                         .count = 0};
    for (int64_t first = shown.first; peak > 0 && first < shown.end; first += step) {
        thock_signal part = thock_signal_view(response->wave, (thock_span){first, first + step});
        plot->values[plot->count++] =
            (float)(thock_signal_at(part, thock_signal_peak_frame(part)) / peak);
    }
}

static void conclude(const delay_pair *raw, const workings *work, const timed_peak *direct,
                     const timed_peak *strongest, delay_estimate *estimate)
{
    const delay_response *response = &work->response;
    thock_span covered = thock_signal_span(delay_covered_reference(raw, work->direct));
    bool in_room = work->direct != work->strongest || delay_reverberates(response, work->direct);
    /* A delay that stepped gives two peaks of like gain, one from each end of the reference. */
    const delay_presence *presence = &strongest->presence;
    bool stepped = work->direct != work->strongest &&
                   fabs(log2(fabs(presence->gain / direct->presence.gain))) < 1 &&
                   ((presence->starts_late && direct->presence.ends_early) ||
                    (presence->ends_early && direct->presence.starts_late));
    /* A room can all but cancel some notes at one peak, so there no part of them is timed alone. */
    bool has_nulls = !stepped && !work->is_noise && (in_room || !direct->symmetric);
    if ((!presence->starts_late && !presence->ends_early) ||
        (has_nulls && direct->presence.starts_late))
        presence = &direct->presence;
    estimate->covered = covered;
    estimate->heard = thock_span_overlap(presence->heard, covered);
    estimate->starts_late = presence->starts_late && estimate->heard.first > covered.first;
    estimate->ends_early = presence->ends_early;
    estimate->gain = fabs(strongest->presence.gain);
    estimate->inverted = direct->top.value < 0;
    estimate->clipped = is_clipped(
        thock_signal_view(raw->recording, thock_span_shifted(estimate->heard, work->direct)));

    double lag = place_direct_sound(work, direct, in_room, estimate);
    place_line(work, estimate->timing == DELAY_BY_PEAK ? direct : strongest, lag, estimate);
    estimate->agreed =
        isfinite(delay_uncertainty_frames(estimate, 0)) &&
        fmax(direct->presence.agreement, strongest->presence.agreement) >= DELAY_MIN_AGREEMENT;
    estimate->outcome = estimate->agreed ? DELAY_FOUND : DELAY_ABSENT;
    if ((estimate->starts_late || estimate->ends_early) && !has_nulls)
        estimate->outcome = DELAY_PARTIAL;

    list_paths(work, lag + delay_envelope_peak(&work->causal.lone, work->lone.direct),
               &estimate->paths);
    delay_plot_paths(response, lag, &estimate->paths);
}

static bool run_steps(const delay_pair *raw, workings *work, delay_estimate *estimate)
{
    thock_signal_replace(&work->pair.reference, delay_stretched(work->pair.reference, work->drift));
    work->response = delay_response_of(&work->pair, work->lags);
    if (!work->response.envelope.samples)
        return false;
    work->strongest = delay_strongest_in(&work->response, work->lags);
    double level = delay_level_at(&work->response, work->strongest);
    if (!(level > (DELAY_CLEAR_SIGMAS - 1) * noise_before(work, work->strongest)))
        return true;
    thock_span own =
        thock_span_around(work->strongest, whole_frames(DELAY_PATH_MS, raw->sample_rate));
    int64_t other = delay_strongest_outside(&work->response, work->lags, own);
    estimate->runner_up = (delay_runner_up){(double)(other - work->strongest),
                                            delay_level_at(&work->response, other) / level};
    if (estimate->runner_up.share < OTHER_PATH_SHARE) /* so the other lags need no deconvolving */
        work->lags = thock_span_overlap(work->lags, own);
    if (!find_direct_sound(raw, work))
        return false;
    /* Only the correlation has the reference's own sidelobes in its noise. */
    estimate->peak_to_noise =
        fmax(level / noise_before(work, work->direct), work->onset.peak_to_noise);
    if (!(estimate->peak_to_noise > DELAY_CLEAR_SIGMAS + 1))
        return true;
    timed_peak strongest, direct;
    double noise = level / estimate->peak_to_noise;
    bool ok = time_peak(work, work->strongest, noise, &strongest);
    direct = strongest;
    ok = ok && (work->direct == work->strongest || time_peak(work, work->direct, noise, &direct));
    if (ok)
        conclude(raw, work, &direct, &strongest, estimate);
    return ok;
}

bool delay_estimate_broadband(const delay_pair *pair, thock_lag guess, thock_span lags,
                              delay_estimate *estimate)
{
    workings work = {.pair = delay_whitened(pair), .lags = lags};
    bool ok = delay_find_drift(&work.pair, guess, &work.drift, &work.drift_is_evident) &&
              run_steps(pair, &work, estimate);
    delay_response_free(&work.causal.wide);
    delay_response_free(&work.causal.lone);
    delay_response_free(&work.response);
    delay_pair_free(&work.pair);
    return ok;
}
