#include "measure/delay/scan.h"

#include "measure/delay/weighting.h"
#include "measure/dsp/resample.h"
#include "measure/dsp/spectrum.h"

#include <stdlib.h>

static const double LOW_BAND_RATE = 6000;
/* Between two drifts that are tried, the reference's length differs by this many frames. Midway
 * between them its peak is some 3 dB lower. */
static const double DRIFT_STEP_FRAMES = 3.3;
static const double LOUDER_CHANNEL = 1.5; /* more than the scan's own error in a gain */
enum { MIN_BLOCK_FRAMES = 1 << 15 };

/* Its frames and lags are those left after decimation. */
typedef struct {
    const delay_source *source;
    bool is_tone;
    int factor;
    thock_span reference, lags;
    size_t size, drift_count;
    thock_fft *fft;
    thock_lag drifts[DELAY_MAX_DRIFTS];
    thock_bin *stretched[DELAY_MAX_DRIFTS]; /* the reference at each drift */
    thock_bin *heard, *cross;
    delay_bands bands;
    delay_place *cells; /* the best place in each run of `cell_lags` */
    int64_t cell_lags;
    size_t cell_count;
} scanner;

static thock_span decimated(thock_span span, int factor)
{
    return (thock_span){(int64_t)floor((double)span.first / factor),
                        (int64_t)ceil((double)span.end / factor)};
}

/* Takes over `block`. */
static bool transform(scanner *scan, thock_signal block, thock_bin *bins)
{
    bool ok = block.samples && bins;
    if (ok)
        thock_fft_forward(scan->fft, block.samples, block.count, bins);
    thock_signal_free(&block);
    return ok;
}

static bool prepare(scanner *scan, thock_signal reference, delay_scan_plan plan)
{
    size_t frames = thock_span_frames(scan->reference), lags = thock_span_frames(scan->lags);
    size_t overlap = min_size(frames, thock_span_frames(scan->source->span) / (size_t)scan->factor);
    size_t steps = min_size((size_t)lround(DELAY_MAX_DRIFT * (double)overlap / DRIFT_STEP_FRAMES),
                            DELAY_MAX_DRIFTS / 2 - 1);
    scan->drift_count = plan.drifts ? plan.drift_count : scan->is_tone ? 1 : 2 * steps + 1;
    scan->size = thock_fft_size(min_size(frames + lags, max_size(3 * frames, MIN_BLOCK_FRAMES)));
    scan->fft = thock_fft_create(scan->size);
    scan->heard = thock_new_bins(scan->size);
    scan->cross = thock_new_bins(scan->size);
    scan->cell_count = lags / (size_t)scan->cell_lags + 1;
    scan->cells = calloc(scan->cell_count, sizeof *scan->cells);
    bool ok = delay_bands_init(&scan->bands, overlap, scan->source->sample_rate / scan->factor) &&
              scan->fft && scan->heard && scan->cross && scan->cells;

    thock_signal narrow = thock_decimate(reference, scan->factor, scan->reference);
    for (size_t i = 0; ok && i < scan->drift_count; i++) {
        double step = i % 2 ? (double)(i + 1) / 2 : -(double)i / 2;
        double drift =
            plan.drifts ? plan.drifts[i] : DELAY_MAX_DRIFT * step / ((double)steps + 0.5);
        scan->drifts[i] =
            (thock_lag){0, drift, (double)(scan->reference.first + scan->reference.end) / 2};
        scan->stretched[i] = thock_new_bins(scan->size);
        ok = transform(scan, thock_delayed(narrow, scan->drifts[i], scan->reference),
                       scan->stretched[i]);
    }
    thock_signal_free(&narrow);
    if (ok)
        thock_band_powers(scan->stretched[0], scan->size / 2 + 1, scan->bands.reference,
                          scan->bands.count);
    return ok;
}

/* Whitens scan->heard for both signals at once. Returns the peak that a gain of 1 would give. */
static double weight_block(scanner *scan)
{
    delay_bands *bands = &scan->bands;
    thock_band_powers(scan->heard, scan->size / 2 + 1, bands->recording, bands->count);
    delay_choose_whitening(bands);
    double unit_peak = 0;
    for (size_t band = 0; band < bands->count; band++) {
        bands->gains[band] = scan->is_tone ? 1 : pow(bands->gains[band], 2);
        unit_peak += bands->gains[band] * bands->reference[band] / (double)bands->count;
    }
    thock_apply_band_gains(scan->heard, scan->size / 2 + 1, bands->gains, bands->count);
    return unit_peak;
}

/* Of two that are surely no noise the louder is the better, since crosstalk can be as clear. Of
 * two channels that carry the same, the first is. */
