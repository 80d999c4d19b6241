#include "ui/screen/window/pacer.h"

#include "calib/support/summary.h"
#include "calib/support/units.h"

#include <stdlib.h>

static const int64_t PRESENT_LEAD_NS = 1500000;

enum {
    USUAL_HZ = 60,
    SLOWEST_HZ = 20,
    FASTEST_HZ = 500,
    QUEUED_FRAMES = 4,   /* the most that a driver takes without waiting, and one to spare */
    TOLERANCE_PARTS = 8, /* two periods agree when within one such part */
    SLOWER_PARTS = 100,  /* a queue's frames come one such part of a period further apart */
    SURPRISES_BEFORE_TEST = 3,
};

pacer pacer_from_trial(const int64_t returned_ns[PACER_TRIAL_FRAMES], int claimed_hz)
{
    bool claim_is_sane = claimed_hz >= SLOWEST_HZ && claimed_hz <= FASTEST_HZ;
    pacer pace = {.period_ns = NS_PER_S / (claim_is_sane ? claimed_hz : USUAL_HZ),
                  .last_ns = returned_ns[PACER_TRIAL_FRAMES - 1]};
    for (size_t frame = QUEUED_FRAMES; frame < PACER_TRIAL_FRAMES; frame++)
        thock_frame_clock_presented(&pace.refreshes, returned_ns[frame]);

    /* A period longer than the claimed one counts too: a driver may follow another display. */
    thock_frame_timing timing;
    if (thock_frame_clock_timing(&pace.refreshes, &timing) == THOCK_OK &&
        ns_from_ms(timing.period_ms) >= pace.period_ns - pace.period_ns / TOLERANCE_PARTS) {
        pace.vsync = pace.needs_queue_test = true;
        pace.period_ns = pace.trial_period_ns = ns_from_ms(timing.period_ms);
    }
    return pace;
}

int64_t pacer_queue_test_ns(const pacer *pace, int64_t returned_ns, int64_t now_ns)
{
    int64_t periods = (now_ns - returned_ns) / pace->period_ns + 1;
    return returned_ns + periods * pace->period_ns + pace->period_ns / 2;
}

/* A queue takes the frame at once, and a wait for the refresh takes half a period. A present that
 * takes the whole period is merely slow. */
void pacer_queue_tested(pacer *pace, double waits_ms[PACER_QUEUE_TESTS], int64_t returned_ns)
{
    int64_t wait_ns = ns_from_ms(thock_median(waits_ms, PACER_QUEUE_TESTS));
    pace->queues = wait_ns < pace->period_ns / 4;
    pace->vsync = wait_ns < pace->period_ns * 3 / 4;
    pace->needs_queue_test = false;
    pace->surprises = 0;
    pace->last_ns = returned_ns + (pace->queues ? pace->period_ns / 2 : 0);
}

static int64_t spacing_ns(const pacer *pace)
{
    return pace->period_ns + (pace->queues ? pace->period_ns / SLOWER_PARTS : 0);
}

static int64_t lead_ns(const pacer *pace)
{
    return !pace->vsync ? 0 : pace->queues ? pace->period_ns / 2 : PRESENT_LEAD_NS;
}

int64_t pacer_next_ns(const pacer *pace, int64_t now_ns, int64_t moment_ns)
{
    if (pace->vsync) {
        int64_t passed = (now_ns + lead_ns(pace) - pace->last_ns) / spacing_ns(pace);
        return pace->last_ns + (passed + 1) * spacing_ns(pace);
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
    int64_t frames = (moment_ns - pace->last_ns + spacing_ns(pace) / 2) / spacing_ns(pace);
    return pace->last_ns + frames * spacing_ns(pace);
}

int64_t pacer_call_ns(const pacer *pace, int64_t frame_ns)
{
    return frame_ns - lead_ns(pace);
}

static void follow_refreshes(pacer *pace, int64_t returned_ns)
{
    pace->last_ns = returned_ns;
    thock_frame_clock_presented(&pace->refreshes, returned_ns);
    thock_frame_timing timing;
    if (thock_frame_clock_timing(&pace->refreshes, &timing) != THOCK_OK)
        return;
    /* Frames that miss every second refresh have a period of their own. */
    int64_t period_ns = ns_from_ms(timing.period_ms);
    if (llabs(period_ns - pace->trial_period_ns) * TOLERANCE_PARTS > pace->trial_period_ns)
        return;
    pace->period_ns = period_ns;
    /* A present can return late, but never before its refresh. */
    if (timing.last_refresh_ns < returned_ns)
        pace->last_ns = timing.last_refresh_ns;
}

void pacer_presented(pacer *pace, int64_t called_ns, int64_t returned_ns)
{
    if (!pace->vsync) {
        pace->last_ns = returned_ns;
        return;
    }
    int64_t wait_ns = returned_ns - called_ns;
    bool is_surprise = pace->queues ? wait_ns > pace->period_ns / 4 : wait_ns < PRESENT_LEAD_NS / 2;
    pace->surprises = is_surprise ? pace->surprises + 1 : 0;
    pace->needs_queue_test = pace->surprises >= SURPRISES_BEFORE_TEST;
    if (pace->queues)
        pace->last_ns = called_ns + lead_ns(pace);
    else
        follow_refreshes(pace, returned_ns);
}
