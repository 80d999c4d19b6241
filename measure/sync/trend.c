/* Binary segmentation: split wherever that lowers the squared error beyond chance, then take back
 * the steps that are too small to be told from the frames. */
#include "measure/sync/sync.h"

#include "calib/support/summary.h"
#include "calib/support/units.h"
#include "calib/timing/line_fit.h"

#include <stdlib.h>
#include <string.h>

/* In variances of one hit: what a split must gain, and how much less a split may gain and still be
 * where the step was. */
static const double SPLIT_GAIN = 30, NEAR_GAIN = 14;
static const double OUTLIER_SDS = 5, LEAST_SD_MS = 0.3, LEAST_STEP_MS = 3, TIMESTAMP_MS = 1;
enum { LEAST_PIECE = 3, NEIGHBOURS = 5, MOST_EDGES = DELAY_MAX_STEPS + 2 };

typedef struct {
    double n, x, y, xx, xy, yy;
} sums;

typedef struct {
    delay_sample *hits; /* without the outliers */
    sums *before;       /* prefix sums: of the hits before each */
    size_t count, edges[MOST_EDGES], pieces;
    double variance;
} series;

/* Of the hits from `first` to `end`, about their means, which `x` and `y` then are. */
static sums piece(const series *all, size_t first, size_t end)
{
    sums a = all->before[first], b = all->before[end];
    double n = b.n - a.n, x = (b.x - a.x) / n, y = (b.y - a.y) / n;
    return (sums){
        n, x, y, b.xx - a.xx - n * x * x, b.xy - a.xy - n * x * y, b.yy - a.yy - n * y * y};
}

static sums plus(sums total, sums part, double sign)
{
    return (sums){.xx = total.xx + sign * part.xx,
                  .xy = total.xy + sign * part.xy,
                  .yy = total.yy + sign * part.yy};
}

static sums pooled(const series *all)
{
    sums total = {0};
    for (size_t i = 0; i < all->pieces; i++)
        total = plus(total, piece(all, all->edges[i], all->edges[i + 1]), 1);
    return total;
}

static double squared_error(sums total)
{
    return total.yy - total.xy * total.xy / total.xx;
}

/* With the hits from `first` to `end` split at `at`; `others` are the rest, pooled. */
static double error_if_split(const series *all, sums others, size_t first, size_t at, size_t end)
{
    return squared_error(plus(plus(others, piece(all, first, at), 1), piece(all, at, end), 1));
}

static bool split_once(series *all)
{
    sums total = pooled(all);
    double least = squared_error(total) - SPLIT_GAIN * all->variance;
    size_t best = 0, best_piece = 0;
    for (size_t i = 0; i < all->pieces; i++) {
        size_t first = all->edges[i], end = all->edges[i + 1];
        sums others = plus(total, piece(all, first, end), -1);
        for (size_t at = first + LEAST_PIECE; at + LEAST_PIECE <= end; at++) {
            double error = error_if_split(all, others, first, at, end);
            if (error < least) {
                least = error;
                best = at;
                best_piece = i + 1;
            }
        }
    }
    if (!best)
        return false;
    memmove(all->edges + best_piece + 1, all->edges + best_piece,
            (++all->pieces - best_piece) * sizeof *all->edges);
    all->edges[best_piece] = best;
    return true;
}

static double level_at(sums part, sums total, double at_s)
{
    return part.y + total.xy / total.xx * (at_s - part.x);
}

/* Moves the edge to its best place between its neighbours, and describes its step. */
static delay_step refine_step(series *all, size_t edge)
{
    size_t first = all->edges[edge - 1], *at = &all->edges[edge], end = all->edges[edge + 1];
    sums others = plus(plus(pooled(all), piece(all, first, *at), -1), piece(all, *at, end), -1);
    for (size_t other = first + LEAST_PIECE; other + LEAST_PIECE <= end; other++)
        if (error_if_split(all, others, first, other, end) <
            error_if_split(all, others, first, *at, end))
            *at = other;
    sums total = pooled(all);
    double at_s = (all->hits[*at - 1].at_s + all->hits[*at].at_s) / 2, margin_s = 0;
    for (size_t other = first + 1; other < end; other++)
        if (error_if_split(all, others, first, other, end) <=
            squared_error(total) + NEAR_GAIN * all->variance)
            margin_s = fmax(margin_s,
                            fmax(at_s - all->hits[other - 1].at_s, all->hits[other].at_s - at_s));
    return (delay_step){at_s, level_at(piece(all, first, *at), total, at_s),
                        level_at(piece(all, *at, end), total, at_s), margin_s};
}

