#include "measure/delay/scan.h"

#include "measure/delay/weighting.h"
#include "measure/dsp/resample.h"
#include "measure/dsp/spectrum.h"

#include <stdlib.h>

static const double LOW_BAND_RATE = 6000;
/* Between two drifts that are tried, the reference's length differs by this many frames. */
static const double DRIFT_STEP_FRAMES = 3.3;
/* In SDs. Noise reaches the first too, and the estimator decides; it never reaches the second. */
static const double MIN_SCORE = 5, SURE_SCORE = 9;
/* A later channel must be clearer, or as clear and louder, by this much. */
static const double CLEARER = 2, LOUDER = 1.5;
enum { MAX_DRIFTS = 33, MIN_BLOCK_FRAMES = 1 << 15, ROOMY_BLOCK_FRAMES = 1 << 18 };

/* Its frames and lags are those left after decimation. */
typedef struct {
    const delay_source *source;
    delay_scan_kind kind;
    int factor;
    int64_t apart; /* in the source's frames */
    thock_span reference, lags;
    size_t size;
    thock_fft *fft;
    size_t drift_count;
    double drifts[MAX_DRIFTS];
    thock_bin *stretched[MAX_DRIFTS]; /* the reference at each drift */
    thock_bin *heard, *cross;
    delay_bands bands;
} scanner;

static void read_signal(void *user, size_t channel, thock_signal to)
{
    thock_signal_fill(to, ((const thock_signal *)user)[channel]);
}

delay_source delay_source_of(thock_signal *channels, size_t count, double sample_rate)
{
    return (delay_source){read_signal, channels, count, thock_signal_span(channels[0]),
                          sample_rate, 0};
}

static thock_span decimated(thock_span span, int factor)
{
    return (thock_span){(int64_t)floor((double)span.first / factor),
                        (int64_t)ceil((double)span.end / factor)};
}

static double middle_of(thock_span span)
{
    return (double)(span.first + span.end) / 2;
}

static bool stretch_reference(scanner *scan, thock_signal reference, size_t overlap_frames)
{
    double reach = DELAY_MAX_DRIFT * (double)overlap_frames / DRIFT_STEP_FRAMES;
    size_t steps = scan->kind == DELAY_SCAN_LOW_BAND ? (size_t)lround(reach) : 0;
    steps = min_size(steps, MAX_DRIFTS / 2);
    scan->drift_count = 2 * steps + 1;
    for (size_t i = 0; i < scan->drift_count; i++) {
        scan->drifts[i] = DELAY_MAX_DRIFT * ((double)i - (double)steps) / ((double)steps + 0.5);
        thock_lag lag = {0, scan->drifts[i], middle_of(scan->reference)};
        thock_signal stretched = i == steps ? thock_signal_copy(reference, scan->reference)
                                            : thock_delayed(reference, lag, scan->reference);
        scan->stretched[i] = stretched.samples ? thock_new_bins(scan->size) : NULL;
        if (scan->stretched[i])
            thock_fft_forward(scan->fft, stretched.samples, stretched.count, scan->stretched[i]);
        thock_signal_free(&stretched);
        if (!scan->stretched[i])
            return false;
    }
    thock_band_powers(scan->stretched[steps], scan->size / 2 + 1, scan->bands.reference,
                      scan->bands.count);
    return true;
}

static bool prepare(scanner *scan, thock_signal reference, thock_span lags)
{
    scan->reference = decimated(thock_signal_span(reference), scan->factor);
    scan->lags = decimated(lags, scan->factor);
    size_t frames = thock_span_frames(scan->reference);
    size_t overlap = min_size(frames, thock_span_frames(scan->source->span) / (size_t)scan->factor);
    size_t block = frames < ROOMY_BLOCK_FRAMES / 4 ? 4 * frames : 2 * frames;
    scan->size = thock_fft_size(
        min_size(frames + thock_span_frames(scan->lags), max_size(block, MIN_BLOCK_FRAMES)));
    scan->fft = thock_fft_create(scan->size);
    scan->heard = thock_new_bins(scan->size);
    scan->cross = thock_new_bins(scan->size);

    thock_signal narrow = thock_decimate(reference, scan->factor, scan->reference);
    bool ok = delay_bands_init(&scan->bands, overlap, scan->source->sample_rate / scan->factor) &&
              scan->fft && scan->heard && scan->cross && stretch_reference(scan, narrow, overlap);
    thock_signal_free(&narrow);
    return ok;
}

static void release(scanner *scan)
{
    for (size_t i = 0; i < scan->drift_count; i++)
        free(scan->stretched[i]);
    free(scan->heard);
    free(scan->cross);
    thock_fft_destroy(scan->fft);
    delay_bands_free(&scan->bands);
}

/* Puts in scan->heard the spectrum of the block in which `first_lag` starts. */
static bool read_block(scanner *scan, size_t channel, int64_t first_lag)
{
    int64_t first = scan->reference.first + first_lag;
    thock_span span = {first, first + (int64_t)scan->size};
    thock_signal block = thock_signal_new(
        thock_span_overlap(thock_decimation_input(span, scan->factor), scan->source->span));
    if (block.samples)
        scan->source->read(scan->source->user, channel, block);
    thock_signal_replace(&block, thock_decimate(block, scan->factor, span));
    bool ok = block.samples != NULL;
    if (ok)
        thock_fft_forward(scan->fft, block.samples, block.count, scan->heard);
    thock_signal_free(&block);
    return ok;
}

