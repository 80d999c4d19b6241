#include "measure/glitch/residual.h"

#include "calib/support/summary.h"
#include "calib/support/units.h"

#include <float.h>

enum {
    SIDE_FRAMES = 2 * CELL_FRAMES,
    MIN_LEVEL_FRAMES = 24, /* of one gain; engines change it once in 32 frames or more */
    MAX_CUTS = VIEW_FRAMES / MIN_LEVEL_FRAMES + 2,
};

/* A click or a step must explain this many frames' worth of the error around it. */
static const double min_evidence = 50;
static const double audible_db = 0.5; /* of a change of gain */

static double error_of(view seen, double emphasis)
{
    return error_at_best_gain(energies_in(seen, thock_signal_span(seen.heard), emphasis));
}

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
    return CONTRAST * energies_in(cut, thock_signal_span(seen.heard), 1).error < error_of(seen, 1);
}

/* Soft clipping, or any behind a filter: the error goes with the cube of the sound, and against it.
 * A square wave's cube is the wave again, so it only looks like a change of gain. */
static bool is_pressed_down(view seen, double emphasis, float *cubes)
{
    /* Past the most, the curve would take the peak back towards silence, as no saturation does. */
    const double min_pressure = 0.05, max_pressure = 0.75;
    const size_t count = seen.heard.count;
    float peak = (float)thock_signal_peak(seen.expected) + FLT_MIN, terms[3][VIEW_FRAMES];
    for (size_t i = 0; i < count; i++)
        cubes[i] = seen.expected.samples[i] * (float)square(seen.expected.samples[i] / peak);
    emphasized(seen.expected, emphasis, terms[0]);
    emphasized((thock_signal){cubes, 0, count}, emphasis, terms[1]);
    emphasized(seen.heard, emphasis, terms[2]);
    const float *both[] = {terms[0], terms[1]};
    double weights[2];
    return least_squares(both, 1, terms[1], count, weights) >
               min_pressure * thock_dot(terms[1], terms[1], count) &&
           2 * least_squares(both, 2, terms[2], count, weights) < error_of(seen, emphasis) &&
           -weights[1] > min_pressure * weights[0] && -weights[1] < max_pressure * weights[0] &&
           least_squares(both, 2, terms[2], count, weights) <
               error_at_best_filter(seen, thock_signal_span(seen.heard), emphasis);
}

bool find_clipping(glitch_log *log, int channel, view seen, thock_span span)
{
    float samples[VIEW_FRAMES], limits[2] = {0};
    view cut = {seen.heard, {samples, seen.heard.first, seen.heard.count}};
    glitch found = {.kind = GLITCH_CLIPPING};
    if (seen.heard.count < BLOCK_FRAMES ||
        error_of(seen, 0) <= FINEST_SHARE * thock_signal_energy(seen.heard))
        return false;
    if (is_cut_off(seen, cut, limits)) {
        for (int64_t frame = span.first; frame < span.end; frame++) {
            float sample = thock_signal_at(cut.expected, frame);
            if (sample != 0 && (sample == limits[0] || sample == limits[1])) {
                found.span = span_hull(found.span, span_from(frame, 1));
                found.count++;
            }
        }
    } else if (seen.heard.count > VIEW_FRAMES / 4 &&
               (is_pressed_down(seen, 0, samples) || is_pressed_down(seen, 1, samples))) {
        found.span = span;
    } else {
        return false;
    }
    found.frames = found.span.end - found.span.first;
    found.peak = fmaxf(-limits[0], limits[1]);
    if (found.frames)
        glitch_log_add(log, channel, found);
    return true;
}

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

static double gain_of(energies sums)
{
    return sums.heard > CONTRAST * error_at_best_gain(sums) ? best_gain(sums) : 1;
}

/* A click stands far above the error on both of its sides, and ends where it began. The start of
 * another sound rings on, and a step of the gain or an edge of another wave does not return. */
