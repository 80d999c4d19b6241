#include "measure/calibration/click.h"

#include "calib/support/units.h"

/* Sharp to the ear, yet smooth enough to leave the clacks' band empty. */
static const double RISE_MS = 0.8, DECAY_MS = 6;

double click_sample(double age_ms)
{
    if (age_ms <= 0 || age_ms >= CLICK_MS)
        return 0;
    double level = age_ms < RISE_MS ? pow(sin(THOCK_PI / 2 * age_ms / RISE_MS), 2)
                                    : exp((RISE_MS - age_ms) / DECAY_MS);
    double fade = cos(THOCK_PI / 2 * age_ms / CLICK_MS);
    return level * fade * sin(2 * THOCK_PI * CLICK_PITCH_HZ * age_ms / 1000);
}