/* Weights scan->heard for both signals at once. Returns the peak that a gain of 1 would give. */
static double weight_block(scanner *scan)
{
    delay_bands *bands = &scan->bands;
    size_t bin_count = scan->size / 2 + 1;
    thock_band_powers(scan->heard, bin_count, bands->recording, bands->count);
    delay_choose_whitening(bands);
    double unit_peak = 0;
    for (size_t band = 0; band < bands->count; band++) {
        bands->gains[band] = scan->kind == DELAY_SCAN_TONE ? 1 : pow(bands->gains[band], 2);
        unit_peak += bands->gains[band] * bands->reference[band] / (double)bands->count;
    }
    thock_apply_band_gains(scan->heard, bin_count, bands->gains, bands->count);
    return unit_peak;
}

/* Of two that are surely no noise, the louder is the better. */
static bool is_better(delay_candidate a, delay_candidate b)
{
    return a.score >= SURE_SCORE && b.score >= SURE_SCORE ? a.gain > b.gain : a.score > b.score;
}

static bool is_near(delay_candidate a, delay_candidate b, int64_t apart)
{
    return fabs(a.lag.frames - b.lag.frames) <= (double)apart;
}

static void offer(delay_candidates *found, delay_candidate candidate, int64_t apart)
{
    delay_candidates merged = {0};
    size_t i = 0;
    for (; i < found->count && !is_better(candidate, found->items[i]); i++) {
        if (is_near(candidate, found->items[i], apart))
            return;
        merged.items[merged.count++] = found->items[i];
    }
    if (merged.count < DELAY_MAX_CANDIDATES)
        merged.items[merged.count++] = candidate;
    for (; i < found->count && merged.count < DELAY_MAX_CANDIDATES; i++)
        if (!is_near(candidate, found->items[i], apart))
            merged.items[merged.count++] = found->items[i];
    *found = merged;
}

/* Offers the highest peak of each stretch of the correlation. */
static void offer_peaks(const scanner *scan, thock_signal correlation, delay_candidate model,
                        double unit_peak, delay_candidates *found)
{
    double rms = sqrt(thock_signal_energy(correlation) / (double)correlation.count);
    int64_t stretch = scan->apart / scan->factor / 2 + 1;
    thock_span lags = thock_signal_span(correlation);
    for (int64_t first = lags.first; rms > 0 && first < lags.end; first += stretch) {
        int64_t lag = thock_signal_peak_frame(
            thock_signal_view(correlation, (thock_span){first, first + stretch}));
        double peak = fabsf(thock_signal_at(correlation, lag));
        model.lag.frames = (double)(lag * scan->factor);
        model.gain = peak / unit_peak;
        model.score = scan->kind == DELAY_SCAN_TONE ? SURE_SCORE : peak / rms;
        if (model.score >= MIN_SCORE)
            offer(found, model, scan->apart);
    }
}

static bool scan_channel(scanner *scan, size_t channel, delay_candidates *found)
{
    int64_t hop = (int64_t)(scan->size - thock_span_frames(scan->reference)) + 1;
    for (int64_t first = scan->lags.first; first < scan->lags.end; first += hop) {
        if (!read_block(scan, channel, first))
            return false;
        double unit_peak = weight_block(scan);
        size_t count =
            thock_span_frames(thock_span_overlap((thock_span){first, first + hop}, scan->lags));
        for (size_t i = 0; unit_peak > 0 && i < scan->drift_count; i++) {
            for (size_t bin = 0; bin <= scan->size / 2; bin++)
                scan->cross[bin] = thock_bin_cross(scan->stretched[i][bin], scan->heard[bin]);
            thock_signal correlation = {thock_fft_inverse(scan->fft, scan->cross), first, count};
            thock_lag lag = {0, scan->drifts[i], middle_of(scan->reference) * scan->factor};
            offer_peaks(scan, correlation, (delay_candidate){lag, channel, 0, 0}, unit_peak, found);
        }
    }
    return true;
}

/* Crosstalk on a quiet channel can be as clear as the real thing, but is not as loud. */
static bool is_better_channel(delay_candidate later, delay_candidate earlier)
{
    if (earlier.score < SURE_SCORE || later.score < SURE_SCORE)
        return later.score > earlier.score;
    return later.gain > LOUDER * earlier.gain ||
           (later.score > CLEARER * earlier.score && LOUDER * later.gain > earlier.gain);
}

bool delay_scan(thock_signal reference, const delay_source *source, thock_span lags, int64_t apart,
                delay_scan_kind kind, delay_candidates *found)
{
    *found = (delay_candidates){0};
    scanner scan = {
        .source = source,
        .kind = kind,
        .factor =
            kind == DELAY_SCAN_LOW_BAND ? (int)fmax(1, source->sample_rate / LOW_BAND_RATE) : 1,
        .apart = apart,
    };
    bool ok = prepare(&scan, reference, lags);
    for (size_t i = 0; ok && i < source->channels; i++) {
        delay_candidates here = {0};
        ok = scan_channel(&scan, source->first_channel + i, &here);
        if (is_better_channel(here.items[0], found->items[0]))
            *found = here;
    }
    release(&scan);
    return ok;
}
