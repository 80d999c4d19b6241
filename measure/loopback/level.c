#include "measure/loopback/level.h"

#include "measure/delay/probe.h"

static const double START_PEAK = 0.1; /* -20 dBFS */
/* Most paths answer within the hold. After it the rise reaches the top by 2 s, since an output
 * that sleeps looks like a faint path until then. */
static const double HOLD_SECONDS = 0.7, RISE_DB_PER_S = 11;
static const double CUT_GAIN = 0.1;
enum { MAX_CUTS = 3 };

probe_level level_at_start(void)
{
    return (probe_level){.peak = START_PEAK, .ceiling = PROBE_MAX_PEAK, .rising = true};
}

void level_advance(probe_level *level, double from_s, double to_s)
{
    double seconds = to_s - fmax(from_s, HOLD_SECONDS);
    if (level->rising && seconds > 0)
        level->peak = fmin(level->peak * gain_from_db(RISE_DB_PER_S * seconds), level->ceiling);
}

bool level_cut(probe_level *level, double clipped_peak)
{
    if (level->cuts == MAX_CUTS)
        return false;
    level->cuts++;
    level->peak = level->ceiling = CUT_GAIN * fmin(clipped_peak, level->ceiling);
    return true;
}

void level_settle(probe_level *level, double spare_gain)
{
    level->rising = false;
    level->peak = clamp(level->peak / spare_gain, fmin(START_PEAK, level->peak), level->peak);
}
