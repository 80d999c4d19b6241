/* Order statistics of a list of numbers. */
#ifndef CALIB_SUPPORT_SUMMARY_H
#define CALIB_SUPPORT_SUMMARY_H

#include <stddef.h>

/* With n = 0 the rest is NaN. p95 is by nearest rank; sd divides by n - 1, and is 0 for n = 1. */
typedef struct {
    size_t n;
    double min, median, p95, max, sd;
} thock_summary;

/* Each of these sorts `values` in place. None takes NaN. */
void thock_sort(double *values, size_t count);
thock_summary thock_summarize(double *values, size_t count);
double thock_median(double *values, size_t count);

/* Shell sort, for some hundreds of values. Unlike qsort, it never allocates: real-time safe. */
void thock_small_sort(double *values, size_t count);

/* The SD of normal data, from the median distance to `centre`, so that outliers do not move it.
 * Overwrites `values` with those distances. */
double thock_robust_sd(double *values, size_t count, double centre);

#endif
