#include "measure/delay/search.h"

#include "measure/delay/weighting.h"
#include "measure/dsp/resample.h"
#include "measure/dsp/spectrum.h"

#include <stdlib.h>

static const double LOW_BAND_RATE = 6000;
/* Between two drifts that are tried, the reference's length differs by this many frames. Midway
 * between them its peak is some 3 dB lower. */
static const double DRIFT_STEP_FRAMES = 3.3;
static const double TONE_STEP_CYCLES = 0.2; /* finer, since a tone's drift is never refined */
static const double LOUDER_CHANNEL = 1.5;   /* more than the coarse pass's own error in a gain */
static const double EQUAL_SHARE = 0.9;      /* of the best peak; noise moves either by less */
static const double LOUDER_DB = 0.5; /* of two channels that carry the same, the first is kept */
enum { MIN_BLOCK_FRAMES = 1 << 15 };

/* Its frames and lags are those left after decimation. */
typedef struct {
    const delay_source *source;
    bool is_tone;
    int factor;
    double step_frames; /* of the reference's length, from one drift to the next */
    thock_span reference, lags;
    size_t size, drift_count;
    thock_fft *fft;
    thock_lag drifts[DELAY_MAX_DRIFTS];
    thock_bin *stretched[DELAY_MAX_DRIFTS]; /* the reference at each drift */
    thock_bin *heard, *cross;
    delay_bands bands;
    delay_candidate *cells; /* the best candidate in each run of `cell_lags` */
    int64_t cell_lags;
    size_t cell_count;
} coarse_pass;

static thock_span decimated(thock_span span, int factor)
{
    return (thock_span){(int64_t)floor((double)span.first / factor),
                        (int64_t)ceil((double)span.end / factor)};
}

/* Takes over `block`. */
static bool transform(coarse_pass *pass, thock_signal block, thock_bin *bins)
{
    bool ok = block.samples && bins;
    if (ok)
        thock_fft_forward(pass->fft, block.samples, block.count, bins);
    thock_signal_free(&block);
    return ok;
}

static bool prepare(coarse_pass *pass, thock_signal reference, delay_coarse_plan plan)
{
    size_t frames = thock_span_frames(pass->reference), lags = thock_span_frames(pass->lags);
    size_t overlap = min_size(frames, thock_span_frames(pass->source->span) / (size_t)pass->factor);
    double step = pass->step_frames / (double)overlap;
    size_t steps = min_size((size_t)lround(DELAY_MAX_DRIFT / step), DELAY_MAX_DRIFTS / 2 - 1);
    step = pass->is_tone ? step : DELAY_MAX_DRIFT / ((double)steps + 0.5);
    pass->drift_count = plan.drifts ? plan.drift_count : 2 * steps + 1;
    pass->size = thock_fft_size(min_size(frames + lags, max_size(4 * frames, MIN_BLOCK_FRAMES)));
    pass->fft = thock_fft_create(pass->size);
    pass->heard = thock_new_bins(pass->size);
    pass->cross = thock_new_bins(pass->size);
    pass->cell_count = lags / (size_t)pass->cell_lags + 1;
    pass->cells = calloc(pass->cell_count, sizeof *pass->cells);
    pass->bands = delay_new_bands(overlap, pass->source->sample_rate / pass->factor);
    bool ok = pass->bands.reference && pass->fft && pass->heard && pass->cross && pass->cells;

    thock_signal narrow = thock_decimate(reference, pass->factor, pass->reference);
    for (size_t i = 0; ok && i < pass->drift_count; i++) {
        double drift =
            plan.drifts ? plan.drifts[i] : step * (i % 2 ? (double)i + 1 : -(double)i) / 2;
        pass->drifts[i] =
            (thock_lag){0, drift, (double)(pass->reference.first + pass->reference.end) / 2};
        pass->stretched[i] = thock_new_bins(pass->size);
        ok = transform(pass, thock_delayed(narrow, pass->drifts[i], pass->reference),
                       pass->stretched[i]);
    }
    thock_signal_free(&narrow);
    if (ok)
        thock_band_powers(pass->stretched[0], pass->size / 2 + 1, pass->bands.reference,
                          pass->bands.count);
    return ok;
}

/* Whitens pass->heard for both signals at once. Returns the peak that a gain of 1 would give. */
static double weight_block(coarse_pass *pass)
{
    delay_bands *bands = &pass->bands;
    thock_band_powers(pass->heard, pass->size / 2 + 1, bands->recording, bands->count);
    delay_choose_whitening(bands);
    double unit_peak = 0;
    for (size_t band = 0; band < bands->count; band++) {
        bands->gains[band] = pass->is_tone ? 1 : pow(bands->gains[band], 2);
        unit_peak += bands->gains[band] * bands->reference[band] / (double)bands->count;
    }
    thock_apply_band_gains(pass->heard, pass->size / 2 + 1, bands->gains, bands->count);
    return unit_peak;
}

