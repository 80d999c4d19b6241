/* One figure from what a driver reports in every callback: the median of the means of windows. A
 * mean takes out the sawtooth of the server's block, and the median any stretch of bad readings. */
#ifndef MEASURE_DEVICE_STEADY_FIGURE_H
#define MEASURE_DEVICE_STEADY_FIGURE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

enum { STEADY_FIGURE_WINDOWS = 128 };

/* {0} has had no reading. One thread adds, and any other reads. */
typedef struct {
    double sum, filled_ms; /* of the window in progress */
    _Atomic double means[STEADY_FIGURE_WINDOWS];
    atomic_size_t windows, forgotten;
} steady_figure;

/* Real-time safe. A NaN is passed over, and an xrun spoils the window in progress. */
void steady_figure_add(steady_figure *figure, double reading, double block_ms, bool xrun);

/* Any thread. Keeps only the latest windows, which a stream that has just settled had calm. */
void steady_figure_forget_start(steady_figure *figure);

/* NaN before the first window is full. `scatter`, which may be NULL, is how far from it a window
 * may lie. */
double steady_figure_read(const steady_figure *figure, double *scatter);

#endif
