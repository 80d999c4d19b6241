/* Each stamp implies a time for frame 0, its origin. A moment is placed by the origins around it,
 * and left out if those before and after it differ: the server lost time there. */
#include "measure/capture/capture.h"

#include "calib/support/summary.h"
#include "calib/support/units.h"

#include <stdlib.h>

/* A moment is placed by the stamps within SIDE_S of it: some 35 on each side. */
static const double SIDE_S = 0.7, LEAST_JUMP_MS = 1, LEAST_ERROR_MS = 0.2;
enum { LEAST_STAMPS = 8 };

/* The least steady moment sets the error of all, so one that is worse than this is left out. */
static const double MOST_ERROR_MS = 5;

/* Stamps that are spread over a block give its edges less exactly. In blocks: */
static const double JUMP_SHARE = 0.4, ERROR_SHARE = 0.25;

typedef struct {
    const game_capture *capture;
    double frames_per_s;
    double *scratch; /* room for every stamp */
} stamp_fit;

/* When frame 0 would have left the mixer, going by this stamp. */
static double origin_s(const stamp_fit *fit, capture_stamp stamp)
{
    return stamp.at_s - stamp.frame / fit->frames_per_s;
}

/* Leaves the origins of the stamps in that span in the scratch, in order, and counts them. */
static size_t sort_origins(const stamp_fit *fit, double from_s, double to_s)
{
    const game_capture *capture = fit->capture;
    size_t count = 0;
    for (size_t i = 0; i < capture->stamp_count; i++)
        if (capture->stamps[i].at_s >= from_s && capture->stamps[i].at_s < to_s)
            fit->scratch[count++] = origin_s(fit, capture->stamps[i]);
    thock_sort(fit->scratch, count);
    return count;
}

/* The median origin, or the earliest for stamps by block. NaN if there are too few. */
static double origin_between(const stamp_fit *fit, double from_s, double to_s)
{
    size_t count = sort_origins(fit, from_s, to_s);
    if (count < LEAST_STAMPS)
        return NAN;
    return fit->scratch[fit->capture->stamp_kind == STAMPS_CENTRED ? count / 2 : 0];
}

/* The recording's frames per second, from the drifts across some of the moments. A server that
 * works by block loses whole blocks, which only ever adds to a drift, and on a busy machine adds to
 * most of them. */
static double true_rate(const stamp_fit *fit, const double *moments_s, size_t moments)
{
    const double half_s = 1.5, most_clock_drift = 1.5e-3;
    double drifts[MAX_CUES];
    size_t count = 0;
    const game_capture *capture = fit->capture;
    bool is_by_block = capture->stamp_kind == STAMPS_BY_BLOCK;
    for (size_t i = 0; i < moments; i += moments / MAX_CUES + 1) {
        double at_s = moments_s[i];
        drifts[count] = (origin_between(fit, at_s + half_s - SIDE_S, at_s + half_s + SIDE_S) -
                         origin_between(fit, at_s - half_s - SIDE_S, at_s - half_s + SIDE_S)) /
                        (2 * half_s);
        if (fabs(drifts[count]) < (is_by_block ? most_clock_drift : INFINITY))
            count++;
    }
    thock_sort(drifts, count);
    return capture->sample_rate * (1 - (count ? drifts[count / (is_by_block ? 4 : 2)] : 0));
}

/* The server's block in that span: the stamps advance by whole blocks, so it is the least by which
 * two advances differ. Counted in frames, it does not grow when the server is late or loses time.
 * NaN if the stamps stand still. */
static double block_s_between(const stamp_fit *fit, double from_s, double to_s)
{
    const double resampler_slack = 4; /* frames */
    const capture_stamp *stamps = fit->capture->stamps;
    double *advances = fit->scratch, block = NAN;
    size_t count = 0;
    advances[count++] = 0;
    for (size_t i = 1; i < fit->capture->stamp_count; i++)
        if (stamps[i].at_s >= from_s && stamps[i].at_s < to_s)
            advances[count++] = stamps[i].frame - stamps[i - 1].frame;
    thock_sort(advances, count);
    for (size_t i = 1; i < count; i++)
        if (advances[i] - advances[i - 1] > resampler_slack)
            block = fmin(block, advances[i] - advances[i - 1]);
    return block / fit->frames_per_s;
}

/* The error of the origin, from the stamps' scatter in that span. Stamps by block should be
 * spread over just one block; centred ones give their median to about two standard errors. */
static double scatter_error_s(const stamp_fit *fit, double from_s, double to_s, double block_s)
{
    size_t count = sort_origins(fit, from_s, to_s);
    double width_s = (fit->scratch[count * 9 / 10] - fit->scratch[count / 10]) / 0.8;
    return fit->capture->stamp_kind == STAMPS_BY_BLOCK ? fabs(width_s - block_s)
                                                       : width_s / sqrt((double)count);
}

bool capture_place_moments(const game_capture *capture, const double *moments_s, size_t count,
                           double *frames, capture_timeline *timeline)
{
    stamp_fit fit = {capture, capture->sample_rate,
                     calloc(capture->stamp_count + 1, sizeof(double))};
    if (!fit.scratch)
        return false;
    fit.frames_per_s = true_rate(&fit, moments_s, count);
    *timeline = (capture_timeline){.frames_per_s = fit.frames_per_s};

    double reach_s = capture->reach_ms / 1000, worst_s = 0;
    for (size_t i = 0; i < count; i++) {
        double at_s = moments_s[i], from_s = at_s - SIDE_S, end_s = at_s + fmax(reach_s, SIDE_S);
        double block_s =
            capture->stamp_kind == STAMPS_BY_BLOCK ? block_s_between(&fit, from_s, end_s) : 0;
        double jump_s = fabs(origin_between(&fit, end_s - SIDE_S / 2, end_s + SIDE_S / 2) -
                             origin_between(&fit, from_s, at_s));
        double frame = (at_s - origin_between(&fit, from_s, end_s) - block_s) * fit.frames_per_s;
        bool is_placed = jump_s <= LEAST_JUMP_MS / 1000 + JUMP_SHARE * block_s && frame >= 0 &&
                         frame + reach_s * fit.frames_per_s <= (double)capture->sound.count;
        double error_s = is_placed ? jump_s + scatter_error_s(&fit, from_s, end_s, block_s) : NAN;
        is_placed = error_s <= MOST_ERROR_MS / 1000 + JUMP_SHARE * block_s;
        frames[i] = is_placed ? frame : NAN;
        if (is_placed) {
            worst_s = fmax(worst_s, fmax(error_s, ERROR_SHARE * block_s));
            timeline->block_ms = fmax(timeline->block_ms, 1000 * block_s);
        }
    }
    timeline->error_ms = LEAST_ERROR_MS + capture->stamp_error_ms + 1000 * worst_s;
    free(fit.scratch);
    return true;
}
