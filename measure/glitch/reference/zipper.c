/* Looks back over a stretch in which the gain moved, for steps that no ramp explains. */
#include "measure/glitch/reference/follower.h"

#include "calib/support/summary.h"
#include "calib/support/units.h"
#include "measure/glitch/predictor.h"

enum {
    MIN_LEVEL_FRAMES = 24,
    MAX_CUTS = MAX_PATTERN_FRAMES / MIN_LEVEL_FRAMES + 2,
    MARGIN_FRAMES = 2048,
    MIN_ZIPPER_STEPS = 3,
};

static const double max_step_interval_s = 0.25;

typedef struct {
    thock_signal heard, plain; /* `plain` is the expected sound at a gain of 1 */
    int64_t cuts[MAX_CUTS];    /* in order, with both ends */
    size_t cut_count;
} staircase;

typedef struct {
    double gain, error;
} level;

static level fit_level(const staircase *stairs, thock_span span)
{
    thock_signal heard = thock_signal_view(stairs->heard, span);
    thock_signal plain = thock_signal_view(stairs->plain, span);
    double energy = thock_signal_energy(plain);
    level fit = {.gain = energy > 0 ? thock_signal_dot(heard, plain) / energy : 0};
    for (size_t i = 0; i < heard.count; i++)
        fit.error += square(heard.samples[i] - fit.gain * plain.samples[i]);
    return fit;
}

/* The error that a straight change of gain leaves. */
static double fit_ramp(const staircase *stairs, thock_span span)
{
    thock_signal heard = thock_signal_view(stairs->heard, span);
    thock_signal plain = thock_signal_view(stairs->plain, span);
    double matrix[4] = {0}, products[2] = {0}, energy = 0;
    for (size_t i = 0; i < heard.count; i++) {
        double flat = plain.samples[i], rising = flat * (double)i;
        matrix[0] += flat * flat;
        matrix[2] += flat * rising;
        matrix[3] += rising * rising;
        products[0] += flat * heard.samples[i];
        products[1] += rising * heard.samples[i];
        energy += square(heard.samples[i]);
    }
    double weights[] = {products[0], products[1]};
    solve_normal_equations(matrix, weights, 2);
    return energy - weights[0] * products[0] - weights[1] * products[1];
}

/* The frame at which two levels fit best; 0 if they do no better than chance would. */
static int64_t find_cut(const staircase *stairs, thock_span span)
{
    const double min_evidence = 40, min_step = 0.004;
    thock_signal heard = thock_signal_view(stairs->heard, span);
    thock_signal plain = thock_signal_view(stairs->plain, span);
    level whole = fit_level(stairs, span);
    double total = thock_signal_energy(plain), energy = 0, excess = 0, best_saving = 0;
    int64_t best = 0;
    for (size_t i = 0; i + MIN_LEVEL_FRAMES < heard.count; i++) {
        energy += square(plain.samples[i]);
        excess += plain.samples[i] * (heard.samples[i] - whole.gain * plain.samples[i]);
        if (i + 1 < MIN_LEVEL_FRAMES || fmin(energy, total - energy) <= 1e-6 * total)
            continue;
        double step = excess * total / (energy * (total - energy));
        if (step * excess > best_saving && fabs(step) > min_step * fabs(whole.gain)) {
            best_saving = step * excess;
            best = span.first + (int64_t)i + 1;
        }
    }
    return best_saving * (double)heard.count > min_evidence * (whole.error - best_saving) ? best
                                                                                          : 0;
}

static void cut_into_levels(staircase *stairs)
{
    int64_t ends[MAX_CUTS] = {thock_signal_span(stairs->heard).end}; /* of the parts still to cut */
    stairs->cuts[0] = stairs->heard.first;
    stairs->cut_count = 1;
    for (size_t open = 1; open > 0;) {
        int64_t cut =
            find_cut(stairs, (thock_span){stairs->cuts[stairs->cut_count - 1], ends[open - 1]});
        if (cut)
            ends[open++] = cut;
        else
            stairs->cuts[stairs->cut_count++] = ends[--open];
    }
}

static void note_step(follower *follow, int64_t frame, double gain_db, bool is_sharp)
{
    step_run *run = &follow->steps;
    if (run->count && frame < run->last_frame + MIN_LEVEL_FRAMES)
        return;
    if ((double)(frame - run->last_frame) >
        max_step_interval_s * follow->pair.recording->sample_rate)
        end_step_run(follow);
    if (run->count < MAX_KEPT_STEPS)
        run->items[run->count] = (gain_step){frame, gain_db, is_sharp};
    run->count++;
    run->last_frame = frame;
    run->total_db += gain_db;
}

static void judge_cut(follower *follow, const staircase *stairs, size_t index)
{
    const double min_evidence = 25, min_contrast = 1.1, sharp_contrast = 3;
    int64_t frame = stairs->cuts[index];
    int64_t reach = earlier(
        earlier(frame - stairs->cuts[index - 1], stairs->cuts[index + 1] - frame), CHUNK_FRAMES);
    level before = fit_level(stairs, (thock_span){frame - reach, frame});
    level after = fit_level(stairs, span_from(frame, reach));
    double ramp_error = fit_ramp(stairs, (thock_span){frame - reach, frame + reach});
    double step_error = before.error + after.error;
    double usual = fmax(step_error / (double)(2 * reach), follow->pair.usual.noise / 2);
    if (before.gain * after.gain > 0 &&
        ramp_error > min_contrast * step_error + min_evidence * usual)
        note_step(follow, frame, db_from_gain(after.gain / before.gain),
                  ramp_error > sharp_contrast * step_error);
}

