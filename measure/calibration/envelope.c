#include "measure/calibration/envelope.h"

#include "calib/support/summary.h"
#include "calib/support/units.h"
#include "measure/calibration/sounds.h"

#include <stdlib.h>

enum {
    MAX_BINS = 90 * 1000 * ENVELOPE_BINS_PER_MS,
    SMOOTHED_BINS = 5, /* three periods of the ripple in the click's power */
    MAX_CHANNELS = 8,
    SECTIONS = 3, /* second-order ones in a filter */
    MIN_MOMENTS = 5
};
static const int64_t BIN_NS = NS_PER_MS / ENVELOPE_BINS_PER_MS;
static const double CLICK_BAND_Q = 0.9;
static const double CLACK_BAND_HZ = 4500;
static const double BUTTERWORTH_Q[SECTIONS] = {0.5176, 0.7071, 1.9319};
static const double DENORMAL_GUARD = 1e-20;

typedef struct {
    double b0, b1, b2, a1, a2;
    double state[MAX_CHANNELS][2];
} biquad;

typedef struct {
    int64_t at_ns;
    float levels[ENVELOPE_BANDS];
} envelope_bin;

struct envelope_log {
    double sample_rate;
    biquad filters[ENVELOPE_BANDS][SECTIONS];
    size_t bin_frames, frames_in_bin;
    double energies[SMOOTHED_BINS][ENVELOPE_BANDS];
    size_t count;
    envelope_bin bins[MAX_BINS];
};

envelope_log *envelope_create(void)
{
    return calloc(1, sizeof(envelope_log));
}

/* A band-pass around the click, or a high-pass, by the bilinear transform. */
static biquad design(envelope_band band, size_t section, double sample_rate)
{
    bool is_click = band == CLICK_BAND;
    double angle = 2 * THOCK_PI * (is_click ? CLICK_PITCH_HZ : CLACK_BAND_HZ) / sample_rate;
    double alpha = sin(angle) / (2 * (is_click ? CLICK_BAND_Q : BUTTERWORTH_Q[section]));
    double scale = 1 / (1 + alpha), edge = scale * (is_click ? alpha : (1 + cos(angle)) / 2);
    return (biquad){.b0 = edge,
                    .b1 = is_click ? 0 : -2 * edge,
                    .b2 = is_click ? -edge : edge,
                    .a1 = -2 * cos(angle) * scale,
                    .a2 = (1 - alpha) * scale};
}

static void tune(envelope_log *log, double sample_rate)
{
    log->sample_rate = sample_rate;
    log->bin_frames = (size_t)lround(frames_from_ms(1.0 / ENVELOPE_BINS_PER_MS, sample_rate));
    log->frames_in_bin = 0;
    for (size_t band = 0; band < ENVELOPE_BANDS; band++)
        for (size_t section = 0; section < SECTIONS; section++)
            log->filters[band][section] = design((envelope_band)band, section, sample_rate);
}

static double filtered(biquad sections[SECTIONS], size_t channel, double sample)
{
    for (size_t i = 0; i < SECTIONS; i++) {
        const biquad *filter = &sections[i];
        double *state = sections[i].state[channel];
        double in = sample + DENORMAL_GUARD;
        sample = filter->b0 * in + state[0];
        state[0] = filter->b1 * in - filter->a1 * sample + state[1];
        state[1] = filter->b2 * in - filter->a2 * sample;
    }
    return sample;
}

static void close_bin(envelope_log *log, int64_t end_ns)
{
    double smoothed_frames = (double)(SMOOTHED_BINS * log->bin_frames);
    envelope_bin *bin = &log->bins[log->count++];
    bin->at_ns = end_ns - ns_from_ms(ms_from_frames(smoothed_frames / 2, log->sample_rate));
    for (size_t band = 0; band < ENVELOPE_BANDS; band++) {
        double energy = 0;
        for (size_t i = 0; i < SMOOTHED_BINS; i++)
            energy += log->energies[i][band];
        bin->levels[band] = (float)sqrt(energy / smoothed_frames);
        log->energies[log->count % SMOOTHED_BINS][band] = 0;
    }
    log->frames_in_bin = 0;
}

void envelope_add(envelope_log *log, const heard_block *block)
{
    if (block->sample_rate < ENVELOPE_MIN_RATE)
        return;
    if (block->sample_rate != log->sample_rate)
        tune(log, block->sample_rate);
    /* Energies are added, not samples: two microphones apart could cancel at one pitch. */
    size_t channels = min_size(block->channels, MAX_CHANNELS);
    for (size_t frame = 0; frame < block->frames && log->count < MAX_BINS; frame++) {
        for (size_t channel = 0; channel < channels; channel++) {
            double sample = block->samples[frame * block->channels + channel];
            for (size_t band = 0; band < ENVELOPE_BANDS; band++) {
                double out = filtered(log->filters[band], channel, isfinite(sample) ? sample : 0);
                log->energies[log->count % SMOOTHED_BINS][band] += out * out;
            }
        }
        if (++log->frames_in_bin == log->bin_frames)
            close_bin(log, block->first_ns +
                               ns_from_ms(ms_from_frames((double)frame + 1, log->sample_rate)));
    }
}

int64_t envelope_end_ns(const envelope_log *log)
{
    return log->count ? log->bins[log->count - 1].at_ns : INT64_MIN;
}

bool envelope_is_silent(const envelope_log *log)
{
    for (size_t bin = 0; bin < log->count; bin++)
        if (log->bins[bin].levels[CLICK_BAND] > ENVELOPE_SILENCE)
            return false;
    return true;
}

static size_t first_bin_from(const envelope_log *log, int64_t at_ns)
{
    size_t low = 0, high = log->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (log->bins[middle].at_ns < at_ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void envelope_around(const envelope_log *log, const envelope_window *window, int64_t moment_ns,
                     float *levels)
{
    int64_t at_ns = moment_ns + ns_from_ms(window->from_ms);
    size_t bin = first_bin_from(log, at_ns - BIN_NS / 2);
    for (size_t i = 0; i < window->count; i++, at_ns += BIN_NS) {
        while (bin < log->count && log->bins[bin].at_ns < at_ns - BIN_NS / 2)
            bin++;
        bool heard = bin < log->count && log->bins[bin].at_ns < at_ns + NS_PER_MS;
        levels[i] = heard ? log->bins[bin].levels[window->band] : NAN;
    }
}

bool envelope_quantile(const envelope_log *log, const envelope_window *window,
                       const int64_t *moments_ns, size_t moment_count, double share, float *levels)
{
    moment_count = min_size(moment_count, ENVELOPE_MAX_MOMENTS);
    float *each = malloc((moment_count * window->count + 1) * sizeof *each);
    if (!each)
        return false;
    for (size_t moment = 0; moment < moment_count; moment++)
        envelope_around(log, window, moments_ns[moment], each + moment * window->count);

    for (size_t i = 0; i < window->count; i++) {
        double heard[ENVELOPE_MAX_MOMENTS];
        size_t count = 0;
        for (size_t moment = 0; moment < moment_count; moment++)
            if (!isnan(each[moment * window->count + i]))
                heard[count++] = each[moment * window->count + i];
        thock_sort(heard, count);
        levels[i] = count < MIN_MOMENTS ? 0 : (float)heard[(size_t)(share * (double)(count - 1))];
    }
    free(each);
    return true;
}
