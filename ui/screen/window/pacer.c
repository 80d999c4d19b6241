#include "ui/screen/window/pacer.h"

#include "calib/support/units.h"

#include <stdlib.h>

static const int64_t PRESENT_LEAD_NS = 1500000;

enum {
    USUAL_HZ = 60,
    SLOWEST_HZ = 20,
    FASTEST_HZ = 500,
    QUEUED_FRAMES = 4,   /* a driver takes the first few without waiting */
    TOLERANCE_PARTS = 8, /* two periods agree when within one such part */
    SMOOTHING_FRAMES = 64,
};

static bool periods_agree(int64_t one_ns, int64_t other_ns)
{
    return llabs(one_ns - other_ns) * TOLERANCE_PARTS <= other_ns;
}

/* The mean of the largest group of gaps that agree, or 0 if that is not most of them. */
static int64_t steady_period_ns(const int64_t *returned_ns, size_t gaps)
{
    for (size_t candidate = 0; candidate < gaps; candidate++) {
        int64_t candidate_ns = returned_ns[candidate + 1] - returned_ns[candidate];
        int64_t sum_ns = 0;
        size_t agreeing = 0;
        for (size_t gap = 0; gap < gaps; gap++) {
            int64_t gap_ns = returned_ns[gap + 1] - returned_ns[gap];
            if (periods_agree(gap_ns, candidate_ns)) {
                sum_ns += gap_ns;
                agreeing++;
            }
        }
        if (2 * agreeing > gaps)
            return sum_ns / (int64_t)agreeing;
    }
    return 0;
}

pacer pacer_from_trial(const int64_t returned_ns[PACER_TRIAL_FRAMES], int claimed_hz)
{
    bool claim_is_sane = claimed_hz >= SLOWEST_HZ && claimed_hz <= FASTEST_HZ;
    int64_t claimed_ns = NS_PER_S / (claim_is_sane ? claimed_hz : USUAL_HZ);
    int64_t timed_ns =
        steady_period_ns(returned_ns + QUEUED_FRAMES, PACER_TRIAL_FRAMES - QUEUED_FRAMES - 1);
    /* A present that merely takes steady time is not vsync. */
    bool vsync = periods_agree(timed_ns, claimed_ns);
    return (pacer){vsync, vsync ? timed_ns : claimed_ns, returned_ns[PACER_TRIAL_FRAMES - 1]};
}

int64_t pacer_next_ns(const pacer *pace, int64_t now_ns, int64_t moment_ns)
{
    if (pace->vsync) {
        int64_t passed = (now_ns + PRESENT_LEAD_NS - pace->last_ns) / pace->period_ns;
        return pace->last_ns + (passed + 1) * pace->period_ns;
    }
    int64_t next_ns = pace->last_ns + pace->period_ns;
    next_ns = next_ns > now_ns ? next_ns : now_ns;
    /* An ordinary frame just before the moment could make that one late, so it is left out. */
    if (moment_ns <= next_ns + pace->period_ns / 2)
        return moment_ns > now_ns ? moment_ns : now_ns;
    return next_ns;
}

int64_t pacer_nearest_ns(const pacer *pace, int64_t moment_ns)
{
    if (!pace->vsync || moment_ns == NO_MOMENT || moment_ns <= pace->last_ns)
        return moment_ns;
    int64_t frames = (moment_ns - pace->last_ns + pace->period_ns / 2) / pace->period_ns;
    return pace->last_ns + frames * pace->period_ns;
}

int64_t pacer_call_ns(const pacer *pace, int64_t frame_ns)
{
    return pace->vsync ? frame_ns - PRESENT_LEAD_NS : frame_ns;
}

void pacer_presented(pacer *pace, int64_t presented_ns)
{
    int64_t gap_ns = presented_ns - pace->last_ns;
    /* A present that did not wait for a refresh returns a whole lead early, and tells nothing. */
    if (pace->vsync && llabs(gap_ns - pace->period_ns) < PRESENT_LEAD_NS / 2)
        pace->period_ns += (gap_ns - pace->period_ns) / SMOOTHING_FRAMES;
    pace->last_ns = presented_ns;
}
