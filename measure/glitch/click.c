/* A click is a short burst in the slope of the residual. */
#include "measure/glitch/residual.h"

#include "calib/support/units.h"

static double error_at(view seen, int64_t frame, double gain)
{
    return thock_signal_at(seen.heard, frame) - gain * thock_signal_at(seen.expected, frame);
}

static double error_slope_at(view seen, int64_t frame, double gain)
{
    return fabs(error_at(seen, frame, gain) - error_at(seen, frame - 1, gain));
}

/* The frames from `cell` on in which the error's slope is near its steepest, with no long pause. */
static thock_span core_of(view seen, thock_span cell, double gain, double *steepest)
{
    thock_span core = {0};
    for (int pass = 0; pass < 2; pass++) {
        core = (thock_span){0};
        for (int64_t frame = cell.first;
             frame < earlier(later(cell.end, core.end) + CELL_FRAMES, cell.end + BLOCK_FRAMES);
             frame++) {
            double slope = error_slope_at(seen, frame, gain);
            *steepest = fmax(*steepest, slope);
            if (CONTRAST * slope > *steepest)
                core = span_hull(core, span_from(frame, 1));
        }
    }
    return core;
}

static double gain_in(view seen, thock_span span)
{
    for (int emphasis = 1; emphasis >= 0; emphasis--) {
        energies sums = energies_in(seen, span, emphasis);
        if (sums.heard > CONTRAST * least_error(sums))
            return best_gain(sums);
    }
    return 1;
}

/* A click stands far above the error on both of its sides, and ends where it began. The start of
 * another sound rings on, and a step of the gain or an edge of another wave does not return. */
static bool judge_click(const comparison *pair, view seen, thock_span cell, glitch *found)
{
    const double max_sidelobes = 0.004; /* an edge between two frames has ten times as much */
    const thock_span lead = {cell.first - SIDE_FRAMES, cell.first};
    energies before = energies_in(seen, lead, 1);
    double gain = gain_in(seen, lead), peak = 0, steepest = 0, edge = 0;
    thock_span core = core_of(seen, cell, gain, &steepest);
    const thock_span trail = span_from(core.end + CELL_FRAMES / 2, SIDE_FRAMES);
    energies after = energies_in(seen, trail, 1);
    energies inside = energies_in(seen, core, 1);
    if (!core.end || fmin(before.frames, after.frames) < SIDE_FRAMES)
        return false;
    double base = error_at(seen, core.first - 1, gain);
    for (int64_t frame = core.first; frame < core.end; frame++)
        peak = fmax(peak, fabs(error_at(seen, frame, gain) - base));
    thock_signal near = thock_signal_view(seen.expected, thock_span_widened(core, CELL_FRAMES / 2));
    double around = fmax(error_at_gain(before, gain), error_at_gain(after, gain)) / SIDE_FRAMES;
    if (error_at_gain(inside, gain) < MIN_EVIDENCE * around * inside.frames ||
        square(peak) < pair->audible_power ||
        fabs(error_at(seen, core.end + 2, gain) - base) > peak / 2 ||
        peak < 2 * fabs(gain_in(seen, trail) - gain) * thock_signal_peak(near))
        return false;
    int64_t frames = later(core.end - core.first - 1, 1);
    *found = (glitch){GLITCH_POP, span_from(core.first, frames), frames, .peak = peak};
    /* An edge of the reference that was moved a little leaves an error as steep as itself, but also
     * one on each side. No codec or filter leaves one that is higher than the sound. */
    for (size_t i = 2; pair->reference && i < near.count; i++)
        edge = fmax(edge, fmaxf(fabsf(near.samples[i] - near.samples[i - 1]),
                                fabsf(near.samples[i] - near.samples[i - 2])));
    edge *= fmax(gain, 1);
    found->is_faint =
        steepest < 2 * edge ||
        2 * peak < thock_signal_peak_in(seen.expected, thock_span_widened(core, BLOCK_FRAMES));
    around = error_at_gain(energies_in(seen, thock_span_widened(core, SIDE_FRAMES), 0), gain) -
             error_at_gain(energies_in(seen, core, 0), gain);
    if (found->is_faint && frames > SIDE_FRAMES) /* a burst of a codec's noise */
        return false;
    return steepest > 2 * edge || around < max_sidelobes * square(peak);
}

bool find_click(const comparison *pair, view seen, thock_span span, glitch *found)
{
    /* A quick test first: a click at least doubles the error of its cell. */
    double last = INFINITY;
    for (int64_t first = span.first - CELL_FRAMES / 2; first < span.end; first += CELL_FRAMES / 2) {
        thock_span cell = span_from(first, CELL_FRAMES / 2);
        double error = least_error(energies_in(seen, cell, 1));
        if (error > 2 * last && error > pair->audible_power / 2 &&
            judge_click(pair, seen, thock_span_widened(cell, CELL_FRAMES / 4), found)) {
            view click = view_part(seen, thock_span_widened(found->span, 2));
            thock_signal_fill(click.heard, (thock_signal){0});
            thock_signal_fill(click.expected, (thock_signal){0});
            return true;
        }
        last = error;
    }
    return false;
}
