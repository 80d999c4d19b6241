/* Clipping, as a curve that the source went through. */
#include "measure/glitch/residual.h"

#include "calib/support/units.h"

#include <float.h>

/* Hard clipping: cutting the source off at the highest and lowest sample removes most error. */
static bool is_cut_off(view seen, view cut, float limits[2])
{
    const double unclipped_share = 0.7;
    double product = 0, energy = 0, safe = unclipped_share * thock_signal_peak(seen.heard);
    for (size_t i = 0; i < seen.heard.count; i++) {
        float sample = seen.heard.samples[i];
        limits[0] = sample < limits[0] ? sample : limits[0];
        limits[1] = sample > limits[1] ? sample : limits[1];
        product += fabsf(sample) < safe ? sample * seen.expected.samples[i] : 0;
        energy += fabsf(sample) < safe ? square(seen.expected.samples[i]) : 0;
    }
    float gain = energy > 0 ? (float)(product / energy) : 0;
    for (size_t i = 0; i < seen.heard.count; i++) {
        float sample = gain * seen.expected.samples[i];
        cut.expected.samples[i] =
            sample < limits[0] ? limits[0] : (sample > limits[1] ? limits[1] : sample);
    }
    return CONTRAST * error_at_gain(energies_in(cut, thock_signal_span(seen.heard), 1), 1) <
           least_error(energies_in(seen, thock_signal_span(seen.heard), 1));
}

/* Soft clipping, or any behind a filter: the error goes with the cube of the sound, and against it.
 * Each cell has its own gain, and several must agree, so that a fade does not pass for that. */
static bool is_saturated(view seen, double emphasis)
{
    const double min_pressure = 0.05;
    float terms[4][VIEW_FRAMES];
    double peak = thock_signal_peak(seen.expected), error = 0, curve = 0, pressure = 0, scatter = 0;
    for (size_t i = 0; i < seen.heard.count; i++)
        terms[3][i] = seen.expected.samples[i] * (float)square(seen.expected.samples[i] / peak);
    emphasized(seen.expected, emphasis, terms[0]);
    emphasized(seen.heard, emphasis, terms[1]);
    emphasized((thock_signal){terms[3], 0, seen.heard.count}, emphasis, terms[2]);
    for (size_t first = 0; first + SIDE_FRAMES <= seen.heard.count; first += SIDE_FRAMES) {
        const float *source = terms[0] + first, *heard = terms[1] + first, *cube = terms[2] + first;
        double energy = thock_dot(source, source, SIDE_FRAMES) + FLT_MIN;
        double in_heard = thock_dot(source, heard, SIDE_FRAMES);
        double in_cube = thock_dot(source, cube, SIDE_FRAMES);
        double against = in_heard * in_cube / energy - thock_dot(heard, cube, SIDE_FRAMES);
        error += thock_dot(heard, heard, SIDE_FRAMES) - square(in_heard) / energy;
        curve += thock_dot(cube, cube, SIDE_FRAMES) - square(in_cube) / energy;
        pressure += against;
        scatter += square(against);
    }
    return pressure > min_pressure * curve && 2 * square(pressure) > curve * error &&
           error > EXACT_SHARE * thock_dot(terms[1], terms[1], seen.heard.count) &&
           square(pressure) > 2 * scatter;
}

/* A filter's error in the bass can hide a curve, which then shows in the slope. With no such error
 * the slope misleads: a resampler that takes the ripple off a square wave acts as a curve does. */
static bool is_masked(view seen)
{
    energies sums = energies_in(seen, thock_signal_span(seen.heard), 0);
    return least_error(sums) > ALTERED_SHARE * sums.heard;
}

bool find_clipping(const comparison *pair, view seen, thock_span span, glitch *found)
{
    float samples[VIEW_FRAMES], limits[2] = {0};
    view cut = {seen.heard, {samples, seen.heard.first, seen.heard.count}};
    *found = (glitch){.kind = GLITCH_CLIPPING};
    /* Only what is near the recording's peak can have saturated. */
    const bool is_loud =
        CONTRAST * square(AUDIBLE_SHARE * thock_signal_peak(seen.heard)) > pair->audible_power;
    if (seen.heard.count < BLOCK_FRAMES)
        return false;
    if (is_cut_off(seen, cut, limits)) {
        for (int64_t frame = span.first; frame < span.end; frame++) {
            float sample = thock_signal_at(cut.expected, frame);
            if (sample != 0 && (sample == limits[0] || sample == limits[1])) {
                found->span = span_hull(found->span, span_from(frame, 1));
                found->count++;
            }
        }
    } else if (is_loud && seen.heard.count > STEP_FRAMES / 2 &&
               (is_saturated(seen, 0) || (is_masked(seen) && is_saturated(seen, 1)))) {
        found->span = span;
    } else {
        return false;
    }
    found->frames = found->span.end - found->span.first;
    found->peak = fmaxf(-limits[0], limits[1]);
    return true;
}
