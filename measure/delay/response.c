#include "measure/delay/response.h"

#include "calib/support/summary.h"
#include "measure/dsp/correlate.h"
#include "measure/dsp/spectrum.h"

static const double NOISE_MS = 100;
static const double RAYLEIGH_MEDIAN = 1.1774; /* of the envelope of noise whose RMS is 1 */
static const double ROUNDING_NOISE = 1e-6;    /* of float transforms, against the peak */
static const double TAP_SIGMAS = 5;
enum { NOISE_POINTS = 1024, TAP_BLOCK_FRAMES = 32, COLOUR_REACH_FRAMES = 512 };

delay_response delay_response_of(const delay_pair *pair, thock_span lags)
{
    lags.first -= whole_frames(DELAY_PATH_MS + NOISE_MS, pair->sample_rate);
    lags.end += whole_frames(DELAY_PATH_MS, pair->sample_rate);
    thock_signal wave = thock_correlate(pair->reference, pair->recording, lags);
    return (delay_response){wave, thock_envelope(wave), pair->sample_rate, 0};
}

void delay_response_free(delay_response *response)
{
    thock_signal_free(&response->wave);
    thock_signal_free(&response->envelope);
}

double delay_envelope_peak(const delay_response *response, int64_t lag)
{
    double before = delay_level_at(response, lag - 1), after = delay_level_at(response, lag + 1);
    double bend = 2 * delay_level_at(response, lag) - before - after;
    return (double)lag + (bend > 0 ? clamp((after - before) / (2 * bend), -0.5, 0.5) : 0);
}

int64_t delay_climb(const delay_response *response, int64_t lag)
{
    int64_t step = delay_level_at(response, lag + 1) >= delay_level_at(response, lag - 1) ? 1 : -1;
    while (delay_level_at(response, lag + step) > delay_level_at(response, lag))
        lag += step;
    return lag;
}

double delay_noise_in(const delay_response *response, thock_span lags)
{
    double levels[NOISE_POINTS];
    for (int64_t i = 0; i < NOISE_POINTS; i++)
        levels[i] =
            delay_level_at(response, lags.first + i * (lags.end - lags.first) / NOISE_POINTS);
    return thock_median(levels, NOISE_POINTS) / RAYLEIGH_MEDIAN;
}

double delay_noise_before(const delay_response *response, int64_t lag)
{
    int64_t end = lag - whole_frames(DELAY_PATH_MS, response->sample_rate);
    thock_span lags = {end - whole_frames(NOISE_MS, response->sample_rate), end};
    return fmax(delay_noise_in(response, lags),
                fmax(response->least_noise, ROUNDING_NOISE * delay_level_at(response, lag)));
}

void delay_bound_noise(delay_response *response, const delay_pair *pair, int64_t lag)
{
    const double enough_share = 0.7;
    int64_t ahead = lag - whole_frames(DELAY_PATH_MS + NOISE_MS, pair->sample_rate);
    double played = delay_covered_energy(pair, lag);
    if (delay_covered_energy(pair, ahead) >= enough_share * played)
        return;
    thock_signal heard = thock_signal_view(
        pair->recording, thock_span_shifted(thock_signal_span(pair->reference), lag));
    response->least_noise = sqrt(played * thock_signal_energy(heard) / (double)heard.count);
}

thock_signal delay_clear_taps(const delay_response *response, thock_span path)
{
    double threshold =
        TAP_SIGMAS * delay_noise_before(response, delay_strongest_in(response, path));
    thock_signal taps = thock_signal_copy(response->wave, path);
    for (int64_t first = path.first; taps.samples && first < path.end; first += TAP_BLOCK_FRAMES) {
        thock_span block = {first, first + TAP_BLOCK_FRAMES};
        if (delay_level_in(response, thock_span_widened(block, TAP_BLOCK_FRAMES)) < threshold)
            thock_signal_fill(thock_signal_view(taps, block), (thock_signal){0});
    }
    return taps;
}

/* A new signal: the taps without the reference's own colour, which the response carries. */
static thock_signal uncoloured(thock_signal taps, thock_signal reference)
{
    const double weakest_share = 0.02;
    thock_signal colour =
        thock_correlate(reference, reference, thock_span_around(0, COLOUR_REACH_FRAMES));
    thock_signal_fade(colour, COLOUR_REACH_FRAMES);
    thock_span span = thock_span_widened(thock_signal_span(taps), COLOUR_REACH_FRAMES);
    size_t frames = thock_span_frames(span) + colour.count;
    thock_spectrum divisor = thock_spectrum_of(colour, frames);
    thock_spectrum spectrum = thock_spectrum_of(divisor.bins ? taps : (thock_signal){0}, frames);

    double weakest = weakest_share * thock_signal_peak(colour);
    for (size_t bin = 0; divisor.bins && bin < spectrum.bin_count; bin++) {
        double power = hypotf(divisor.bins[bin].re, divisor.bins[bin].im);
        double gain = power > 0 ? power / (power * power + weakest * weakest) : 0;
        spectrum.bins[bin] = thock_bin_scaled(spectrum.bins[bin], (float)gain);
    }
    thock_signal result = thock_spectrum_to_signal(&spectrum, span);
    thock_spectrum_free(&spectrum);
    thock_spectrum_free(&divisor);
    thock_signal_free(&colour);
    return result;
}

void delay_subtract_path(delay_pair *pair, const delay_response *response, thock_span path)
{
    thock_signal taps = delay_clear_taps(response, path);
    thock_signal_replace(&taps, uncoloured(taps, delay_covered_reference(pair, path.first)));
    thock_span reached = thock_signal_span(pair->reference);
    reached = thock_span_overlap((thock_span){reached.first + path.first, reached.end + path.end},
                                 thock_signal_span(pair->recording));
    thock_signal sound = thock_convolve(pair->reference, taps, reached);
    double energy = thock_signal_energy(sound);
    if (energy > 0)
        thock_signal_add(pair->recording, sound,
                         -thock_signal_dot(sound, pair->recording) / energy);
    if (!sound.samples)
        delay_pair_free(pair);
    thock_signal_free(&sound);
    thock_signal_free(&taps);
}

double delay_self_likeness(const delay_pair *pair, thock_span distances)
{
    thock_signal likeness = thock_correlate(pair->reference, pair->reference, distances);
    /* Without the memory to tell, assume the worst. */
    double share =
        likeness.samples ? thock_signal_peak(likeness) / thock_signal_energy(pair->reference) : 1;
    thock_signal_free(&likeness);
    return share;
}
