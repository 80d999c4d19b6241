#include "measure/dsp/rank.h"

#include "calib/support/summary.h"
#include "calib/support/units.h"

#include <string.h>

enum { NOISE_POINTS = 1024 }; /* gives the floor to some 3% */

double thock_noise_floor(thock_signal envelope, thock_span span, double quantile)
{
    double levels[NOISE_POINTS];
    for (int64_t i = 0; i < NOISE_POINTS; i++)
        levels[i] =
            thock_signal_at(envelope, span.first + i * (span.end - span.first) / NOISE_POINTS);
    thock_sort(levels, NOISE_POINTS);
    /* The envelope of normal noise has Rayleigh's distribution. */
    return levels[(size_t)(quantile * NOISE_POINTS)] / sqrt(-2 * log(1 - quantile));
}

size_t thock_keep_best(void *items, size_t count, size_t capacity, const void *item,
                       size_t item_bytes, const double *score)
{
    char *bytes = items;
    size_t score_at = (size_t)((const char *)score - (const char *)item), place = count;
    for (; place > 0; place--) {
        double other;
        memcpy(&other, bytes + (place - 1) * item_bytes + score_at, sizeof other);
        if (!(other < *score))
            break;
    }
    count = min_size(count + 1, capacity);
    if (place < count) {
        char *slot = bytes + place * item_bytes;
        memmove(slot + item_bytes, slot, (count - 1 - place) * item_bytes);
        memcpy(slot, item, item_bytes);
    }
    return count;
}
