/* Order statistics of signals and of candidates. */
#ifndef MEASURE_DSP_RANK_H
#define MEASURE_DSP_RANK_H

#include "measure/dsp/signal.h"

/* The SD of the noise under an envelope, from the level that `quantile` of `span` stays below:
 * 0.5 beside a few peaks, less where most of the span may hold sound. */
double thock_noise_floor(thock_signal envelope, thock_span span, double quantile);

/* Inserts `item` in `items`, which are in falling order of their double `member`, and drops the
 * last if there would be more than `capacity`. Gives the new count. Of equals, the first leads. */
#define THOCK_KEEP_BEST(items, count, capacity, item, member) \
    thock_keep_best(items, count, capacity, &(item), sizeof(item), &(item).member)
size_t thock_keep_best(void *items, size_t count, size_t capacity, const void *item,
                       size_t item_bytes, const double *score);

#endif
