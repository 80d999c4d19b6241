#include "measure/glitch/reference/saturation.h"

#include "measure/glitch/predictor.h"

#include <math.h>

void saturation_add(saturation_sums *sums, thock_signal expected, thock_signal heard)
{
    saturation_sums sum = *sums;
    sum.span.first = thock_span_frames(sum.span) ? sum.span.first : expected.first;
    sum.span.end = thock_signal_span(expected).end;
    for (size_t i = 0; i < expected.count; i++) {
        double x = expected.samples[i], c = x * x * x, e = heard.samples[i] - x;
        sum.xx += x * x;
        sum.xc += x * c;
        sum.cc += c * c;
        sum.xe += x * e;
        sum.ce += c * e;
        sum.ee += e * e;
        if (fabs(x) > sum.peak) {
            sum.peak = fabs(x);
            sum.heard_peak = fabsf(heard.samples[i]);
        }
    }
    *sums = sum;
}

double saturation_of(const saturation_sums *sums)
{
    const double min_explained = 0.6, min_pressure = 0.05, min_variety = 0.05;
    /* A square wave's cube is the wave again, and only looks like a change of gain. */
    if (sums->xx == 0 || sums->xc * sums->xc > (1 - min_variety) * sums->xx * sums->cc)
        return 0;
    double matrix[] = {sums->xx, 0, sums->xc, sums->cc}, weights[] = {sums->xe, sums->ce};
    solve_normal_equations(matrix, weights, 2);
    double left_by_gain = sums->ee - sums->xe * sums->xe / sums->xx;
    double left = sums->ee - weights[0] * sums->xe - weights[1] * sums->ce;
    double pressure = -weights[1] * sums->peak * sums->peak / (1 + weights[0]);
    return left < (1 - min_explained) * left_by_gain && pressure > min_pressure ? fmin(pressure, 1)
                                                                                : 0;
}
