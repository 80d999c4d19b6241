#ifndef CALIB_TIMING_SMALL_SORT_H
#define CALIB_TIMING_SMALL_SORT_H

#include <stddef.h>

/* Ascending, for some hundreds of values. Unlike qsort, which may allocate, it is real-time safe.
 */
static inline void thock_small_sort(double *values, size_t count)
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

#endif
