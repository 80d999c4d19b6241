#include "measure/delay/deconvolve.h"

#include "measure/delay/weighting.h"
#include "measure/dsp/correlate.h"
#include "measure/dsp/spectrum.h"

#include <stdlib.h>

static const double BEFORE_MS = 400; /* of the response ahead of its peak: an arena's length */
/* A path's early sound is brief and its noise is not, so the division can go deeper than the
 * noise by about the ratio of their lengths. */
static const double DEPTH = 0.03;
static const double LEAST_GAIN = 1e-3; /* of the highest: deeper stop bands only slow the pulse */
static const double GATE_MS = 2.7;
static const double CHANCE_EXCESS = 1.7, LEAST_CLEARNESS = 0.05;
/* Shares of the sample rate. A gentle end keeps a delay between two frames from ringing. */
static const double FADE_FROM = 0.3, FADE_TO = 0.45;
enum { SOUND_GATES_EACH_SIDE = 3, MAX_GATE_BANDS = 256 };

/* Turns `heard` into the response, and `played` into the real gain that each bin was left with. */
static bool divide(thock_spectrum *played, thock_spectrum *heard, size_t frames, double sample_rate)
{
    delay_bands bands;
    bool ok = delay_bands_init(&bands, frames, sample_rate);
    if (ok) {
        thock_band_powers(played->bins, played->bin_count, bands.reference, bands.count);
        thock_band_powers(heard->bins, heard->bin_count, bands.recording, bands.count);
        double power_gain = delay_typical_power_gain(&bands);
        for (size_t bin = 0; bin < played->bin_count; bin++) {
            /* All that was heard may be noise, so hum and other strangers need no rule. */
            double noise = bands.recording[bin * bands.count / played->bin_count] / power_gain;
            double power = thock_bin_power(played->bins[bin]), divisor = power + DEPTH * noise;
            double scale = divisor > 1e-30 ? 1 / divisor : 0;
            heard->bins[bin] = thock_bin_scaled(
                thock_bin_cross(played->bins[bin], heard->bins[bin]), (float)scale);
            played->bins[bin] = (thock_bin){(float)(power * scale), 0};
        }
        heard->first -= played->first;
        played->first = 0;
    }
    delay_bands_free(&bands);
    return ok;
}

/* The mean power in each band of the response at `lags`, through gates of twice `band_count`. */
static bool measure_bands(thock_signal response, thock_span lags, size_t band_count, double *powers)
{
    thock_fft *fft = thock_fft_create(2 * band_count);
    if (!fft)
        return false;
    float samples[2 * MAX_GATE_BANDS];
    thock_bin bins[MAX_GATE_BANDS + 1];
    size_t gates = thock_span_frames(lags) / band_count + 1;
    for (size_t gate = 0; gate < gates; gate++) {
        thock_signal part = {samples, lags.first + ((int64_t)gate - 1) * (int64_t)band_count,
                             2 * band_count};
        thock_signal_fill(part, response);
        thock_signal_fade(part, band_count);
        thock_fft_forward(fft, samples, part.count, bins);
        for (size_t band = 0; band < band_count; band++)
            powers[band] +=
                ((double)thock_bin_power(bins[band]) + thock_bin_power(bins[band + 1])) /
                (double)gates;
    }
    thock_fft_destroy(fft);
    return true;
}

/* Wiener's gains: they fade the bands in which the path's sound at `lag` is lost in noise.
 * Before `edge` the reference's start meets no recording, so any band that it alone holds would
 * seem free of noise there. */
static bool fade_noisy_bands(thock_spectrum *gains, thock_spectrum *response, thock_span lags,
                             int64_t lag, int64_t edge, double sample_rate)
{
    size_t count =
        min_size(thock_fft_size((size_t)frames_from_ms(GATE_MS, sample_rate)) / 2, MAX_GATE_BANDS);
    int64_t reach = SOUND_GATES_EACH_SIDE * (int64_t)count;
    thock_span ahead = {lags.first, lag - whole_frames(DELAY_PATH_MS, sample_rate)};
    if (edge > ahead.first && edge + 2 * reach < lag)
        ahead.first = edge + (int64_t)count;
    if (ahead.end < ahead.first + reach)
        ahead.end = ahead.first + (lag - ahead.first) / 2;

    double sound[MAX_GATE_BANDS] = {0}, noise[MAX_GATE_BANDS] = {0}, weights[MAX_GATE_BANDS];
    thock_signal wave = thock_spectrum_to_signal(response, lags);
    bool ok = wave.samples && measure_bands(wave, thock_span_around(lag, reach), count, sound) &&
              measure_bands(wave, ahead, count, noise);
    thock_signal_free(&wave);
    for (size_t band = 0; band < count; band++) {
        double clearness = clamp(sound[band] / noise[band] - CHANCE_EXCESS, LEAST_CLEARNESS, 1e9);
        double share_of_rate = ((double)band + 0.5) / (double)count / 2;
        double usable = clamp((FADE_TO - share_of_rate) / (FADE_TO - FADE_FROM), 0, 1);
        weights[band] = clearness / (clearness + 1) * usable * usable * (3 - 2 * usable);
    }
    thock_apply_band_gains(response->bins, response->bin_count, weights, count);
    thock_apply_band_gains(gains->bins, gains->bin_count, weights, count);
    return ok;
}

