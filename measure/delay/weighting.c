#include "measure/delay/weighting.h"

#include "measure/dsp/spectrum.h"

#include <stdlib.h>

static const double NARROWEST_BAND_HZ = 2;
static const double LOWEST_HZ = 20;
/* Shares of the sample rate. Above them, converters and interpolation are no longer exact. */
static const double FADE_FROM = 0.42, FADE_TO = 0.45;
static const double DEEPEST_WHITENING = 1e-6; /* in power, as are the next two */
static const double LOUDEST_STRANGER = 10;
static const double BAND_LIMIT = 1e-3;
enum { MIN_BANDS = 16, FRAMES_PER_BAND = 24 };

struct ranked_band {
    double value, weight;
};

bool delay_bands_init(delay_bands *bands, size_t frames, double sample_rate)
{
    size_t count =
        min_size((size_t)(sample_rate / 2 / NARROWEST_BAND_HZ), frames / FRAMES_PER_BAND);
    count = max_size(count, MIN_BANDS);
    *bands = (delay_bands){count,
                           sample_rate,
                           calloc(count, sizeof(double)),
                           calloc(count, sizeof(double)),
                           calloc(count, sizeof(double)),
                           calloc(count, sizeof *bands->ranking)};
    return bands->reference && bands->recording && bands->gains && bands->ranking;
}

void delay_bands_free(delay_bands *bands)
{
    free(bands->reference);
    free(bands->recording);
    free(bands->gains);
    free(bands->ranking);
}

static int compare_bands(const void *a, const void *b)
{
    double left = ((const struct ranked_band *)a)->value;
    double right = ((const struct ranked_band *)b)->value;
    return (left > right) - (left < right);
}

static double weighted_median(struct ranked_band *ranking, size_t count)
{
    qsort(ranking, count, sizeof *ranking, compare_bands);
    double half = 0;
    for (size_t i = 0; i < count; i++)
        half += ranking[i].weight / 2;
    size_t middle = 0;
    while (middle + 1 < count && (half -= ranking[middle].weight) > 0)
        middle++;
    return ranking[middle].value;
}

/* The reference's power where its energy lies. */
static double typical_power(const delay_bands *bands)
{
    double sum = 0, squares = 0;
    for (size_t band = 0; band < bands->count; band++) {
        sum += bands->reference[band];
        squares += bands->reference[band] * bands->reference[band];
    }
    return sum > 0 ? squares / sum : 0;
}

double delay_typical_power_gain(delay_bands *bands)
{
    double least_power = DEEPEST_WHITENING * typical_power(bands);
    if (!(least_power > 0))
        return 0;
    for (size_t band = 0; band < bands->count; band++)
        bands->ranking[band] =
            (struct ranked_band){bands->recording[band] / (bands->reference[band] + least_power),
                                 sqrt(bands->reference[band])};
    return weighted_median(bands->ranking, bands->count);
}

static double median_recorded_power(delay_bands *bands)
{
    for (size_t band = 0; band < bands->count; band++)
        bands->ranking[band] = (struct ranked_band){bands->recording[band], 1};
    return weighted_median(bands->ranking, bands->count);
}

static double usable_share(const delay_bands *bands, size_t band)
{
    double share_of_rate = ((double)band + 0.5) / (double)bands->count / 2;
    if (share_of_rate * bands->sample_rate < LOWEST_HZ)
        return 0;
    return clamp((FADE_TO - share_of_rate) / (FADE_TO - FADE_FROM), 0, 1);
}

void delay_choose_whitening(delay_bands *bands)
{
    double typical = typical_power(bands);
    double ratio = delay_typical_power_gain(bands);
    /* Where the reference is weaker than this, lifting it would lift only noise. */
    double floor_power =
        ratio > 0 ? fmax(DEEPEST_WHITENING * typical, median_recorded_power(bands) / ratio) : 0;
    for (size_t band = 0; band < bands->count; band++) {
        if (!(floor_power > 0)) {
            bands->gains[band] = 0; /* one of the two is silent */
            continue;
        }
        double expected = bands->reference[band] + floor_power;
        double excess = fmax(1, bands->recording[band] / (LOUDEST_STRANGER * ratio * expected));
        bands->gains[band] = usable_share(bands, band) * sqrt(typical / expected / sqrt(excess));
    }
}

static void choose_band_limit(delay_bands *bands)
{
    double limit = BAND_LIMIT * typical_power(bands);
    for (size_t band = 0; band < bands->count; band++) {
        double power = bands->reference[band];
        bands->gains[band] = power > 0 ? sqrt(power / (power + limit)) : 0;
    }
}

/* The reference keeps the filter's ringing, or a short click would lose its shape. The recording
 * keeps its span, which says what was heard at all. */
static delay_pair filtered(const delay_pair *pair, void (*choose_gains)(delay_bands *))
{
    delay_pair result = {.sample_rate = pair->sample_rate};
    delay_bands bands;
    bool ok = delay_bands_init(&bands, min_size(pair->reference.count, pair->recording.count),
                               pair->sample_rate);
    size_t ringing = 2 * bands.count;
    thock_spectrum played = thock_spectrum_of(pair->reference, pair->reference.count + 2 * ringing);
    thock_spectrum heard = thock_spectrum_of(pair->recording, pair->recording.count + ringing);
    if (ok && played.bins && heard.bins) {
        thock_band_powers(played.bins, played.bin_count, bands.reference, bands.count);
        thock_band_powers(heard.bins, heard.bin_count, bands.recording, bands.count);
        choose_gains(&bands);
        thock_apply_band_gains(played.bins, played.bin_count, bands.gains, bands.count);
        thock_apply_band_gains(heard.bins, heard.bin_count, bands.gains, bands.count);
        result.reference = thock_spectrum_to_signal(
            &played, thock_span_widened(thock_signal_span(pair->reference), (int64_t)ringing));
        result.recording = thock_spectrum_to_signal(&heard, thock_signal_span(pair->recording));
    }
    thock_spectrum_free(&heard);
    thock_spectrum_free(&played);
    delay_bands_free(&bands);
    return result;
}

delay_pair delay_whitened(const delay_pair *pair)
{
    return filtered(pair, delay_choose_whitening);
}

delay_pair delay_band_limited(const delay_pair *pair)
{
    return filtered(pair, choose_band_limit);
}
