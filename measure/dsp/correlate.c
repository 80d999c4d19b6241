#include "measure/dsp/correlate.h"

#include "calib/support/units.h"
#include "measure/dsp/fft.h"
#include "measure/dsp/spectrum.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_DIRECT_LAGS = 160, /* up to here, plain sums are quicker than transforms */
    MIN_BLOCK_FRAMES = 4096,
    ENVELOPE_GUARD_FRAMES = 256, /* keeps one end from wrapping into the other */
};

struct thock_correlator {
    size_t size; /* 0 when there are too few lags to need a transform */
    thock_fft *fft;
    thock_bin *played, *heard, *sum;
    thock_signal window;
};

thock_correlator *thock_correlator_create(size_t usual_reference_frames, size_t max_lags)
{
    thock_correlator *correlator = calloc(1, sizeof *correlator);
    if (!correlator || max_lags <= MAX_DIRECT_LAGS)
        return correlator;
    size_t block_frames =
        min_size(usual_reference_frames + 1, max_size(3 * max_lags, MIN_BLOCK_FRAMES));
    size_t size = thock_fft_size(block_frames + max_lags);
    *correlator = (thock_correlator){
        .size = size,
        .fft = thock_fft_create(size),
        .played = thock_new_bins(size),
        .heard = thock_new_bins(size),
        .sum = thock_new_bins(size),
        .window = thock_signal_new((thock_span){0, (int64_t)size}),
    };
    if (correlator->fft && correlator->played && correlator->heard && correlator->sum &&
        correlator->window.samples)
        return correlator;
    thock_correlator_destroy(correlator);
    return NULL;
}

void thock_correlator_destroy(thock_correlator *correlator)
{
    if (!correlator)
        return;
    thock_fft_destroy(correlator->fft);
    free(correlator->played);
    free(correlator->heard);
    free(correlator->sum);
    thock_signal_free(&correlator->window);
    free(correlator);
}

static void add_cross_spectrum(thock_correlator *correlator, thock_signal block,
                               thock_signal recording, int64_t first_lag)
{
    correlator->window.first = block.first + first_lag;
    thock_signal_fill(correlator->window, recording);
    thock_fft_forward(correlator->fft, block.samples, block.count, correlator->played);
    thock_fft_forward(correlator->fft, correlator->window.samples, correlator->size,
                      correlator->heard);
    for (size_t bin = 0; bin <= correlator->size / 2; bin++) {
        thock_bin cross = thock_bin_cross(correlator->played[bin], correlator->heard[bin]);
        correlator->sum[bin].re += cross.re;
        correlator->sum[bin].im += cross.im;
    }
}

/* The part of the reference that meets the recording at one of the lags. */
static thock_signal part_in_reach(thock_signal reference, thock_signal recording, thock_span lags)
{
    thock_span heard = thock_signal_span(recording);
    return thock_signal_view(reference,
                             (thock_span){heard.first - lags.end, heard.end - lags.first});
}

void thock_correlator_run(thock_correlator *correlator, thock_signal reference,
                          thock_signal recording, thock_signal result)
{
    if (!correlator->sum || result.count <= MAX_DIRECT_LAGS) {
        for (size_t i = 0; i < result.count; i++)
            result.samples[i] = (float)thock_signal_dot(
                thock_signal_shifted(reference, result.first + (int64_t)i), recording);
        return;
    }
    thock_span whole =
        thock_signal_span(part_in_reach(reference, recording, thock_signal_span(result)));
    int64_t block_frames = (int64_t)(correlator->size - result.count);
    memset(correlator->sum, 0, (correlator->size / 2 + 1) * sizeof *correlator->sum);
    for (int64_t first = whole.first; first < whole.end; first += block_frames) {
        thock_signal block =
            thock_signal_view(reference, (thock_span){first, first + block_frames});
        add_cross_spectrum(correlator, block, recording, result.first);
    }
    memcpy(result.samples, thock_fft_inverse(correlator->fft, correlator->sum),
           result.count * sizeof *result.samples);
}

thock_signal thock_correlate(thock_signal reference, thock_signal recording, thock_span lags)
{
    if (!reference.samples || !recording.samples)
        return (thock_signal){0};
    thock_correlator *correlator = thock_correlator_create(
        part_in_reach(reference, recording, lags).count, thock_span_frames(lags));
    thock_signal result = correlator ? thock_signal_new(lags) : (thock_signal){0};
    if (result.samples)
        thock_correlator_run(correlator, reference, recording, result);
    thock_correlator_destroy(correlator);
    return result;
}

thock_signal thock_convolve(thock_signal signal, thock_signal response, thock_span span)
{
    if (!response.samples)
        return (thock_signal){0};
    thock_span taps = thock_signal_span(response);
    thock_signal reversed = thock_signal_new((thock_span){1 - taps.end, 1 - taps.first});
    for (size_t i = 0; i < reversed.count; i++)
        reversed.samples[i] = response.samples[response.count - 1 - i];
    thock_signal result = thock_correlate(reversed, signal, span);
    thock_signal_free(&reversed);
    return result;
}

thock_signal thock_quadrature(thock_signal signal)
{
    thock_spectrum spectrum = thock_spectrum_of(signal, signal.count + ENVELOPE_GUARD_FRAMES);
    for (size_t bin = 0; bin < spectrum.bin_count; bin++) {
        thock_bin turned = {spectrum.bins[bin].im, -spectrum.bins[bin].re};
        spectrum.bins[bin] = bin == 0 || bin + 1 == spectrum.bin_count ? (thock_bin){0} : turned;
    }
    thock_signal quadrature = thock_spectrum_to_signal(&spectrum, thock_signal_span(signal));
    thock_spectrum_free(&spectrum);
    return quadrature;
}

thock_signal thock_envelope(thock_signal signal)
{
    thock_signal envelope = thock_quadrature(signal);
    for (size_t i = 0; i < envelope.count; i++) {
        double in_phase = signal.samples[i];
        double quadrature = envelope.samples[i];
        envelope.samples[i] = (float)sqrt(in_phase * in_phase + quadrature * quadrature);
    }
    return envelope;
}
