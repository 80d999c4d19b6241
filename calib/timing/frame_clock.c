#include "calib/timing/frame_clock.h"

#include "calib/support/summary.h"
#include "calib/support/units.h"
#include "calib/timing/line_fit.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

enum { LEAST_PRESENTS = 30, SEED_INTERVALS = 128, REFITS = 2 };
/* After so long a gap (a hidden window, a change of mode) the old grid may not hold. */
#define LONGEST_GAP_NS (NS_PER_S / 2)
/* No display is faster; presents that return at once are. */
#define SHORTEST_PERIOD_MS 1.0
/* The interval at this rank is a single frame, even when most frames miss a refresh. */
#define SINGLE_FRAME_RANK 0.2
/* As shares of the period: how far from the grid a present may lie while the grid is being
 * followed, and once it has been fitted. */
#define FOLLOW_SHARE 0.25
#define ON_GRID_SHARE 0.125
#define FOLLOW_GAIN 0.25
/* By chance, a quarter of all presents would lie on any grid. */
#define LEAST_SHARE_ON_GRID 0.7
/* Enough for a grid that shifts half-way through, which tilts the line by 1.73 such bounds. */
#define ERROR_BOUND_SDS 2.0

/* The kept presents, oldest first, in ms since the oldest. */
typedef struct {
    const thock_frame_clock *clock;
    size_t first, count;
} present_list;

static int64_t present_ns(const present_list *presents, size_t index)
{
    return presents->clock->presents_ns[(presents->first + index) % THOCK_PRESENTS_KEPT];
}

static double present_ms(const present_list *presents, size_t index)
{
    return ms_from_ns(present_ns(presents, index) - present_ns(presents, 0));
}

thock_status thock_frame_clock_create(thock_frame_clock **clock)
{
    if (!clock)
        return THOCK_BAD_ARGUMENT;
    *clock = calloc(1, sizeof **clock);
    return *clock ? THOCK_OK : THOCK_NO_MEMORY;
}

void thock_frame_clock_destroy(thock_frame_clock *clock)
{
    free(clock);
}

void thock_frame_clock_restart(thock_frame_clock *clock)
{
    clock->present_count = 0;
}

void thock_frame_clock_presented(thock_frame_clock *clock, int64_t now_ns)
{
    if (clock->present_count > 0) {
        int64_t last_ns = clock->presents_ns[(clock->present_count - 1) % THOCK_PRESENTS_KEPT];
        if (now_ns < last_ns || now_ns - last_ns > LONGEST_GAP_NS)
            thock_frame_clock_restart(clock);
    }
    clock->presents_ns[clock->present_count++ % THOCK_PRESENTS_KEPT] = now_ns;
}

/* The median of the latest intervals that span one refresh. */
static double rough_period_ms(const present_list *presents)
{
    double sorted_ms[SEED_INTERVALS];
    size_t count = min_size(presents->count - 1, SEED_INTERVALS);
    for (size_t i = 0; i < count; i++) {
        size_t later = presents->count - 1 - i;
        sorted_ms[i] = present_ms(presents, later) - present_ms(presents, later - 1);
    }
    thock_small_sort(sorted_ms, count);

    size_t singles = (size_t)(SINGLE_FRAME_RANK * (double)count);
    double longest_single_ms = sorted_ms[singles] * 1.5;
    while (singles < count && sorted_ms[singles] < longest_single_ms)
        singles++;
    return sorted_ms[singles / 2];
}

/* Numbers the refreshes by walking from present to present, so that the error of a rough period
 * does not add up, and fits time against that number. */
static thock_line_fit follow_grid(const present_list *presents, size_t start, double period_ms)
{
    thock_line_fit grid = {0};
    double refresh = 0;
    double refresh_ms = present_ms(presents, start);
    for (size_t i = start; i < presents->count; i++) {
        double at_ms = present_ms(presents, i);
        double frames = round((at_ms - refresh_ms) / period_ms);
        double late_ms = at_ms - refresh_ms - frames * period_ms;
        if (fabs(late_ms) > FOLLOW_SHARE * period_ms)
            continue;
        refresh += frames;
        refresh_ms += frames * period_ms + FOLLOW_GAIN * late_ms;
        thock_line_fit_add(&grid, refresh, at_ms);
    }
    return grid;
}

/* The first present that is followed by two single frames, and so was itself on time. */
static size_t first_on_time(const present_list *presents, double period_ms)
{
    for (size_t i = 0; i + 2 < presents->count; i++) {
        double one = (present_ms(presents, i + 1) - present_ms(presents, i)) / period_ms;
        double two = (present_ms(presents, i + 2) - present_ms(presents, i)) / period_ms;
        if (fabs(one - 1) < ON_GRID_SHARE && fabs(two - 2) < ON_GRID_SHARE)
            return i;
    }
    return 0;
}

static double nearest_refresh(const thock_line_fit *grid, double at_ms)
{
    return round((at_ms - thock_line_fit_at(grid, 0)) / thock_line_fit_slope(grid));
}

static thock_line_fit refit_grid(const present_list *presents, const thock_line_fit *old)
{
    thock_line_fit grid = {0};
    double reach_ms = ON_GRID_SHARE * thock_line_fit_slope(old);
    for (size_t i = 0; i < presents->count; i++) {
        double at_ms = present_ms(presents, i);
        double refresh = nearest_refresh(old, at_ms);
        if (fabs(at_ms - thock_line_fit_at(old, refresh)) <= reach_ms)
            thock_line_fit_add(&grid, refresh, at_ms);
    }
    return grid;
}

static bool fits_most(const thock_line_fit *grid, const present_list *presents)
{
    return thock_line_fit_spare_points(grid) > 0 &&
           (double)grid->point_count >= LEAST_SHARE_ON_GRID * (double)presents->count;
}

thock_status thock_frame_clock_timing(const thock_frame_clock *clock, thock_frame_timing *timing)
{
    if (clock->present_count < LEAST_PRESENTS)
        return THOCK_NOT_READY;
    size_t count = min_size(clock->present_count, THOCK_PRESENTS_KEPT);
    present_list presents = {clock, clock->present_count - count, count};

    double period_ms = rough_period_ms(&presents);
    if (period_ms < SHORTEST_PERIOD_MS)
        return THOCK_NO_RHYTHM;
    thock_line_fit grid = follow_grid(&presents, first_on_time(&presents, period_ms), period_ms);
    for (int pass = 0; pass < REFITS && thock_line_fit_spare_points(&grid) > 0; pass++)
        grid = refit_grid(&presents, &grid);
    if (!fits_most(&grid, &presents))
        return THOCK_NO_RHYTHM;

    double last_refresh = nearest_refresh(&grid, present_ms(&presents, count - 1));
    double refreshes = last_refresh - nearest_refresh(&grid, 0) + 1;
    double error_ms = ERROR_BOUND_SDS * thock_line_fit_residual_sd(&grid);
    *timing = (thock_frame_timing){
        .period_ms = thock_line_fit_slope(&grid),
        .uncertainty_ms = thock_line_fit_worst_tilt(&grid, error_ms),
        .missed_frames = (size_t)fmax(0, refreshes - (double)count),
        .last_refresh_ns =
            present_ns(&presents, 0) + ns_from_ms(thock_line_fit_at(&grid, last_refresh)),
    };
    return THOCK_OK;
}