/* Of two that are surely no noise the louder is the better, since crosstalk can be as clear. Of
 * two channels that carry the same, the first is. */
static bool is_better(delay_candidate a, delay_candidate b)
{
    if (fmin(a.sigmas, b.sigmas) < DELAY_CLEAR_SIGMAS)
        return a.sigmas > b.sigmas;
    return a.gain * (a.channel < b.channel ? LOUDER_CHANNEL : 1) >
           b.gain * (a.channel > b.channel ? LOUDER_CHANNEL : 1);
}

static void fill_cells(coarse_pass *pass, thock_signal correlation, delay_candidate candidate,
                       double unit_peak)
{
    double rms = thock_signal_rms(correlation);
    int64_t end = thock_signal_span(correlation).end;
    for (int64_t cell = (correlation.first - pass->lags.first) / pass->cell_lags, first;
         rms > 0 && (first = pass->lags.first + cell * pass->cell_lags) < end; cell++) {
        int64_t lag = thock_signal_peak_frame(
            thock_signal_view(correlation, (thock_span){first, first + pass->cell_lags}));
        double peak = fabsf(thock_signal_at(correlation, lag));
        /* A tone's broad peak is most of its own correlation, so it goes by gain alone. */
        candidate.sigmas = pass->is_tone ? DELAY_CLEAR_SIGMAS : peak / rms;
        if (candidate.sigmas >= DELAY_CLEAR_SIGMAS)
            peak = fabs(thock_refine_peak(correlation, lag).value);
        candidate.lag.frames = (double)(lag * pass->factor);
        candidate.gain = peak / unit_peak;
        if (is_better(candidate, pass->cells[cell]))
            pass->cells[cell] = candidate;
    }
}

static bool search_block(coarse_pass *pass, size_t channel, thock_span lags)
{
    thock_span span = thock_span_shifted((thock_span){0, (int64_t)pass->size},
                                         pass->reference.first + lags.first);
    delay_source one = delay_one_channel(pass->source, channel);
    thock_signal block = delay_read(&one, thock_decimation_input(span, pass->factor));
    thock_signal_replace(&block, thock_decimate(block, pass->factor, span));
    if (!transform(pass, block, pass->heard))
        return false;
    double unit_peak = weight_block(pass);
    for (size_t i = 0; unit_peak > 0 && i < pass->drift_count; i++) {
        for (size_t bin = 0; bin <= pass->size / 2; bin++)
            pass->cross[bin] = thock_bin_cross(pass->stretched[i][bin], pass->heard[bin]);
        thock_signal correlation = {thock_fft_inverse(pass->fft, pass->cross), lags.first,
                                    thock_span_frames(lags)};
        delay_candidate candidate = {.lag = pass->drifts[i], .channel = channel};
        candidate.lag.pivot *= pass->factor;
        fill_cells(pass, correlation, candidate, unit_peak);
    }
    return true;
}

static delay_candidate best_cell(const coarse_pass *pass)
{
    delay_candidate best = {.channel = pass->source->first_channel};
    for (size_t i = 0; i < pass->cell_count; i++)
        best = is_better(pass->cells[i], best) ? pass->cells[i] : best;
    for (size_t i = 0; i < pass->cell_count; i++) {
        const delay_candidate *other = &pass->cells[i];
        delay_runner_up next = {other->lag.frames - best.lag.frames, other->gain / best.gain};
        if (other->sigmas >= DELAY_CLEAR_SIGMAS && other->channel == best.channel &&
            next.share > best.runner_up.share &&
            fabs(next.after_frames) > (double)(pass->cell_lags * pass->factor))
            best.runner_up = next;
    }
    return best;
}

