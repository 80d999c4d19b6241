#include "calib/support/summary.h"

#include <math.h>
#include <stdlib.h>

static const double SD_PER_MEDIAN_DISTANCE = 1.4826;

static int compare(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

void thock_sort(double *values, size_t count)
{
    if (count > 1)
        qsort(values, count, sizeof *values, compare);
}

void thock_small_sort(double *values, size_t count)
{
    for (size_t gap = count / 2; gap > 0; gap = gap == 2 ? 1 : gap / 3) {
        for (size_t next = gap; next < count; next++) {
            double value = values[next];
            size_t place = next;
            for (; place >= gap && values[place - gap] > value; place -= gap)
                values[place] = values[place - gap];
            values[place] = value;
        }
    }
}

double thock_median(double *values, size_t count)
{
    if (count == 0)
        return NAN;
    thock_sort(values, count);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

thock_summary thock_summarize(double *values, size_t count)
{
    if (count == 0)
        return (thock_summary){0, NAN, NAN, NAN, NAN, NAN};
    thock_summary summary = {.n = count, .median = thock_median(values, count)};
    summary.min = values[0];
    summary.max = values[count - 1];
    summary.p95 = values[(95 * count + 99) / 100 - 1];

    double mean = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        mean += values[i] / (double)count;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - mean) * (values[i] - mean);
    summary.sd = count > 1 ? sqrt(squares / (double)(count - 1)) : 0;
    return summary;
}

double thock_robust_sd(double *values, size_t count, double centre)
{
    for (size_t i = 0; i < count; i++)
        values[i] = fabs(values[i] - centre);
    return SD_PER_MEDIAN_DISTANCE * thock_median(values, count);
}
