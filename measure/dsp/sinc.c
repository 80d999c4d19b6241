#include "measure/dsp/sinc.h"

#include "calib/support/units.h"

static double window_at(thock_window window, double share)
{
    double arch = 1 - share * share;
    return window == THOCK_WINDOW_HANN ? 0.5 + 0.5 * cos(THOCK_PI * share)
                                       : arch * arch * arch * arch;
}

void thock_sinc_taps(thock_sinc sinc, double first, float *taps, size_t count)
{
    /* Interpolation asks for taps at every value, so the sines come by recurrence. */
    double step = THOCK_PI * sinc.cutoff, twice_cosine = 2 * cos(step);
    double previous = sin(step * (first - 1)), sine = sin(step * first);
    for (size_t i = 0; i < count; i++) {
        double distance = first + (double)i, next = twice_cosine * sine - previous;
        double value = fabs(distance) < 1e-4 ? sinc.cutoff : sine / (THOCK_PI * distance);
        taps[i] = (float)(value * window_at(sinc.window, distance / sinc.reach));
        previous = sine;
        sine = next;
    }
}