/* Turns both by the minimum phase that goes with `gains`: the Hilbert transform of their logarithm,
 * taken through the cepstrum. */
static bool turn_to_minimum_phase(thock_spectrum *gains, thock_spectrum *response)
{
    size_t size = 2 * (gains->bin_count - 1);
    thock_bin *logs = thock_new_bins(size);
    if (!logs)
        return false;
    float highest = 1e-20F;
    for (size_t bin = 0; bin < gains->bin_count; bin++)
        highest = fmaxf(highest, gains->bins[bin].re);
    for (size_t bin = 0; bin < gains->bin_count; bin++)
        logs[bin].re = logf(gains->bins[bin].re / highest + (float)LEAST_GAIN);
    float *cepstrum = thock_fft_inverse(gains->fft, logs);
    thock_fft_forward(gains->fft, cepstrum, size / 2, logs);
    for (size_t bin = 0; bin < gains->bin_count; bin++) {
        thock_bin turn_back = {cosf(2 * logs[bin].im), -sinf(2 * logs[bin].im)};
        gains->bins[bin] = thock_bin_cross(turn_back, gains->bins[bin]);
        response->bins[bin] = thock_bin_cross(turn_back, response->bins[bin]);
    }
    free(logs);
    return true;
}

/* A recording that starts just before the sound has no noise to show ahead of that. */
static int64_t first_shown_lag(const delay_pair *pair, int64_t lag)
{
    const double least_share = 0.9;
    double spare = (1 - least_share) * thock_signal_energy(pair->reference);
    size_t frame = 0;
    for (; frame < pair->reference.count && spare > 0; frame++)
        spare -= (double)pair->reference.samples[frame] * pair->reference.samples[frame];
    int64_t shown = pair->recording.first - (pair->reference.first + (int64_t)frame);
    int64_t wanted = lag - whole_frames(BEFORE_MS, pair->sample_rate);
    return shown > wanted ? shown : wanted;
}

static delay_response response_from(const thock_spectrum *spectrum, thock_span lags,
                                    double sample_rate)
{
    thock_signal wave = thock_spectrum_to_signal(spectrum, lags);
    return (delay_response){wave, thock_envelope(wave), sample_rate, 0};
}

bool delay_deconvolve(const delay_pair *pair, int64_t lag, thock_span lags,
                      delay_deconvolution *result)
{
    *result = (delay_deconvolution){0};
    double rate = pair->sample_rate;
    int64_t length = whole_frames(DELAY_PATH_MS, rate);
    delay_pair near = {delay_covered_reference(pair, lag), pair->recording, rate};
    thock_span around = {first_shown_lag(&near, lag), lag + 3 * length};
    lags = (thock_span){lags.first - length < around.first ? lags.first - length : around.first,
                        lags.end + 3 * length};
    thock_span span = delay_arrival_span(near.reference, lags, rate);
    near.recording = thock_signal_view(pair->recording, span);

    thock_spectrum gains = thock_spectrum_of(near.reference, thock_span_frames(span));
    thock_spectrum response = gains;
    response.first = near.recording.first;
    response.bins = gains.bins ? thock_new_bins(2 * (gains.bin_count - 1)) : NULL;
    if (response.bins)
        thock_fft_forward(gains.fft, near.recording.samples, near.recording.count, response.bins);
    if (response.bins && divide(&gains, &response, near.reference.count, rate) &&
        fade_noisy_bands(&gains, &response, around, lag,
                         near.recording.first - near.reference.first, rate) &&
        turn_to_minimum_phase(&gains, &response)) {
        result->wide = response_from(&response, lags, rate);
        result->pulse = response_from(&gains, thock_span_around(0, length), rate);
        result->path = (delay_response){thock_signal_view(result->wide.wave, around),
                                        thock_signal_view(result->wide.envelope, around), rate, 0};
    }
    free(response.bins);
    thock_spectrum_free(&gains);
    return result->wide.envelope.samples && result->pulse.envelope.samples;
}

void delay_deconvolution_free(delay_deconvolution *result)
{
    delay_response_free(&result->wide);
    delay_response_free(&result->pulse);
}