bool delay_find_candidate(const delay_reference *reference, const delay_source *source,
                          thock_span lags, delay_coarse_plan plan, delay_candidate *best)
{
    double rate =
        fmax(plan.sample_rate > 0 ? plan.sample_rate : LOW_BAND_RATE, 2.5 * reference->top_hz);
    int factor = (int)fmax(1, source->sample_rate / rate);
    coarse_pass pass = {
        .source = source,
        .is_tone = reference->is_tone,
        .factor = factor,
        .step_frames = reference->is_tone
                           ? TONE_STEP_CYCLES * source->sample_rate / factor / reference->top_hz
                           : DRIFT_STEP_FRAMES,
        .reference = decimated(thock_signal_span(reference->sound), factor),
        .lags = decimated(lags, factor),
        .cell_lags =
            (plan.apart ? plan.apart : delay_search_reach(source->sample_rate) / 2) / factor + 1,
    };
    bool ok = prepare(&pass, reference->sound, plan);
    int64_t hop = (int64_t)(pass.size - thock_span_frames(pass.reference)) + 1;
    for (int64_t first = pass.lags.first; ok && first < pass.lags.end; first += hop)
        for (size_t i = 0; ok && i < source->channels; i++)
            ok = search_block(&pass, source->first_channel + i,
                              thock_span_overlap((thock_span){first, first + hop}, pass.lags));
    *best = ok ? best_cell(&pass) : (delay_candidate){0};
    for (size_t i = 0; i < pass.drift_count; i++)
        free(pass.stretched[i]);
    free(pass.cells);
    free(pass.heard);
    free(pass.cross);
    thock_fft_destroy(pass.fft);
    free(pass.bands.reference);
    return ok;
}

/* The one test for an ambiguous fit. An equal peak is a second path, unless the reference repeats
 * at that distance, or the recording holds it twice over. */
static bool is_ambiguous(const delay_pair *pair, const delay_estimate *estimate,
                         delay_runner_up other)
{
    if (other.share < EQUAL_SHARE)
        return false;
    thock_span distances = thock_span_around(llround(other.after_frames),
                                             whole_frames(DELAY_PULSE_MS, pair->sample_rate));
    /* A tone is always somewhat like itself, wherever two of its bursts overlap. */
    double repeats = estimate->timing == DELAY_BY_EDGES ? 2 * DELAY_REPEATS : DELAY_REPEATS;
    return fabs(other.after_frames) >= (double)thock_span_frames(estimate->covered) ||
           delay_autocorrelation(pair->reference, distances) >= repeats;
}

bool delay_examine(const delay_reference *reference, const delay_source *source,
                   delay_candidate candidate, thock_span lags, delay_estimate *estimate)
{
    double rate = source->sample_rate;
    lags = thock_span_overlap(
        lags, thock_span_around(llround(candidate.lag.frames), delay_search_reach(rate)));
    delay_source one = delay_one_channel(source, candidate.channel);
    delay_pair pair = {reference->sound,
                       delay_read(&one, delay_arrival_span(reference->sound, lags, rate)), rate};
    *estimate = (delay_estimate){.channel = candidate.channel};
    bool ok = pair.reference.samples && pair.recording.samples;
    if (ok && candidate.sigmas > 0)
        ok = reference->is_tone ? delay_estimate_tones(&pair, candidate.lag, lags, estimate)
                                : delay_estimate_broadband(&pair, candidate.lag, lags, estimate);
    if (ok && estimate->agreed &&
        (is_ambiguous(&pair, estimate, candidate.runner_up) ||
         is_ambiguous(&pair, estimate, estimate->runner_up)))
        estimate->outcome = DELAY_AMBIGUOUS;
    for (size_t i = 0; i < estimate->paths.count; i++)
        estimate->paths.items[i].channel = candidate.channel;
    thock_signal_free(&pair.recording);
    return ok;
}

bool delay_search(const delay_reference *reference, const delay_source *source, thock_span lags,
                  delay_estimate *estimate)
{
    delay_candidate candidate;
    return delay_find_candidate(reference, source, lags, (delay_coarse_plan){0}, &candidate) &&
           delay_examine(reference, source, candidate, lags, estimate);
}

bool delay_merge_channel(delay_estimate *estimate, const delay_estimate *other)
{
    if (other->outcome != DELAY_FOUND)
        return false;
    bool stronger = db_from_gain(other->gain / estimate->gain) >
                    (other->channel < estimate->channel ? -LOUDER_DB : LOUDER_DB);
    const delay_estimate weaker = stronger ? *estimate : *other;
    if (stronger)
        *estimate = *other;
    double after_frames =
        weaker.line.lag.frames - thock_lag_at(estimate->line.lag, weaker.line.lag.pivot);
    for (size_t i = 0; i < weaker.paths.count; i++) {
        delay_arrival arrival = weaker.paths.items[i];
        arrival.after_frames += after_frames;
        arrival.level_db += db_from_gain(weaker.gain / estimate->gain);
        delay_add_path(&estimate->paths, arrival);
    }
    return stronger;
}

bool delay_search_other_channels(const delay_reference *reference, const delay_source *source,
                                 thock_span lags, delay_estimate *estimate)
{
    const size_t known = estimate->channel;
    for (size_t i = 0; i < source->channels; i++) {
        delay_source one = delay_one_channel(source, source->first_channel + i);
        delay_estimate other = {0};
        if (one.first_channel != known && !delay_search(reference, &one, lags, &other))
            return false;
        delay_merge_channel(estimate, &other);
    }
    return true;
}
