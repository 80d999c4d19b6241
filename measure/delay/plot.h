/* An impulse response, made small enough to be drawn. */
#ifndef MEASURE_DELAY_PLOT_H
#define MEASURE_DELAY_PLOT_H

#include "measure/delay/estimate.h"

/* Fills estimate->plot so that it shows all of the estimate's arrivals. */
void delay_plot_response(thock_signal wave, double direct_lag, double sample_rate,
                         delay_estimate *estimate);

#endif
