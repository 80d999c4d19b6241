#include "measure/dsp/spectrum.h"

#include "calib/support/units.h"

#include <stdlib.h>

thock_spectrum thock_spectrum_of(thock_signal signal, size_t min_frames)
{
    if (!signal.samples)
        return (thock_spectrum){0};
    size_t size = thock_fft_size(max_size(signal.count, min_frames));
    thock_spectrum spectrum = {thock_new_bins(size), size / 2 + 1, signal.first,
                               thock_fft_create(size)};
    if (spectrum.bins && spectrum.fft)
        thock_fft_forward(spectrum.fft, signal.samples, signal.count, spectrum.bins);
    else
        thock_spectrum_free(&spectrum);
    return spectrum;
}

void thock_spectrum_free(thock_spectrum *spectrum)
{
    free(spectrum->bins);
    thock_fft_destroy(spectrum->fft);
    *spectrum = (thock_spectrum){0};
}

thock_signal thock_spectrum_to_signal(const thock_spectrum *spectrum, thock_span span)
{
    if (!spectrum->bins)
        return (thock_signal){0};
    thock_signal signal = thock_signal_new(span);
    const float *samples = thock_fft_inverse(spectrum->fft, spectrum->bins);
    int64_t size = 2 * ((int64_t)spectrum->bin_count - 1);
    int64_t from = ((span.first - spectrum->first) % size + size) % size;
    for (size_t i = 0; i < signal.count; i++) {
        signal.samples[i] = samples[from];
        from = from + 1 < size ? from + 1 : 0;
    }
    return signal;
}

void thock_band_powers(const thock_bin *bins, size_t bin_count, double *powers, size_t band_count)
{
    for (size_t band = 0; band < band_count; band++) {
        size_t first = band * bin_count / band_count;
        size_t end = min_size(max_size((band + 1) * bin_count / band_count, first + 1), bin_count);
        double sum = 0;
        for (size_t bin = first; bin < end; bin++)
            sum += (double)bins[bin].re * bins[bin].re + (double)bins[bin].im * bins[bin].im;
        powers[band] = end > first ? sum / (double)(end - first) : 0;
    }
}

void thock_apply_band_gains(thock_bin *bins, size_t bin_count, const double *gains,
                            size_t band_count)
{
    double bands_per_bin = (double)band_count / ((double)bin_count - 1);
    for (size_t bin = 0; bin < bin_count; bin++) {
        double place = (double)bin * bands_per_bin - 0.5;
        size_t below = place > 0 ? (size_t)place : 0;
        size_t above = min_size(below + 1, band_count - 1);
        double share = place > 0 ? place - (double)below : 0;
        double gain = gains[below] + share * (gains[above] - gains[below]);
        bins[bin] = thock_bin_scaled(bins[bin], (float)gain);
    }
}
