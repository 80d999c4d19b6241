/* The Fourier transform of real samples, over KissFFT. */
#ifndef MEASURE_DSP_FFT_H
#define MEASURE_DSP_FFT_H

#include <stddef.h>

typedef struct {
    float re, im;
} thock_bin;

/* A plan for one size. One thread at a time may use it. */
typedef struct thock_fft thock_fft;

/* The smallest fast size that holds `min_frames`. */
size_t thock_fft_size(size_t min_frames);

/* `size` is even. NULL when memory runs out. */
thock_fft *thock_fft_create(size_t size);
void thock_fft_destroy(thock_fft *fft);

/* Room for the size / 2 + 1 bins of a spectrum, zeroed. The caller frees it. */
thock_bin *thock_new_bins(size_t size);

/* Pads `count` samples with zeros to the plan's size. */
void thock_fft_forward(thock_fft *fft, const float *samples, size_t count, thock_bin *bins);

/* Undoes thock_fft_forward. The samples belong to the plan, and last until its next use. */
float *thock_fft_inverse(thock_fft *fft, const thock_bin *bins);

static inline float thock_bin_power(thock_bin bin)
{
    return bin.re * bin.re + bin.im * bin.im;
}

/* One bin of a cross-spectrum: the conjugate of `reference`, times `recording`. */
static inline thock_bin thock_bin_cross(thock_bin reference, thock_bin recording)
{
    return (thock_bin){reference.re * recording.re + reference.im * recording.im,
                       reference.re * recording.im - reference.im * recording.re};
}

static inline thock_bin thock_bin_scaled(thock_bin bin, float gain)
{
    return (thock_bin){gain * bin.re, gain * bin.im};
}

#endif
