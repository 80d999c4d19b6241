/* The taps of a low-pass filter, or of a delay between frames: a sinc under a window. */
#ifndef MEASURE_DSP_SINC_H
#define MEASURE_DSP_SINC_H

#include <stddef.h>

typedef enum {
    THOCK_WINDOW_HANN,  /* the sharper edge, with a stop band at -44 dB */
    THOCK_WINDOW_KAISER /* a polynomial close to Kaiser's, with one below -70 dB */
} thock_window;

typedef struct {
    double cutoff; /* as a share of half the sample rate */
    double reach;  /* frames from the centre to where the window ends */
    thock_window window;
} thock_sinc;

/* taps[i] is the weight at `first + i` frames from the centre, within the reach. The gain is 1. */
void thock_sinc_taps(thock_sinc sinc, double first, float *taps, size_t count);

#endif