static bool judge_click(const comparison *pair, view seen, thock_span cell, glitch *found)
{
    energies before = energies_in(seen, (thock_span){cell.first - SIDE_FRAMES, cell.first}, 1);
    double gain = gain_of(before), peak = 0, steepest = 0, edge = 0;
    thock_span core = core_of(seen, cell, gain, &steepest);
    energies after = energies_in(seen, span_from(core.end + CELL_FRAMES / 2, SIDE_FRAMES), 1);
    energies inside = energies_in(seen, core, 1);
    if (!core.end || fmin(before.frames, after.frames) < SIDE_FRAMES)
        return false;
    double base = error_at(seen, core.first - 1, gain);
    for (int64_t frame = core.first; frame < core.end; frame++)
        peak = fmax(peak, fabs(error_at(seen, frame, gain) - base));
    thock_signal near = thock_signal_view(seen.expected, thock_span_widened(core, CELL_FRAMES / 2));
    double around = fmax(error_at_gain(before, gain), error_at_gain(after, gain)) / SIDE_FRAMES;
    if (error_at_gain(inside, gain) < min_evidence * around * inside.frames ||
        square(peak) < pair->audible_power ||
        fabs(error_at(seen, core.end + 2, gain) - base) > peak / 2 ||
        peak < 2 * fabs(gain_of(after) - gain) * thock_signal_peak(near))
        return false;
    int64_t frames = later(core.end - core.first - 1, 1);
    *found =
        (glitch){.kind = GLITCH_DROPOUT, .span = span_from(core.first, frames), .frames = frames};
    inside = energies_in(seen, found->span, 0);
    if (frames <= 2 || min_evidence * inside.heard >= inside.expected) {
        found->kind = GLITCH_POP;
        found->peak = peak;
    }
    /* An edge of the reference that was moved a little leaves an error as steep as itself, but also
     * one on each side. No codec or filter leaves one that is higher than the sound. */
    for (size_t i = 2; pair->reference && i < near.count; i++)
        edge = fmax(edge, fmaxf(fabsf(near.samples[i] - near.samples[i - 1]),
                                fabsf(near.samples[i] - near.samples[i - 2])));
    edge *= fmax(gain, 1);
    found->is_faint =
        steepest < 2 * edge ||
        2 * peak < thock_signal_peak_in(seen.expected, thock_span_widened(core, BLOCK_FRAMES));
    around = energies_in(seen, thock_span_widened(core, SIDE_FRAMES), 0).error -
             energies_in(seen, core, 0).error;
    return steepest > 2 * edge || around < square(COVERED_SHARE * COVERED_SHARE * peak) * CONTRAST;
}

bool find_click(const comparison *pair, view seen, thock_span span, glitch *found)
{
    /* A quick test first: a click at least doubles the error of its cell. */
    double last = INFINITY;
    for (int64_t first = span.first - CELL_FRAMES / 2; first < span.end; first += CELL_FRAMES / 2) {
        thock_span cell = span_from(first, CELL_FRAMES / 2);
        double error = energies_in(seen, cell, 1).error;
        if (error > 2 * last && error > pair->audible_power / 2 &&
            judge_click(pair, seen, thock_span_widened(cell, CELL_FRAMES / 4), found)) {
            thock_signal_fill(thock_signal_view(seen.heard, thock_span_widened(found->span, 2)),
                              seen.expected);
            return true;
        }
        last = error;
    }
    return false;
}

/* The frame at which two gains fit best; 0 if they do no better than chance would. */
static int64_t find_cut(view seen, thock_span span)
{
    const double min_step = 0.004; /* 0.035 dB */
    energies sums = energies_in(seen, span, 0);
    double total = sums.expected, gain = best_gain(sums), energy = 0, excess = 0, best_saving = 0;
    int64_t best = 0;
    seen = view_part(seen, span);
    for (size_t i = 0; i + MIN_LEVEL_FRAMES < seen.heard.count; i++) {
        double expected = seen.expected.samples[i];
        energy += expected * expected;
        excess += expected * (seen.heard.samples[i] - gain * expected);
        double balance = energy * (total - energy);
        if (square(excess) * total > best_saving * balance && i + 1 >= MIN_LEVEL_FRAMES &&
            balance > 10 * FINEST_SHARE * square(total) &&
            fabs(excess) * total > min_step * fabs(gain) * balance) {
            best_saving = square(excess) * total / balance;
            best = span.first + (int64_t)i + 1;
        }
    }
    return best_saving * sums.frames > min_evidence * (error_at_best_gain(sums) - best_saving)
               ? best
               : 0;
}

/* Binary segmentation. Gives the cuts in order, with both ends of the view. */
static size_t cut_into_levels(view seen, int64_t cuts[MAX_CUTS])
{
    int64_t ends[MAX_CUTS] = {thock_signal_span(seen.heard).end}; /* of the parts still to cut */
    size_t count = 1;
    cuts[0] = seen.heard.first;
    for (size_t open = 1; open > 0;) {
        int64_t cut = find_cut(seen, (thock_span){cuts[count - 1], ends[open - 1]});
        if (cut)
            ends[open++] = cut;
        else
            cuts[count++] = ends[--open];
    }
    return count;
}

/* The error that a straight change of gain leaves, beside a constant such as a filter's tail. */
static double ramp_error(view seen)
{
    float ramp[2 * BLOCK_FRAMES], ones[2 * BLOCK_FRAMES];
    for (size_t i = 0; i < seen.heard.count; i++) {
        ramp[i] = seen.expected.samples[i] * ((float)i - (float)seen.heard.count / 2);
        ones[i] = 1;
    }
    double weights[3];
    return least_squares((const float *[]){seen.expected.samples, ramp, ones}, 3,
                         seen.heard.samples, seen.heard.count, weights);
}

/* Adds the step at a cut, if it fits better than a ramp. Hiss averages out, but any other error
 * can pass for a small step. */
