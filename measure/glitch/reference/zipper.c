#include "measure/glitch/reference/zipper.h"

#include "calib/support/summary.h"
#include "calib/support/units.h"
#include "measure/dsp/predictor.h"

#include <float.h>

enum {
    MIN_LEVEL_FRAMES = 24,
    MAX_CUTS = VIEW_FRAMES / MIN_LEVEL_FRAMES + 2,
    REACH_FRAMES = 256,
    MIN_ZIPPER_STEPS = 3,
};

/* A step must explain this many frames' worth of the error. */
static const double min_evidence = 40;

static double best_gain(view part)
{
    return thock_signal_dot(part.heard, part.expected) /
           fmax(thock_signal_energy(part.expected), FLT_MIN);
}

/* The frame at which two gains fit best; 0 if they do no better than chance would. */
static int64_t find_cut(view seen, thock_span span)
{
    const double min_step = 0.004;
    seen = view_part(seen, span);
    double total = thock_signal_energy(seen.expected), energy = 0, excess = 0, best_saving = 0;
    double gain = best_gain(seen), error = 0;
    int64_t best = 0;
    for (size_t i = 0; i < seen.heard.count; i++) {
        double expected = seen.expected.samples[i], miss = seen.heard.samples[i] - gain * expected;
        energy += expected * expected;
        excess += expected * miss;
        error += miss * miss;
        double balance = energy * (total - energy);
        if (square(excess) * total > best_saving * balance && i + 1 >= MIN_LEVEL_FRAMES &&
            i + MIN_LEVEL_FRAMES < seen.heard.count && balance > 1e-5 * square(total) &&
            fabs(excess) * total > min_step * fabs(gain) * balance) {
            best_saving = square(excess) * total / balance;
            best = span.first + (int64_t)i + 1;
        }
    }
    return best_saving * (double)seen.heard.count > min_evidence * (error - best_saving) ? best : 0;
}

/* The cuts in order, with both ends of the view. */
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

/* The error that is left by a straight change of gain, and by a constant such as a filter's tail.
 */
static double ramp_error(view seen)
{
    enum { SIZE = 3 };
    double matrix[SIZE * SIZE] = {0}, products[SIZE] = {0}, left = 0;
    for (size_t i = 1; i < seen.heard.count; i++) {
        double terms[] = {seen.expected.samples[i], seen.expected.samples[i] * (double)i, 1};
        for (size_t row = 0; row < SIZE; row++) {
            products[row] += terms[row] * seen.heard.samples[i];
            for (size_t column = 0; column <= row; column++)
                matrix[row * SIZE + column] += terms[row] * terms[column];
        }
        left += square(seen.heard.samples[i]);
    }
    double weights[] = {products[0], products[1], products[2]};
    solve_normal_equations(matrix, weights, SIZE);
    for (size_t row = 0; row < SIZE; row++)
        left -= weights[row] * products[row];
    return left;
}

/* Adds the step at a cut, if a step explains it better than a ramp. Hiss averages out, so under it
 * a slight lead will do; any other error can pass for a small step. */
static void judge_cut(step_run *run, view seen, int64_t frame, int64_t reach, bool is_hiss)
{
    const double sharp_contrast = 3, min_contrast = is_hiss ? 1.1 : 2, min_step_db = 0.5;
    energies before = energies_in(seen, (thock_span){frame - reach + 1, frame}, 0);
    energies after = energies_in(seen, (thock_span){frame + 1, frame + reach}, 0);
    double error = error_at_best_gain(before) + error_at_best_gain(after);
    double ramp = ramp_error(view_part(seen, (thock_span){frame - reach, frame + reach}));
    if (ramp <= error * (min_contrast + min_evidence / (double)(4 * reach)) ||
        fmax(error_at_best_gain(before) / before.heard, error_at_best_gain(after) / after.heard) >=
            0.1 ||
        fmin(before.product, after.product) <= 0)
        return;
    double gain_db =
        db_from_gain(after.product / after.expected * before.expected / before.product);
    if (!is_hiss && fabs(gain_db) < min_step_db)
        return;
    if (run->count < MAX_KEPT_STEPS)
        run->items[run->count] = (gain_step){frame, gain_db, ramp > sharp_contrast * error};
    run->count++;
    run->last_frame = frame;
    run->total_db += gain_db;
}

