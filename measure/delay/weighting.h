/* Which frequencies to trust. Both signals of a pair go through the same filter, which delays
 * nothing, so the path between them keeps its delay and its gain. */
#ifndef MEASURE_DELAY_WEIGHTING_H
#define MEASURE_DELAY_WEIGHTING_H

#include "measure/delay/response.h"

/* The power of both signals in each band, and the filter's gain there. */
typedef struct {
    size_t count;
    double sample_rate;
    double *reference, *recording, *gains; /* one block: free `reference` */
} delay_bands;

/* Bands as narrow as signals of `frames` can resolve. With NULL arrays when memory runs out. */
delay_bands delay_new_bands(size_t frames, double sample_rate);

/* The recording's usual power over the reference's, where that is strong. Overwrites the gains. */
double delay_typical_power_gain(delay_bands *bands);

/* Sets the gains from the powers. They flatten the reference, so that it correlates in one sharp
 * peak, as far as the noise allows; and they hold down hum, rumble and other interference. */
void delay_choose_whitening(delay_bands *bands);

/* A new pair, so filtered; and one with only the frequencies in which the reference is strong. */
delay_pair delay_whitened(const delay_pair *pair);
delay_pair delay_band_limited(const delay_pair *pair);

#endif
