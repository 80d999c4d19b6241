#include "measure/device/timing.h"

#include "calib/support/summary.h"
#include "calib/support/units.h"

/* Two of a server's longest usual blocks. The first window is short, so that a stream in lockstep
 * has a figure when it settles. */
static const double WINDOW_MS = 85, FIRST_WINDOW_MS = 10;
static const double SCATTER_SDS = 3;
enum { CALM_WINDOWS = 3 };

void steady_figure_add(steady_figure *figure, double reading, double block_ms, bool xrun)
{
    if (xrun)
        figure->sum = figure->filled_ms = 0;
    if (xrun || isnan(reading))
        return;
    figure->sum += reading * block_ms;
    figure->filled_ms += block_ms;
    if (figure->filled_ms < (figure->windows ? WINDOW_MS : FIRST_WINDOW_MS))
        return;
    figure->means[figure->windows % STEADY_FIGURE_WINDOWS] = figure->sum / figure->filled_ms;
    figure->windows++;
    figure->sum = figure->filled_ms = 0;
}

void steady_figure_forget_start(steady_figure *figure)
{
    size_t windows = figure->windows;
    figure->forgotten = windows - min_size(windows, CALM_WINDOWS);
}

double steady_figure_read(const steady_figure *figure, double *scatter)
{
    double means[STEADY_FIGURE_WINDOWS];
    size_t forgotten = figure->forgotten, windows = figure->windows;
    size_t count = min_size(windows - forgotten, STEADY_FIGURE_WINDOWS);
    for (size_t i = 0; i < count; i++)
        means[i] = figure->means[(windows - 1 - i) % STEADY_FIGURE_WINDOWS];
    double median = count ? thock_median(means, count) : NAN;
    if (scatter)
        *scatter = count ? SCATTER_SDS * thock_robust_sd(means, count, median) : NAN;
    return median;
}
