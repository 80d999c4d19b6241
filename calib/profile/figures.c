#include "calib/profile/figures.h"

#include "calib/profile/store.h"
#include "calib/support/text.h"

#include <math.h>
#include <string.h>

void thock_profile_set_reported(thock_profile *profile, double reported_ms, double margin_ms,
                                double queue_ms)
{
    bool known = !isnan(reported_ms);
    profile->reported = known ? (thock_figure){THOCK_METHOD_DRIVER, reported_ms, fmax(margin_ms, 0)}
                              : (thock_figure){0};
    profile->reported_queue_ms = known ? fmax(queue_ms, 0) : 0;
    profile->old_reported_ms = 0;
}

void thock_profile_warn_of_old_reported(const thock_profile *profile, thock_notices *notices)
{
    if (!thock_profile_has_old_reported(profile))
        return;
    char name[THOCK_PROFILE_TEXT_BYTES / 2];
    thock_copy_printable(name, sizeof name, profile->name);
    THOCK_NOTIFY_WITH(notices, NOTICE_OLD_REPORTED_LATENCY, .number = {profile->reported.ms},
                      .text = {name});
}

void thock_profile_set_round_trip(thock_profile *profile, const thock_round_trip *found)
{
    double spread_ms = fmax(found->max_ms - found->ms, found->ms - found->min_ms);
    profile->round_trip =
        (thock_figure){THOCK_METHOD_LOOPBACK, found->ms, fmax(found->uncertainty_ms, spread_ms)};
    profile->round_trip_queue_ms = fmax(found->queue_ms, 0);
    profile->round_trip_starts = (uint32_t)found->starts;
    thock_copy_printable(profile->microphone, sizeof profile->microphone, found->microphone);
}

static bool names_its_microphone(const thock_profile *profile)
{
    return profile->round_trip.method == THOCK_METHOD_LOOPBACK && profile->microphone[0] &&
           !thock_output_is_generic(profile->microphone);
}

thock_microphones thock_profile_compare_microphones(const thock_profile *one,
                                                    const thock_profile *other)
{
    if (!names_its_microphone(one) || !names_its_microphone(other))
        return THOCK_MICROPHONES_UNKNOWN;
    return strcmp(one->microphone, other->microphone) == 0 ? THOCK_MICROPHONES_SAME
                                                           : THOCK_MICROPHONES_DIFFERENT;
}
