#include "measure/dsp/interpolate.h"

#include "calib/support/units.h"
#include "measure/dsp/sinc.h"

#include <stdlib.h>

enum { REACH = THOCK_INTERPOLATION_REACH, TAPS = 2 * REACH, PHASES = 1024, NEWTON_STEPS = 6 };

/* The weights of frames 1 - REACH to REACH for a place `fraction` past frame 0. */
static void fill_kernel(double fraction, float kernel[TAPS])
{
    thock_sinc_taps((thock_sinc){1, REACH, THOCK_WINDOW_KAISER}, 1 - REACH - fraction, kernel,
                    TAPS);
}

double thock_interpolate(thock_signal signal, double frame)
{
    double whole = floor(frame);
    float kernel[TAPS];
    fill_kernel(frame - whole, kernel);
    double sum = 0;
    for (int tap = 0; tap < TAPS; tap++)
        sum += (double)kernel[tap] * thock_signal_at(signal, (int64_t)whole + tap + 1 - REACH);
    return sum;
}

thock_point thock_point_at(thock_signal signal, double frame)
{
    const double step = 1.0 / 32;
    double before = thock_interpolate(signal, frame - step);
    double value = thock_interpolate(signal, frame);
    double after = thock_interpolate(signal, frame + step);
    return (thock_point){frame, value, (after - before) / (2 * step),
                         (after - 2 * value + before) / (step * step)};
}

thock_point thock_refine_peak(thock_signal signal, int64_t frame)
{
    const double max_step = 0.4;
    thock_point point = thock_point_at(signal, (double)frame);
    for (int i = 0; i < NEWTON_STEPS && point.value * point.curvature < 0; i++) {
        double next = point.frame + clamp(-point.slope / point.curvature, -max_step, max_step);
        point = thock_point_at(signal, clamp(next, (double)frame - 1, (double)frame + 1));
    }
    return point;
}

struct thock_interpolator {
    float kernels[PHASES + 1][TAPS];
};

thock_interpolator *thock_interpolator_create(void)
{
    thock_interpolator *interpolator = malloc(sizeof *interpolator);
    for (size_t phase = 0; interpolator && phase <= PHASES; phase++)
        fill_kernel((double)phase / PHASES, interpolator->kernels[phase]);
    return interpolator;
}

void thock_interpolator_read(const thock_interpolator *interpolator, thock_signal signal,
                             double frame, double step, float *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        double place = frame + (double)i * step;
        int64_t whole = (int64_t)place - (place < 0); /* floor() and lrint() are calls */
        int phase = (int)((place - (double)whole) * PHASES + 0.5);
        thock_signal kernel = {(float *)interpolator->kernels[phase], whole + 1 - REACH, TAPS};
        values[i] = (float)thock_signal_dot(kernel, signal);
    }
}

thock_signal thock_delayed(thock_signal signal, thock_lag lag, thock_span span)
{
    if (lag.drift == 0 && lag.frames == 0)
        return thock_signal_copy(signal, span);
    thock_interpolator *interpolator = signal.samples ? thock_interpolator_create() : NULL;
    thock_signal result = interpolator ? thock_signal_new(span) : (thock_signal){0};
    double step = 1 / (1 + lag.drift);
    double frame = lag.pivot + ((double)span.first - lag.frames - lag.pivot) * step;
    thock_interpolator_read(interpolator, signal, frame, step, result.samples, result.count);
    free(interpolator);
    return result;
}