static void take_differences(thock_signal signal)
{
    for (size_t i = signal.count; i-- > 0;)
        signal.samples[i] -= signal.samples[i ? i - 1 : 0];
}

void judge_gain_changes(follower *follow, int64_t end)
{
    thock_span span = {follow->regained.first, earlier(end, follow->regained.end + MARGIN_FRAMES)};
    span.first = later(span.first, span.end - MAX_PATTERN_FRAMES);
    bool has_changed = thock_span_frames(follow->regained) > 0;
    follow->regained = (thock_span){0};
    if (!has_changed || !thock_span_frames(span))
        return;
    playback plain = follow->model;
    plain.gain = 1;
    plain.gain_per_frame = plain.floor = plain.ceiling = 0;
    staircase stairs = {
        .heard = compare_heard(&follow->pair, span, searcher_pattern(follow->finder)),
        .plain = compare_expected(&follow->pair, &plain, span, searcher_field(follow->finder))};
    if (follow->pair.usual.ignores_rumble) {
        take_differences(stairs.heard);
        take_differences(stairs.plain);
    }
    cut_into_levels(&stairs);
    for (size_t i = 1; i + 1 < stairs.cut_count; i++)
        judge_cut(follow, &stairs, i);
}

void note_gain_change(follower *follow, int64_t frame)
{
    if (follow->proven_frames < follow->proof_frames + MARGIN_FRAMES)
        return; /* a sound may fade in */
    if (frame - follow->regained.first > MAX_PATTERN_FRAMES / 2)
        judge_gain_changes(follow, frame + CELL_FRAMES);
    if (!thock_span_frames(follow->regained))
        follow->regained.first = later(frame - MARGIN_FRAMES, follow->unbroken_since);
    follow->regained.end = frame + 1;
}

void review_gain_changes(follower *follow)
{
    if (follow->cursor - follow->regained.end > 2 * MARGIN_FRAMES)
        judge_gain_changes(follow, follow->cursor);
}

/* Leaves out the steps that are far smaller than the largest few: those are the path's own. */
static size_t pick_main_steps(const step_run *run, gain_step steps[MAX_KEPT_STEPS])
{
    const double min_share = 0.4;
    double sizes[MAX_KEPT_STEPS];
    size_t kept = min_size(run->count, MAX_KEPT_STEPS), count = 0;
    for (size_t i = 0; i < kept; i++)
        sizes[i] = fabs(run->items[i].gain_db);
    thock_sort(sizes, kept);
    for (size_t i = 0; i < kept; i++)
        if (fabs(run->items[i].gain_db) >= min_share * sizes[kept - MIN_ZIPPER_STEPS])
            steps[count++] = run->items[i];
    return count;
}

/* Steps in a pause go unseen, and one at a zero crossing is hard to place, so the median interval
 * is refined by all its multiples. A step in near silence can be far off, and is left out. */
static double refine_interval(const double *intervals, size_t count, double usual, double max_miss)
{
    const double max_miss_sds = 4, min_miss_frames = 2;
    double misses[MAX_KEPT_STEPS], frames = 0, multiples = 0;
    for (size_t i = 0; i < count; i++)
        misses[i] = remainder(intervals[i], usual);
    max_miss = fmin(max_miss, min_miss_frames + max_miss_sds * thock_robust_sd(misses, count, 0));
    for (size_t i = 0; i < count; i++)
        if (fabs(remainder(intervals[i], usual)) < max_miss) {
            frames += intervals[i];
            multiples += round(intervals[i] / usual);
        }
    return frames / multiples;
}

/* The interval, or 0 if the steps are neither sharp nor regular. */
static double step_interval(const gain_step *steps, size_t count)
{
    const double slack = 0.04;
    double intervals[MAX_KEPT_STEPS];
    size_t sharp = 0, regular = 0;
    for (size_t i = 0; i < count; i++)
        sharp += steps[i].is_sharp;
    for (size_t i = 1; i < count; i++)
        intervals[i - 1] = (double)(steps[i].frame - steps[i - 1].frame);
    thock_sort(intervals, count - 1);
    double usual = intervals[(count - 2) / 2];
    for (size_t i = 0; i + 1 < count; i++)
        regular += fabs(intervals[i] - usual) < slack * usual;
    bool is_regular = regular >= MIN_ZIPPER_STEPS && 2 * regular >= count;
    if (!is_regular && sharp < MIN_ZIPPER_STEPS)
        return 0;
    return refine_interval(intervals, count - 1, usual, slack * usual);
}

void end_step_run(follower *follow)
{
    step_run *run = &follow->steps;
    gain_step steps[MAX_KEPT_STEPS] = {0};
    size_t count = run->count >= MIN_ZIPPER_STEPS ? pick_main_steps(run, steps) : 0;
    double interval = count >= MIN_ZIPPER_STEPS ? step_interval(steps, count) : 0;
    size_t kept = min_size(run->count, MAX_KEPT_STEPS);
    if (interval > 0)
        follower_report(follow, (glitch){.kind = GLITCH_ZIPPER,
                                         .span = {steps[0].frame, run->last_frame + 1},
                                         .frames = llround(interval),
                                         .count = (int64_t)(run->count - kept + count),
                                         .gain_db = run->total_db});
    else if (!follow->pair.reference) /* in a tone, even one step is heard as a click */
        for (size_t i = 0; i < kept; i++)
            if (run->items[i].is_sharp)
                follower_report(follow, (glitch){.kind = GLITCH_POP,
                                                 .span = span_from(run->items[i].frame, 1),
                                                 .frames = 1,
                                                 .gain_db = run->items[i].gain_db});
    *run = (step_run){0};
}
