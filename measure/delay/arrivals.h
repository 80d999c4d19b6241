/* The separate paths in an impulse response. */
#ifndef MEASURE_DELAY_ARRIVALS_H
#define MEASURE_DELAY_ARRIVALS_H

#include "measure/delay/onset.h"

enum { DELAY_MAX_ARRIVALS = 16, DELAY_PLOT_POINTS = 1000 };

typedef struct {
    double after_frames; /* the strongest path's direct sound; negative if before */
    double level_db;     /* against the strongest path */
    size_t channel;      /* from 0 */
} delay_arrival;

/* The impulse response around the arrivals: the largest value in each step, with a peak of 1. */
typedef struct {
    double after_frames, step_frames;
    float values[DELAY_PLOT_POINTS];
    size_t count;
} delay_plot;

typedef struct {
    delay_arrival items[DELAY_MAX_ARRIVALS]; /* the main path, then the others by level */
    size_t count;
    delay_plot plot;
} delay_paths;

void delay_add_path(delay_paths *paths, delay_arrival arrival);

/* Lists the path of `main`, whose direct sound is put at `direct_lag`, and the others down to
 * 30 dB below it. `response` is the deconvolved one, and `pair` is whitened. */
void delay_list_paths(const delay_pair *pair, const delay_response *correlation,
                      const delay_response *response, thock_span lags, delay_onset main,
                      double direct_lag, delay_paths *paths);

/* Fills paths->plot from a correlation. */
void delay_plot_paths(const delay_response *response, double direct_lag, delay_paths *paths);

#endif
