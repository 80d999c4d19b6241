/* Which frequencies to trust. Both signals of a pair go through the same filter, which delays
 * nothing, so the path between them keeps its delay and its gain. */
#ifndef MEASURE_DELAY_WEIGHTING_H
#define MEASURE_DELAY_WEIGHTING_H

#include "measure/delay/pair.h"

/* The power of both signals in each band, and the filter's gain there. */
typedef struct {
    size_t count;
    double sample_rate;
    double *reference, *recording, *gains;
    struct ranked_band *ranking;
} delay_bands;

/* Bands as narrow as signals of `frames` can resolve. False when memory runs out. */
bool delay_bands_init(delay_bands *bands, size_t frames, double sample_rate);
void delay_bands_free(delay_bands *bands);

/* How much more power the recording usually has than the reference, where that is strong. */
double delay_typical_power_gain(delay_bands *bands);

/* Sets the gains from the powers. They flatten the reference, so that it correlates in one sharp
 * pulse, as far as the noise allows; and they hold down hum, rumble and other loud strangers. */
void delay_choose_whitening(delay_bands *bands);

/* A new pair, so filtered. */
delay_pair delay_whitened(const delay_pair *pair);

/* A new pair with only the frequencies in which the reference is strong. */
delay_pair delay_band_limited(const delay_pair *pair);

#endif
