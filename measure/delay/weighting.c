#include "measure/delay/weighting.h"

#include "calib/support/summary.h"
#include "measure/dsp/spectrum.h"

#include <stdlib.h>
#include <string.h>

static const double NARROWEST_BAND_HZ = 2;
static const double LOWEST_HZ = 20;
/* Shares of the sample rate. Above them, converters and interpolation are no longer exact. */
static const double FADE_FROM = 0.42, FADE_TO = 0.45;
static const double DEEPEST_WHITENING = 1e-6;  /* in power: 60 dB, as in 16-bit music */
static const double LOUDEST_INTERFERENCE = 10; /* over a band's expected power: more is held down */
static const double BAND_LIMIT =
    1e-3; /* of a tone's power: its edges need the bands down to this */
enum { MIN_BANDS = 16, FRAMES_PER_BAND = 24 };

delay_bands delay_new_bands(size_t frames, double sample_rate)
{
    size_t count = max_size(MIN_BANDS, min_size((size_t)(sample_rate / 2 / NARROWEST_BAND_HZ),
                                                frames / FRAMES_PER_BAND));
    double *block = calloc(3 * count, sizeof *block);
    return block ? (delay_bands){count, sample_rate, block, block + count, block + 2 * count}
                 : (delay_bands){0};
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

/* A weighted median: each band is drawn as often as the reference's amplitude there says. */
double delay_typical_power_gain(delay_bands *bands)
{
    double least_power = DEEPEST_WHITENING * typical_power(bands), total = 0, due = 0;
    if (!(least_power > 0))
        return 0;
    for (size_t band = 0; band < bands->count; band++)
        total += sqrt(bands->reference[band]);
    size_t drawn = 0;
    for (size_t band = 0; band < bands->count; band++) {
        due += sqrt(bands->reference[band]) / total * (double)bands->count;
        while ((double)drawn + 0.5 < due)
            bands->gains[drawn++] = bands->recording[band] / (bands->reference[band] + least_power);
    }
    return thock_median(bands->gains, drawn);
}

void delay_choose_whitening(delay_bands *bands)
{
    double typical = typical_power(bands), ratio = delay_typical_power_gain(bands);
    memcpy(bands->gains, bands->recording, bands->count * sizeof *bands->gains);
    /* Where the reference is weaker than this, lifting it would lift only noise. */
    double floor_power =
        fmax(DEEPEST_WHITENING * typical, thock_median(bands->gains, bands->count) / ratio);
    for (size_t band = 0; band < bands->count; band++) {
        double share_of_rate = ((double)band + 0.5) / (double)bands->count / 2;
        double usable = clamp((FADE_TO - share_of_rate) / (FADE_TO - FADE_FROM), 0, 1);
        double expected = bands->reference[band] + floor_power;
        double excess = fmax(1, bands->recording[band] / (LOUDEST_INTERFERENCE * ratio * expected));
        bool is_heard = ratio > 0 && share_of_rate * bands->sample_rate >= LOWEST_HZ;
        bands->gains[band] = is_heard ? usable * sqrt(typical / expected / sqrt(excess)) : 0;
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
    delay_bands bands =
        delay_new_bands(min_size(pair->reference.count, pair->recording.count), pair->sample_rate);
    size_t ringing = 2 * bands.count;
    thock_spectrum played = thock_spectrum_of(pair->reference, pair->reference.count + 2 * ringing);
    thock_spectrum heard = thock_spectrum_of(pair->recording, pair->recording.count + ringing);
    if (bands.reference && played.bins && heard.bins) {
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
    free(bands.reference);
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
