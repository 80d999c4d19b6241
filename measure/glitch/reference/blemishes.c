#include "measure/glitch/reference/blemishes.h"

#include "calib/support/units.h"
#include "measure/dsp/predictor.h"

enum { MAX_CLICK_FRAMES = 256, SIDE_FRAMES = 2 * CELL_FRAMES, RINGING_FRAMES = CELL_FRAMES / 2 };

/* The gain of the samples that lie well under the highest; 0 if there are none. */
static double unclipped_gain(view seen, double ceiling)
{
    const double safe_share = 0.7;
    double product = 0, energy = 0;
    for (size_t i = 0; i < seen.heard.count; i++)
        if (fabsf(seen.heard.samples[i]) < safe_share * ceiling) {
            product += seen.heard.samples[i] * seen.expected.samples[i];
            energy += square(seen.expected.samples[i]);
        }
    return energy > 0 ? product / energy : 0;
}

/* Hard clipping: cutting the source off at the highest and lowest sample removes most error. */
static bool is_cut_off(view seen, view cut, float limits[2])
{
    const double max_error_share = 0.25;
    for (size_t i = 0; i < seen.heard.count; i++) {
        float sample = seen.heard.samples[i];
        limits[0] = sample < limits[0] ? sample : limits[0];
        limits[1] = sample > limits[1] ? sample : limits[1];
    }
    float gain = (float)unclipped_gain(seen, fmaxf(-limits[0], limits[1]));
    for (size_t i = 0; i < seen.heard.count; i++) {
        float sample = gain * seen.expected.samples[i];
        cut.expected.samples[i] =
            sample < limits[0] ? limits[0] : (sample > limits[1] ? limits[1] : sample);
    }
    thock_span all = thock_signal_span(seen.heard);
    return energies_in(cut, all, 1).error <
           max_error_share * error_at_best_gain(energies_in(seen, all, 1));
}

/* Soft clipping: the error goes with the cube of the sound, and against it. */
static bool is_pressed_down(view seen, double emphasis)
{
    const double max_error_share = 0.4, min_pressure = 0.05;
    double matrix[4] = {0}, products[2] = {0}, energy = 0, peak = thock_signal_peak(seen.expected);
    for (size_t i = 1; peak > 0 && i < seen.heard.count; i++) {
        double now = seen.expected.samples[i] / peak, last = seen.expected.samples[i - 1] / peak;
        double sound = now - emphasis * last,
               cube = now * now * now - emphasis * last * last * last;
        double heard = seen.heard.samples[i] - emphasis * seen.heard.samples[i - 1];
        matrix[0] += sound * sound;
        matrix[2] += sound * cube;
        matrix[3] += cube * cube;
        products[0] += sound * heard;
        products[1] += cube * heard;
        energy += heard * heard;
    }
    /* A square wave's cube is the wave again, and only looks like a change of gain. */
    if (square(matrix[2]) >= (1 - min_pressure) * matrix[0] * matrix[3])
        return false;
    double weights[] = {products[0], products[1]};
    double left_by_gain = energy - square(products[0]) / matrix[0];
    solve_normal_equations(matrix, weights, 2);
    double left = energy - weights[0] * products[0] - weights[1] * products[1];
    return left < max_error_share * left_by_gain && -weights[1] > min_pressure * weights[0];
}

bool find_clipping(glitch_log *log, int channel, clipped_passage *passage, view seen,
                   thock_span span)
{
    const double min_error_share = 1e-6;
    energies sums = energies_in(seen, thock_signal_span(seen.heard), 0);
    if (error_at_best_gain(sums) <= min_error_share * sums.heard)
        return false;
    float samples[VIEW_FRAMES], limits[2] = {0};
    view cut = {seen.heard, {samples, seen.heard.first, seen.heard.count}};
    if (is_cut_off(seen, cut, limits)) {
        for (int64_t frame = span.first; frame < span.end; frame++) {
            float sample = thock_signal_at(cut.expected, frame);
            if (sample != 0 && (sample == limits[0] || sample == limits[1]))
                glitch_note_clipping(log, channel, passage, span_from(frame, 1), fabsf(sample));
        }
        return true;
    }
    if (!is_pressed_down(seen, 0) && !is_pressed_down(seen, 1))
        return false;
    glitch_note_saturation(log, channel, passage, span, fmaxf(-limits[0], limits[1]));
    return true;
}

static double error_at(view seen, int64_t frame, double gain)
{
    return thock_signal_at(seen.heard, frame) - gain * thock_signal_at(seen.expected, frame);
}

static double error_slope_at(view seen, int64_t frame, double gain)
{
    return error_at(seen, frame, gain) - error_at(seen, frame - 1, gain);
}

