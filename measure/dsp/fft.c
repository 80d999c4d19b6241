#include "measure/dsp/fft.h"

#include <kiss_fftr.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(sizeof(thock_bin) == sizeof(kiss_fft_cpx), "KissFFT must be its float build");

struct thock_fft {
    size_t size;
    kiss_fftr_cfg plan;
    float *samples;
    thock_bin *turned; /* room for the inverse to work in */
};

size_t thock_fft_size(size_t min_frames)
{
    /* KissFFT is quickest in radix 4, so allow just one factor of 3 or 5. */
    for (size_t power = 4;; power *= 2)
        for (size_t quarters = 4; quarters <= 6; quarters++)
            if (power * quarters >= min_frames)
                return power * quarters;
}

thock_fft *thock_fft_create(size_t size)
{
    thock_fft *fft = size <= INT_MAX ? calloc(1, sizeof *fft) : NULL;
    if (!fft)
        return NULL;
    fft->size = size;
    fft->plan = kiss_fftr_alloc((int)size, 0, NULL, NULL);
    fft->turned = malloc((size / 2 + 1) * sizeof *fft->turned);
    fft->samples = malloc(size * sizeof *fft->samples);
    if (fft->plan && fft->turned && fft->samples)
        return fft;
    thock_fft_destroy(fft);
    return NULL;
}

void thock_fft_destroy(thock_fft *fft)
{
    if (!fft)
        return;
    kiss_fftr_free(fft->plan);
    free(fft->turned);
    free(fft->samples);
    free(fft);
}

thock_bin *thock_new_bins(size_t size)
{
    return calloc(size / 2 + 1, sizeof(thock_bin));
}

void thock_fft_forward(thock_fft *fft, const float *samples, size_t count, thock_bin *bins)
{
    memmove(fft->samples, samples, count * sizeof *samples);
    memset(fft->samples + count, 0, (fft->size - count) * sizeof *samples);
    kiss_fftr(fft->plan, fft->samples, (kiss_fft_cpx *)bins);
}

/* Writes the Hartley transform that goes with `bins`, times `scale`. */
static void unfold(const thock_bin *bins, size_t size, float scale, float *values)
{
    values[0] = scale * bins[0].re;
    values[size / 2] = scale * bins[size / 2].re;
    for (size_t bin = 1; bin < size / 2; bin++) {
        values[bin] = scale * (bins[bin].re - bins[bin].im);
        values[size - bin] = scale * (bins[bin].re + bins[bin].im);
    }
}

/* A plan takes longer to make than to run. Hartley's transform is its own inverse, so one plan
 * serves both ways. */
float *thock_fft_inverse(thock_fft *fft, const thock_bin *bins)
{
    unfold(bins, fft->size, 1, fft->samples);
    kiss_fftr(fft->plan, fft->samples, (kiss_fft_cpx *)fft->turned);
    unfold(fft->turned, fft->size, 1 / (float)fft->size, fft->samples);
    return fft->samples;
}
