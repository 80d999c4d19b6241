/* The figures of a profile that come with a record of how they were found. */
#ifndef CALIB_PROFILE_FIGURES_H
#define CALIB_PROFILE_FIGURES_H

#include "calib/support/error.h"

#include <thock/profile.h>

/* Sets the driver's figure, with the sound server's share in it. NaN leaves it absent. */
void thock_profile_set_reported(thock_profile *profile, double reported_ms, double margin_ms,
                                double queue_ms);

/* Whether `reported` is a driver's figure that was saved without the sound server's share. */
static inline bool thock_profile_has_old_reported(const thock_profile *profile)
{
    return profile->reported.method == THOCK_METHOD_DRIVER && profile->old_reported_ms != 0 &&
           profile->old_reported_ms == profile->reported.ms;
}

/* Adds the warning old_reported_latency if that is so. */
void thock_profile_warn_of_old_reported(const thock_profile *profile, thock_notices *notices);

typedef struct {
    double ms, uncertainty_ms;
    double min_ms, max_ms; /* of all that was read, over every start of the stream */
    size_t starts;
    const char *microphone; /* the input's name */
    double queue_ms;        /* thock's own, on both sides; NaN or 0 if unknown */
} thock_round_trip;

/* Sets a measured round trip, with a margin that covers its whole spread. */
void thock_profile_set_round_trip(thock_profile *profile, const thock_round_trip *found);

typedef enum {
    THOCK_MICROPHONES_UNKNOWN, /* typed in, not recorded, or a name such as "default" */
    THOCK_MICROPHONES_SAME,
    THOCK_MICROPHONES_DIFFERENT
} thock_microphones;

/* Two round trips differ by their outputs alone only if they went through one microphone. */
thock_microphones thock_profile_compare_microphones(const thock_profile *one,
                                                    const thock_profile *other);

#endif