/* The frames from `cell` on in which the error's slope is near its steepest, with no long pause. */
static thock_span core_of(view seen, thock_span cell, double gain)
{
    const double core_share = 0.25;
    thock_span core = {0};
    double steepest = 0;
    for (int pass = 0; pass < 2; pass++) {
        core = (thock_span){0};
        int64_t end = cell.end + CELL_FRAMES;
        for (int64_t frame = cell.first; frame < earlier(end, cell.end + MAX_CLICK_FRAMES);
             frame++) {
            double slope = fabs(error_slope_at(seen, frame, gain));
            steepest = fmax(steepest, slope);
            if (slope > core_share * steepest) {
                core = (thock_span){core.end ? core.first : frame, frame + 1};
                end = later(end, core.end + CELL_FRAMES);
            }
        }
    }
    return core;
}

static double gain_of(energies sums)
{
    return sums.heard > 4 * error_at_best_gain(sums) ? sums.product / sums.expected : 1;
}

/* Whether the recording is the reference, sample for sample, on both sides of a click. */
static bool is_exact_around(const playback *model, view seen, thock_span core, double peak)
{
    const double exact_share = 1e-5;
    double error = energies_in(seen, thock_span_widened(core, SIDE_FRAMES), 0).error -
                   energies_in(seen, core, 0).error;
    return playback_is_on_frames(model) && error < exact_share * square(peak) * SIDE_FRAMES;
}

/* A click stands far above the error on both of its sides, and ends where it began. The start of
 * another sound rings on, and a step of the gain or an edge of another wave does not return. */
static bool judge_click(const comparison *pair, const playback *model, view seen, thock_span cell,
                        glitch *found)
{
    const double min_contrast = 50, min_over_edge = 1.2;
    thock_span lead = {cell.first - SIDE_FRAMES, cell.first};
    energies before = energies_in(seen, lead, 1);
    double gain = gain_of(before), power = 0, peak = 0, steepest = 0, sharpest = 0;
    thock_span core = core_of(seen, cell, gain);
    thock_span tail = span_from(core.end + RINGING_FRAMES, SIDE_FRAMES);
    energies after = energies_in(seen, tail, 1);
    int64_t frames = later(core.end - core.first - 1, 1);
    if (!core.end || fmin(before.frames, after.frames) < SIDE_FRAMES)
        return false;
    double base = error_at(seen, core.first - 1, gain);
    for (int64_t frame = core.first; frame < core.end; frame++) {
        power += square(error_slope_at(seen, frame, gain)) / (double)(frames + 1);
        steepest = fmax(steepest, fabs(error_slope_at(seen, frame, gain)));
        peak = fmax(peak, fabs(error_at(seen, frame, gain) - base));
    }
    thock_signal near = thock_signal_view(seen.expected, thock_span_widened(core, RINGING_FRAMES));
    double around = fmax(error_at_gain(before, gain), error_at_gain(after, gain));
    if (power * SIDE_FRAMES < min_contrast * around || square(peak) < pair->audible_power ||
        fabs(error_at(seen, core.end + 2, gain) - base) > peak / 2 ||
        peak < 2 * fabs(gain_of(after) - gain) * thock_signal_peak(near))
        return false;
    *found = (glitch){.kind = GLITCH_POP, .span = span_from(core.first, frames), .frames = frames};
    energies inside = energies_in(seen, found->span, 0);
    if (frames > 2 && min_contrast * inside.heard < inside.expected)
        found->kind = GLITCH_DROPOUT;
    else
        found->peak = peak;
    /* An edge of the reference that a filter has moved leaves an error as steep as itself. */
    sharpest = pair->is_filtered ? thock_signal_peak(near) / 2 : 0;
    for (size_t i = 2; pair->reference && i < near.count; i++)
        sharpest = fmax(sharpest, fmaxf(fabsf(near.samples[i] - near.samples[i - 1]),
                                        fabsf(near.samples[i] - near.samples[i - 2])));
    gain =
        fmax(gain, fmax(gain_of(energies_in(seen, lead, 0)), gain_of(energies_in(seen, tail, 0))));
    return steepest > min_over_edge * fmax(gain, 1) * sharpest ||
           is_exact_around(model, seen, core, peak);
}

void find_clicks(break_record *record, view seen, thock_span span)
{
    const comparison *pair = record->pair;
    /* A quick test first: a click at least doubles the error of its cell. */
    double last = INFINITY;
    for (int64_t first = span.first - CELL_FRAMES; first < span.end; first += CELL_FRAMES / 2) {
        glitch found;
        thock_span cell = span_from(first + CELL_FRAMES / 2, CELL_FRAMES / 2);
        double error = energies_in(seen, cell, 1).error;
        if (error > 2 * last && error > pair->audible_power / 2 &&
            judge_click(pair, &record->home, seen, thock_span_widened(cell, CELL_FRAMES / 4),
                        &found)) {
            breaks_report(record, found);
            thock_signal_fill(thock_signal_view(seen.heard, thock_span_widened(found.span, 2)),
                              seen.expected);
            first = found.span.end;
        }
        last = error;
    }
}
