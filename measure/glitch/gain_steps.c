/* Steps of the gain are found by binary segmentation. Those that keep one interval are a zipper. */
#include "measure/glitch/residual.h"

#include "calib/support/summary.h"
#include "calib/support/units.h"

enum {
    MIN_LEVEL_FRAMES = 24, /* of one gain; engines change it once in 32 frames or more */
    MAX_CUTS = VIEW_FRAMES / MIN_LEVEL_FRAMES + 2,
};

static const double audible_db = 0.5; /* of a change of gain */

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
            balance > EXACT_SHARE * square(total) &&
            fabs(excess) * total > min_step * fabs(gain) * balance) {
            best_saving = square(excess) * total / balance;
            best = span.first + (int64_t)i + 1;
        }
    }
    return best_saving * sums.frames > MIN_EVIDENCE * (least_error(sums) - best_saving) ? best : 0;
}

/* Gives the cuts in order, with both ends of the view. */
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
    float ramp[2 * BLOCK_FRAMES], ones[2 * BLOCK_FRAMES], rest[2 * BLOCK_FRAMES];
    /* The mean gain is taken out first, or the fit's rounding would outweigh a slow fade. */
    const float gain = (float)best_gain(energies_in(seen, thock_signal_span(seen.heard), 0));
    for (size_t i = 0; i < seen.heard.count; i++) {
        rest[i] = seen.heard.samples[i] - gain * seen.expected.samples[i];
        ramp[i] = seen.expected.samples[i] * ((float)i - (float)seen.heard.count / 2);
        ones[i] = 1;
    }
    double weights[3];
    return least_squares((const float *[]){seen.expected.samples, ramp, ones}, 3, rest,
                         seen.heard.count, NULL, weights);
}

/* Adds the step at a cut, if it fits better than a ramp. Hiss averages out, but any other error
 * can pass for a small step. */
static void judge_cut(step_run *run, view seen, int64_t frame, int64_t reach, bool is_hiss)
{
    energies before = energies_in(seen, (thock_span){frame - reach + 1, frame}, 0);
    energies after = energies_in(seen, (thock_span){frame + 1, frame + reach}, 0);
    double error = least_error(before) + least_error(after);
    double ramp = ramp_error(view_part(seen, (thock_span){frame - reach + 1, frame + reach}));
    double gain_db = db_from_gain(best_gain(after) / best_gain(before));
    run->pending_db += isfinite(gain_db) && run->count ? gain_db : 0;
    if (!(ramp > error * (1 + MIN_EVIDENCE / (double)(2 * reach))) ||
        !(is_hiss || fabs(gain_db) > audible_db) ||
        least_error(before) >= COVERED_SHARE * before.heard ||
        least_error(after) >= COVERED_SHARE * after.heard)
        return;
    /* A filter makes the gain seem to fall and come back in every cycle of a low note. */
    if (!is_hiss && run->count && run->pending_db / gain_db < 0.5)
        *run = (step_run){0};
    if (run->count < MAX_KEPT_STEPS) {
        run->items[run->count].frame = frame;
        run->items[run->count].gain_db = gain_db;
        run->items[run->count].stands_out =
            square(best_gain(after) - best_gain(before)) * after.expected > MIN_EVIDENCE * error;
    }
    run->total_db += run->count++ ? run->pending_db : gain_db;
    run->pending_db = 0;
    run->last_frame = frame;
}

void find_gain_steps(step_run *run, view seen, thock_span span)
{
    view_room room;
    /* The emphasis is for the error that no change of gain explains. */
    const residual rest = residual_of(seen, CELL_FRAMES);
    const double emphasis = rest.emphasis;
    if (!(rest.share < 1 / CONTRAST))
        return;
    view flat = {emphasized(seen.heard, emphasis, room.heard),
                 emphasized(seen.expected, emphasis, room.expected)};
    int64_t cuts[MAX_CUTS];
    size_t count = cut_into_levels(flat, cuts);
    for (size_t i = 1; i < count; i++) {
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
    if (interval > 0 && interval <= STEP_FRAMES &&
        (fabs(run->total_db) > audible_db || run->count >= MAX_KEPT_STEPS))
        glitch_log_add(log, channel,
                       (glitch){.kind = GLITCH_ZIPPER,
                                .span = {run->items[0].frame, run->last_frame + 1},
                                .frames = llround(interval),
                                .count = (int64_t)run->count,
                                .gain_db = run->total_db,
                                .is_faint = fabs(run->total_db) < loud_db});
    for (size_t i = 0; each && interval == 0 && i < min_size(run->count, MAX_KEPT_STEPS); i++)
        if (run->items[i].stands_out && fabs(run->items[i].gain_db) > audible_db)
            glitch_log_add(log, channel,
                           (glitch){.kind = GLITCH_POP,
                                    .span = span_from(run->items[i].frame, 1),
                                    .frames = 1,
                                    .gain_db = run->items[i].gain_db,
                                    .is_faint = fabs(run->items[i].gain_db) < loud_db});
    *run = (step_run){.last_frame = run->last_frame};
}