static thock_signal emphasized(thock_signal signal, double emphasis, float *samples)
{
    for (size_t i = 0; i < signal.count; i++)
        samples[i] = i ? signal.samples[i] - (float)emphasis * signal.samples[i - 1] : 0;
    return (thock_signal){samples, signal.first, signal.count};
}

/* The emphasis for the error that no change of gain explains. */
static double emphasis_beside_gain(view seen, float *samples)
{
    view scaled = {seen.heard, emphasized(seen.expected, 0, samples)};
    thock_span all = thock_signal_span(seen.heard);
    for (int64_t first = all.first; first < all.end; first += 2 * CELL_FRAMES) {
        view part = view_part(scaled, span_from(first, 2 * CELL_FRAMES));
        thock_signal_add(part.expected, part.expected, best_gain(part) - 1);
    }
    return best_emphasis(scaled);
}

void find_gain_steps(step_run *run, view seen, thock_span span)
{
    view_room room;
    double emphasis = emphasis_beside_gain(seen, room.expected);
    view flat = {emphasized(seen.heard, emphasis, room.heard),
                 emphasized(seen.expected, emphasis, room.expected)};
    int64_t cuts[MAX_CUTS];
    size_t count = cut_into_levels(flat, cuts);
    for (size_t i = 1; i < count; i++) {
        thock_span level = {cuts[i - 1], cuts[i]};

        thock_signal expected = thock_signal_view(seen.expected, level);

        thock_signal_add(expected, expected, clamp(best_gain(view_part(flat, level)), 0, 4) - 1);

        int64_t frame = cuts[i];
        if (i + 1 == count ||
            frame < later(span.first - CELL_FRAMES, run->last_frame + MIN_LEVEL_FRAMES) ||
            frame >= span.end + CELL_FRAMES)
            continue;
        int64_t reach = earlier(earlier(frame - cuts[i - 1], cuts[i + 1] - frame), REACH_FRAMES);
        judge_cut(run, flat, frame, reach, emphasis < 0.5);
    }
}

/* The usual interval, or 0 if the steps keep to none. Steps in a pause go unseen, and one at a zero
 * crossing is hard to place, so the median is refined by the intervals that are multiples of it. */
static double step_interval(const gain_step *steps, size_t count)
{
    const double max_miss_share = 0.04, max_miss_sds = 4, max_unseen = 8;
    double intervals[MAX_KEPT_STEPS], misses[MAX_KEPT_STEPS], total = 0, multiples = 0;
    size_t regular = 0, close = 0, known = 0;
    for (size_t i = 1; i < count; i++)
        if (steps[i].gain_db * steps[i - 1].gain_db > 0) /* a path's own errors go up and down */
            intervals[known++] = (double)(steps[i].frame - steps[i - 1].frame);
    if (known + 1 < MIN_ZIPPER_STEPS)
        return 0;
    thock_sort(intervals, known);
    double usual = intervals[(known - 1) / 2];
    for (size_t i = 0; i < known; i++)
        misses[i] = remainder(intervals[i], usual);
    double max_miss =
        2 + fmin(max_miss_share * usual, max_miss_sds * thock_robust_sd(misses, known, 0));
    for (size_t i = 0; i < known; i++)
        if (fabs(remainder(intervals[i], usual)) < max_miss && intervals[i] > usual / 2) {
            regular++;
            close += intervals[i] < max_unseen * usual; /* a long wait is some multiple by chance */
            total += intervals[i];
            multiples += round(intervals[i] / usual);
        }
    return close + 1 >= MIN_ZIPPER_STEPS && 2 * regular >= known ? total / multiples : 0;
}

void end_step_run(glitch_log *log, const comparison *pair, step_run *run)
{
    size_t kept = min_size(run->count, MAX_KEPT_STEPS);
    double interval = step_interval(run->items, kept);
    if (interval > 0)
        glitch_log_add(log, pair->channel,
                       (glitch){.kind = GLITCH_ZIPPER,
                                .span = {run->items[0].frame, run->last_frame + 1},
                                .frames = llround(interval),
                                .count = (int64_t)run->count,
                                .gain_db = run->total_db});
    /* In a tone, even one step is heard as a click. */
    for (size_t i = 0; interval == 0 && !pair->reference && i < kept; i++)
        if (run->items[i].is_sharp)
            glitch_log_add(log, pair->channel,
                           (glitch){.kind = GLITCH_POP,
                                    .span = span_from(run->items[i].frame, 1),
                                    .frames = 1,
                                    .gain_db = run->items[i].gain_db});
    *run = (step_run){.last_frame = run->last_frame};
}
