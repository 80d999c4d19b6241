/* A whole signal's spectrum, and its power and gain in bands. */
#ifndef MEASURE_DSP_SPECTRUM_H
#define MEASURE_DSP_SPECTRUM_H

#include "measure/dsp/fft.h"
#include "measure/dsp/signal.h"

/* Like a signal, it is {0} when memory ran out, and may be passed on as such. */
typedef struct {
    thock_bin *bins;
    size_t bin_count;
    int64_t first; /* the frame that phases count from */
    thock_fft *fft;
} thock_spectrum;

/* Pads the signal with zeros to `min_frames` or more. */
thock_spectrum thock_spectrum_of(thock_signal signal, size_t min_frames);
void thock_spectrum_free(thock_spectrum *spectrum);

/* A new signal. The transform is circular: what lies before `first` is read from its end. */
thock_signal thock_spectrum_to_signal(const thock_spectrum *spectrum, thock_span span);

/* Bands are of equal width, and together reach from 0 to half the sample rate. */

/* The mean power of the bins in each band. */
void thock_band_powers(const thock_bin *bins, size_t bin_count, double *powers, size_t band_count);

/* Scales the bins, by gains that run in straight lines between the bands' centres. */
void thock_apply_band_gains(thock_bin *bins, size_t bin_count, const double *gains,
                            size_t band_count);

#endif