static void find_steps(series *all, double frame_ms, sync_trend *trend)
{
    while (all->pieces <= DELAY_MAX_STEPS && split_once(all))
        continue;
    for (;;) {
        size_t weakest = 0;
        double least_spare_ms = 0;
        trend->step_count = all->pieces - 1;
        for (size_t edge = 1; edge < all->pieces; edge++) {
            delay_step step = trend->steps[edge - 1] = refine_step(all, edge);
            const size_t *at = &all->edges[edge];
            double error_ms =
                sqrt(all->variance * (1 / (double)(at[0] - at[-1]) + 1 / (double)(at[1] - at[0])));
            double spare_ms = fabs(step.after_ms - step.before_ms) -
                              fmax(LEAST_STEP_MS, frame_ms + TIMESTAMP_MS) - 3 * error_ms;
            if (spare_ms < least_spare_ms) {
                least_spare_ms = spare_ms;
                weakest = edge;
            }
        }
        if (!weakest)
            return;
        memmove(all->edges + weakest, all->edges + weakest + 1,
                (all->pieces-- - weakest) * sizeof *all->edges);
    }
}

/* An outlier lies far from its neighbours' median. The noise is gauged from one hit to the next,
 * which neither drift nor a few steps disturb. */
static void drop_outliers(const delay_sample *hits, size_t count, double frame_ms, double *scratch,
                          series *all)
{
    for (size_t i = 1; i < count; i++)
        scratch[i - 1] = hits[i].delay_ms - hits[i - 1].delay_ms;
    double sd_ms = thock_robust_sd(scratch, count - 1, 0) / sqrt(2);
    double outlier_ms = fmax(OUTLIER_SDS * fmax(sd_ms, LEAST_SD_MS), frame_ms + LEAST_STEP_MS),
           squares = 0, gaps = 0;
    size_t near = min_size(count, NEIGHBOURS);
    for (size_t i = 0; i < count; i++) {
        size_t first = min_size(i - min_size(i, near / 2), count - near);
        for (size_t j = 0; j < near; j++)
            scratch[j] = hits[first + j].delay_ms;
        double x = hits[i].at_s, y = hits[i].delay_ms;
        if (fabs(y - thock_median(scratch, near)) > outlier_ms &&
            count - i + all->count > LEAST_PIECE)
            continue;
        double rise_ms = all->count ? y - all->hits[all->count - 1].delay_ms : INFINITY;
        if (fabs(rise_ms) < outlier_ms) {
            squares += rise_ms * rise_ms / 2;
            gaps++;
        }
        sums a = all->before[all->count];
        all->hits[all->count++] = hits[i];
        all->before[all->count] =
            (sums){a.n + 1, a.x + x, a.y + y, a.xx + x * x, a.xy + x * y, a.yy + y * y};
    }
    all->variance = fmax(squares / gaps, LEAST_SD_MS * LEAST_SD_MS);
    all->edges[1] = all->count;
}

static void fit(const series *all, const delay_sample *hits, size_t count, double frame_ms,
                sync_trend *trend)
{
    thock_line_fit line = {0};
    for (size_t i = 0, edge = 1; i < all->count; i++) {
        if (i == all->edges[edge]) {
            thock_line_fit_break(&line);
            edge++;
        }
        thock_line_fit_add(&line, all->hits[i].at_s, all->hits[i].delay_ms);
    }
    double uncertainty = DELAY_COVERAGE_SIGMAS * thock_line_fit_slope_sd(&line) +
                         thock_line_fit_worst_tilt(&line, (frame_ms + TIMESTAMP_MS) / 2);
    trend->drift = delay_drift_of(thock_line_fit_slope(&line) / 1000, uncertainty / 1000);

    sums total = pooled(all);
    double squares = 0, freedom = (double)(count - all->pieces - 1);
    for (size_t i = 0, at = 0; i < count; i++) {
        at += at < trend->step_count && hits[i].at_s > trend->steps[at].at_s;
        squares += pow(hits[i].delay_ms - level_at(piece(all, all->edges[at], all->edges[at + 1]),
                                                   total, hits[i].at_s),
                       2);
    }
    /* Frames add a uniform error. A variance from so few hits may be three of its SDs too high. */
    double variance = squares / freedom, of_frames = frame_ms * frame_ms / 12;
    trend->scatter_ms = sqrt(fmax(0, variance - of_frames));
    trend->is_unstable =
        variance > (of_frames + TIMESTAMP_MS * TIMESTAMP_MS) * (1 + 3 * sqrt(2 / freedom));
}

bool sync_find_trend(const delay_sample *hits, size_t count, double frame_ms, sync_trend *trend)
{
    series all = {calloc(count, sizeof *all.hits), calloc(count + 1, sizeof *all.before),
                  .pieces = 1};
    double *scratch = calloc(count, sizeof *scratch);
    bool had_memory = all.hits && all.before && scratch;
    if (had_memory) {
        drop_outliers(hits, count, frame_ms, scratch, &all);
        find_steps(&all, frame_ms, trend);
        fit(&all, hits, count, frame_ms, trend);
    }
    free(scratch);
    free(all.before);
    free(all.hits);
    return had_memory;
}
