#include "ui/screen/window/flash.h"

#include "calib/support/units.h"

#include <math.h>
#include <string.h>

/* Just short of 50 ms, so that at 60 Hz it is always three frames. */
static const int64_t LIT_NS = 46000000;
static const double FADE_NS = 140e6;

bool flash_start(flash_gate *gate, int64_t frame_ns)
{
    int64_t oldest_ns = gate->recent_ns[FLASHES_PER_SECOND - 1];
    if (gate->count >= FLASHES_PER_SECOND && frame_ns - oldest_ns < NS_PER_S)
        return false;
    memmove(gate->recent_ns + 1, gate->recent_ns, sizeof gate->recent_ns - sizeof oldest_ns);
    gate->recent_ns[0] = frame_ns;
    gate->count++;
    return true;
}

bool flash_is_lit(const flash_gate *gate, int64_t frame_ns)
{
    return gate->count > 0 && frame_ns - gate->recent_ns[0] < LIT_NS;
}

double flash_brightness(const flash_gate *gate, int64_t frame_ns)
{
    if (gate->count == 0)
        return 0;
    double faded = (double)(frame_ns - gate->recent_ns[0] - LIT_NS) / FADE_NS;
    return fmax(0, fmin(1, 1 - faded));
}
