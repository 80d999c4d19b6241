/* Conversions between the units that names carry. */
#ifndef CALIB_SUPPORT_UNITS_H
#define CALIB_SUPPORT_UNITS_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

#define THOCK_PI 3.14159265358979323846
#define NS_PER_MS INT64_C(1000000)
#define NS_PER_S INT64_C(1000000000)

static inline double ms_from_ns(int64_t ns)
{
    return (double)ns / 1e6;
}

static inline double s_from_ns(int64_t ns)
{
    return (double)ns / 1e9;
}

static inline int64_t ns_from_ms(double ms)
{
    return llround(ms * 1e6);
}

static inline int64_t ns_from_s(double s)
{
    return llround(s * 1e9);
}

static inline double ms_from_frames(double frames, double sample_rate)
{
    return 1000 * frames / sample_rate;
}

static inline double frames_from_ms(double ms, double sample_rate)
{
    return ms * sample_rate / 1000;
}

static inline double gain_from_db(double db)
{
    return pow(10, db / 20);
}

static inline double db_from_gain(double gain)
{
    return 20 * log10(gain);
}

static inline double clamp(double value, double lowest, double highest)
{
    return fmin(fmax(value, lowest), highest);
}

static inline size_t min_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t max_size(size_t a, size_t b)
{
    return a > b ? a : b;
}

#endif
