/* Seeded random numbers, the same on every system (SplitMix64). Real-time safe. */
#ifndef CALIB_SUPPORT_RANDOM_H
#define CALIB_SUPPORT_RANDOM_H

#include "calib/support/units.h"

typedef struct {
    uint64_t state; /* any value is a seed */
} thock_random;

static inline uint64_t thock_random_bits(thock_random *random)
{
    uint64_t bits = random->state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

static inline size_t thock_random_below(thock_random *random, size_t limit)
{
    return (size_t)(thock_random_bits(random) % limit);
}

static inline double thock_random_between(thock_random *random, double low, double high)
{
    return low + (high - low) * (double)(thock_random_bits(random) >> 11) * 0x1p-53;
}

/* Mean 0, SD 1. */
static inline double thock_random_normal(thock_random *random)
{
    double radius = sqrt(-2 * log(1 - thock_random_between(random, 0, 1)));
    return radius * cos(thock_random_between(random, 0, 2 * THOCK_PI));
}

#endif
