#include "measure/dsp/fft.h"

#include <kiss_fftr.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(sizeof(thock_bin) == sizeof(kiss_fft_cpx), "KissFFT must be its float build");

struct thock_fft {
    size_t size;
    kiss_fftr_cfg forward, inverse;
    float *samples;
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
    fft->forward = kiss_fftr_alloc((int)size, 0, NULL, NULL);
    fft->inverse = kiss_fftr_alloc((int)size, 1, NULL, NULL);
    fft->samples = malloc(size * sizeof *fft->samples);
    if (fft->forward && fft->inverse && fft->samples)
        return fft;
    thock_fft_destroy(fft);
    return NULL;
}

void thock_fft_destroy(thock_fft *fft)
{
    if (!fft)
        return;
    kiss_fftr_free(fft->forward);
    kiss_fftr_free(fft->inverse);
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
    kiss_fftr(fft->forward, fft->samples, (kiss_fft_cpx *)bins);
}

float *thock_fft_inverse(thock_fft *fft, const thock_bin *bins)
{
    float *samples = fft->samples;
    kiss_fftri(fft->inverse, (const kiss_fft_cpx *)bins, samples);
    float scale = 1 / (float)fft->size;
    for (size_t i = 0; i < fft->size; i++)
        samples[i] *= scale;
    return samples;
}