static bool is_better(delay_place a, delay_place b)
{
    if (fmin(a.sigmas, b.sigmas) < DELAY_CLEAR_SIGMAS)
        return a.sigmas > b.sigmas;
    return a.gain * (a.channel < b.channel ? LOUDER_CHANNEL : 1) >
           b.gain * (a.channel > b.channel ? LOUDER_CHANNEL : 1);
}

static void fill_cells(scanner *scan, thock_signal correlation, delay_place place, double unit_peak)
{
    double rms = sqrt(thock_signal_energy(correlation) / (double)correlation.count);
    int64_t end = thock_signal_span(correlation).end;
    for (int64_t cell = (correlation.first - scan->lags.first) / scan->cell_lags, first;
         rms > 0 && (first = scan->lags.first + cell * scan->cell_lags) < end; cell++) {
        int64_t lag = thock_signal_peak_frame(
            thock_signal_view(correlation, (thock_span){first, first + scan->cell_lags}));
        double peak = fabsf(thock_signal_at(correlation, lag));
        /* A tone's broad peak is most of its own correlation, so it goes by gain alone. */
        place.sigmas = scan->is_tone ? DELAY_CLEAR_SIGMAS : peak / rms;
        if (place.sigmas >= DELAY_CLEAR_SIGMAS)
            peak = fabs(thock_refine_peak(correlation, lag).value);
        place.lag.frames = (double)(lag * scan->factor);
        place.gain = peak / unit_peak;
        if (is_better(place, scan->cells[cell]))
            scan->cells[cell] = place;
    }
}

static bool scan_block(scanner *scan, size_t channel, thock_span lags)
{
    thock_span span = thock_span_shifted((thock_span){0, (int64_t)scan->size},
                                         scan->reference.first + lags.first);
    delay_source one = delay_one_channel(scan->source, channel);
    thock_signal block = delay_read(&one, thock_decimation_input(span, scan->factor));
    thock_signal_replace(&block, thock_decimate(block, scan->factor, span));
    if (!transform(scan, block, scan->heard))
        return false;
    double unit_peak = weight_block(scan);
    for (size_t i = 0; unit_peak > 0 && i < scan->drift_count; i++) {
        for (size_t bin = 0; bin <= scan->size / 2; bin++)
            scan->cross[bin] = thock_bin_cross(scan->stretched[i][bin], scan->heard[bin]);
        thock_signal correlation = {thock_fft_inverse(scan->fft, scan->cross), lags.first,
                                    thock_span_frames(lags)};
        delay_place place = {.lag = scan->drifts[i], .channel = channel};
        place.lag.pivot *= scan->factor;
        fill_cells(scan, correlation, place, unit_peak);
    }
    return true;
}

static delay_place best_cell(const scanner *scan)
{
    delay_place best = {.channel = scan->source->first_channel};
    for (size_t i = 0; i < scan->cell_count; i++)
        best = is_better(scan->cells[i], best) ? scan->cells[i] : best;
    for (size_t i = 0; i < scan->cell_count; i++) {
        const delay_place *other = &scan->cells[i];
        delay_runner_up next = {other->lag.frames - best.lag.frames, other->gain / best.gain};
        if (other->sigmas >= DELAY_CLEAR_SIGMAS && other->channel == best.channel &&
            next.share > best.runner_up.share &&
            fabs(next.after_frames) > (double)(scan->cell_lags * scan->factor))
            best.runner_up = next;
    }
    return best;
}

bool delay_scan(const delay_reference *reference, const delay_source *source, thock_span lags,
                delay_scan_plan plan, delay_place *best)
{
    double rate =
        fmax(plan.sample_rate > 0 ? plan.sample_rate : LOW_BAND_RATE, 2.5 * reference->top_hz);
    int factor = (int)fmax(1, source->sample_rate / rate);
    scanner scan = {
        .source = source,
        .is_tone = reference->kind == DELAY_TONE,
        .factor = factor,
        .reference = decimated(thock_signal_span(reference->sound), factor),
        .lags = decimated(lags, factor),
        .cell_lags =
            (plan.apart ? plan.apart : delay_search_reach(source->sample_rate) / 2) / factor + 1,
    };
    bool ok = prepare(&scan, reference->sound, plan);
    int64_t hop = (int64_t)(scan.size - thock_span_frames(scan.reference)) + 1;
    for (int64_t first = scan.lags.first; ok && first < scan.lags.end; first += hop)
        for (size_t i = 0; ok && i < source->channels; i++)
            ok = scan_block(&scan, source->first_channel + i,
                            thock_span_overlap((thock_span){first, first + hop}, scan.lags));
    if (ok)
        *best = best_cell(&scan);
    for (size_t i = 0; i < scan.drift_count; i++)
        free(scan.stretched[i]);
    free(scan.cells);
    free(scan.heard);
    free(scan.cross);
    thock_fft_destroy(scan.fft);
    delay_bands_free(&scan.bands);
    return ok;
}
