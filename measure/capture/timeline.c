#include "measure/capture/timeline.h"

#include "calib/support/summary.h"
#include "calib/support/units.h"

#include <stdlib.h>

static const double SIDE_S = 0.7, LEAST_JUMP_MS = 1, LEAST_DOUBT_MS = 0.2;
enum { LEAST_STAMPS = 8 };

/* Stamps that are spread over a block give its edges less exactly. In blocks: */
static const double JUMP_SHARE = 0.4, DOUBT_SHARE = 0.25;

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

/* The median origin, or the earliest for stamps by block. NaN if there are too few. */
static double origin_between(const stamp_fit *fit, double from_s, double to_s)
{
    const game_capture *capture = fit->capture;
    size_t count = 0;
    for (size_t i = 0; i < capture->stamp_count; i++)
        if (capture->stamps[i].at_s >= from_s && capture->stamps[i].at_s < to_s)
            fit->scratch[count++] = origin_s(fit, capture->stamps[i]);
    if (count < LEAST_STAMPS)
        return NAN;
    double median = thock_median(fit->scratch, count);
    return capture->stamp_kind == STAMPS_CENTRED ? median : fit->scratch[0];
}

/* From the median of the drifts across some of the moments, which a lost block does not move. */
static double true_rate(const stamp_fit *fit, const double *moments_s, size_t moments)
{
    const double half_s = 1.5;
    double drifts[MAX_CUES];
    size_t count = 0;
    const game_capture *capture = fit->capture;
    for (size_t i = 0; i < moments; i += moments / MAX_CUES + 1) {
        double at_s = moments_s[i];
        drifts[count] = (origin_between(fit, at_s + half_s - SIDE_S, at_s + half_s + SIDE_S) -
                         origin_between(fit, at_s - half_s - SIDE_S, at_s - half_s + SIDE_S)) /
                        (2 * half_s);
        if (!isnan(drifts[count]))
            count++;
    }
    return capture->sample_rate * (1 - (count ? thock_median(drifts, count) : 0));
}

/* The width over which stamps by block are spread, from the middle four fifths of them. */
static double block_s_of(const stamp_fit *fit, double *lateness)
{
    const game_capture *capture = fit->capture;
    size_t count = 0;
    double earliest_s = NAN, until_s = -INFINITY;
    for (size_t i = 0; i < capture->stamp_count; i++) {
        capture_stamp stamp = capture->stamps[i];
        if (stamp.at_s >= until_s) {
            until_s = stamp.at_s + 2 * SIDE_S;
            earliest_s = origin_between(fit, stamp.at_s, until_s);
        }
        if (!isnan(earliest_s))
            lateness[count++] = origin_s(fit, stamp) - earliest_s;
    }
    thock_sort(lateness, count);
    return count ? (lateness[count * 9 / 10] - lateness[count / 10]) / 0.8 : 0;
}

bool capture_place_moments(const game_capture *capture, const double *moments_s, size_t count,
                           double *frames, capture_timeline *timeline)
{
    stamp_fit fit = {capture, capture->sample_rate,
                     calloc(2 * capture->stamp_count + 1, sizeof(double))};
    if (!fit.scratch)
        return false;
    fit.frames_per_s = true_rate(&fit, moments_s, count);
    double block_s = capture->stamp_kind == STAMPS_BY_BLOCK
                         ? block_s_of(&fit, fit.scratch + capture->stamp_count)
                         : 0;
    timeline->frames_per_s = fit.frames_per_s;
    timeline->doubt_ms = LEAST_DOUBT_MS + capture->stamp_doubt_ms + DOUBT_SHARE * 1000 * block_s;

    double reach_s = capture->reach_ms / 1000, jump_s = LEAST_JUMP_MS / 1000 + JUMP_SHARE * block_s;
    for (size_t i = 0; i < count; i++) {
        double at_s = moments_s[i], end_s = at_s + fmax(reach_s, SIDE_S);
        double before_s = origin_between(&fit, at_s - SIDE_S, at_s);
        double after_s = origin_between(&fit, end_s - SIDE_S / 2, end_s + SIDE_S / 2);
        double around_s = origin_between(&fit, at_s - SIDE_S, end_s);
        double frame = (at_s - around_s - block_s) * fit.frames_per_s;
        bool is_placed = fabs(after_s - before_s) <= jump_s && frame >= 0 &&
                         frame + reach_s * fit.frames_per_s <= (double)capture->sound.count;
        frames[i] = is_placed ? frame : NAN;
    }
    free(fit.scratch);
    return true;
}