static void judge_cut(step_run *run, view seen, int64_t frame, int64_t reach, bool is_hiss)
{
    energies before = energies_in(seen, (thock_span){frame - reach + 1, frame}, 0);
    energies after = energies_in(seen, (thock_span){frame + 1, frame + reach}, 0);
    double error = error_at_best_gain(before) + error_at_best_gain(after);
    double ramp = ramp_error(view_part(seen, (thock_span){frame - reach + 1, frame + reach}));
    double gain_db = db_from_gain(best_gain(after) / best_gain(before));
    run->pending_db += isfinite(gain_db) && run->count ? gain_db : 0;
    if (!(ramp > error * (1 + min_evidence / (double)(2 * reach))) ||
        !(is_hiss || fabs(gain_db) > audible_db) ||
        error_at_best_gain(before) >= COVERED_SHARE * before.heard ||
        error_at_best_gain(after) >= COVERED_SHARE * after.heard)
        return;
    /* A filter makes the gain seem to fall and come back in every cycle of a low note. */
    if (!is_hiss && run->count && run->pending_db / gain_db < 0.5)
        *run = (step_run){0};
    if (run->count < MAX_KEPT_STEPS) {
        run->items[run->count].frame = frame;
        run->items[run->count].gain_db = gain_db;
    }
    run->total_db += run->count++ ? run->pending_db : gain_db;
    run->pending_db = 0;
    run->last_frame = frame;
}

void find_gain_steps(step_run *run, view seen, thock_span span)
{
    view_room room;
    /* The emphasis is for the error that no change of gain explains. */
    double emphasis =
        clamp(residual_of(seen, CELL_FRAMES, room.heard).correlations[0], 0, MAX_EMPHASIS);
    view flat = {emphasized(seen.heard, emphasis, room.heard),
                 emphasized(seen.expected, emphasis, room.expected)};
    int64_t cuts[MAX_CUTS];
    size_t count = cut_into_levels(flat, cuts);
    for (size_t i = 1; i < count; i++) {
        thock_span level = {cuts[i - 1], cuts[i]};
        thock_signal expected = thock_signal_view(seen.expected, level);
        thock_signal_add(expected, expected,
                         clamp(best_gain(energies_in(flat, level, 0)), 0, CONTRAST) - 1);
        int64_t frame = cuts[i];
        if (i + 1 < count && frame < span.end + CELL_FRAMES &&
            frame >= later(span.first - CELL_FRAMES, run->last_frame + MIN_LEVEL_FRAMES))
            judge_cut(run, flat, frame,
                      earlier(earlier(frame - cuts[i - 1], cuts[i + 1] - frame), BLOCK_FRAMES),
                      emphasis < 0.5);
    }
}

/* The usual interval, or 0 unless three steps or more keep to one. Steps in a pause go unseen, and
 * one at a zero crossing is hard to place, so the median is refined by its near multiples. */
static double step_interval(const step_run *run)
{
    const double max_miss_share = 0.04;
    double intervals[MAX_KEPT_STEPS], misses[MAX_KEPT_STEPS], total = 0, multiples = 0;
    size_t regular = 0, known = 0;
    for (size_t i = 1; i < min_size(run->count, MAX_KEPT_STEPS); i++)
        if (run->items[i].gain_db * run->items[i - 1].gain_db > 0) /* noise goes up and down */
            intervals[known++] = (double)(run->items[i].frame - run->items[i - 1].frame);
    if (known < 2)
        return 0;
    thock_sort(intervals, known);
    double usual = intervals[(known - 1) / 2];
    for (size_t i = 0; i < known; i++)
        misses[i] = remainder(intervals[i], usual);
    double max_miss =
        2 + fmin(max_miss_share * usual, CONTRAST * thock_robust_sd(misses, known, 0));
    for (size_t i = 0; i < known; i++) {
        double multiple = round(intervals[i] / usual); /* a long wait is some multiple by chance */
        if (fabs(remainder(intervals[i], usual)) < max_miss && multiple >= 1 &&
            multiple <= CONTRAST) {
            regular++;
            total += intervals[i];
            multiples += multiple;
        }
    }
    return regular >= 2 && 2 * regular >= known ? total / multiples : 0;
}

void end_step_run(glitch_log *log, int channel, step_run *run, bool each)
{
    double interval = step_interval(run), loud_db = 10 * log10(CONTRAST);
    if (interval > 0 && (fabs(run->total_db) > audible_db || run->count >= MAX_KEPT_STEPS))
        glitch_log_add(log, channel,
                       (glitch){.kind = GLITCH_ZIPPER,
                                .span = {run->items[0].frame, run->last_frame + 1},
                                .frames = llround(interval),
                                .count = (int64_t)run->count,
                                .gain_db = run->total_db,
                                .is_faint = fabs(run->total_db) < loud_db});
    for (size_t i = 0; each && interval == 0 && i < min_size(run->count, MAX_KEPT_STEPS); i++)
        if (fabs(run->items[i].gain_db) > audible_db)
            glitch_log_add(log, channel,
                           (glitch){.kind = GLITCH_POP,
                                    .span = span_from(run->items[i].frame, 1),
                                    .frames = 1,
                                    .gain_db = run->items[i].gain_db,
                                    .is_faint = fabs(run->items[i].gain_db) < loud_db});
    *run = (step_run){.last_frame = run->last_frame};
}
