#include "measure/figure/change.h"

#include <math.h>

figure_sample figure_sample_of(const double *values_ms, size_t count)
{
    figure_sample sample = {0};
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        double off = values_ms[i] - sample.mean_ms;
        if (isnan(off))
            continue;
        sample.mean_ms += off / (double)++sample.count;
        squares += off * (values_ms[i] - sample.mean_ms);
    }
    sample.sd_ms = sample.count > 1 ? sqrt(squares / (double)(sample.count - 1)) : 0;
    return sample;
}

/* Student's t for 95%, by its series about the normal's. Within 1% from 4 degrees of freedom. */
static double t95(double freedom)
{
    return 1.96 + (2.372 + (2.823 + 2.556 / freedom) / freedom) / freedom;
}

/* The sign test's interval: each value falls below the true median by the toss of a coin. */
double figure_median_margin(const double *sorted, size_t count)
{
    if (count == 0)
        return NAN;
    size_t outside = (size_t)fmax(0, ((double)count - 1.96 * sqrt((double)count) - 1) / 2);
    double median = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
    return fmax(median - sorted[outside], sorted[count - 1 - outside] - median);
}

figure_change figure_compare(const figure_sample *before, const figure_sample *after)
{
    figure_change change = {.before_ms = before->mean_ms,
                            .after_ms = after->mean_ms,
                            .ms = after->mean_ms - before->mean_ms,
                            .is_of_heard_parts =
                                before->hidden_start_ms > 0 && after->hidden_start_ms > 0};
    change.margin_ms = hypot(before->uncertainty_ms - before->hidden_start_ms,
                             after->uncertainty_ms - after->hidden_start_ms);
    if (!change.is_of_heard_parts)
        change.hidden_start_ms = before->hidden_start_ms + after->hidden_start_ms;
    change.margin_ms += change.hidden_start_ms;
    /* Welch's interval, which lets the two runs scatter differently. */
    double old = pow(before->sd_ms, 2) / (double)before->count,
           now = pow(after->sd_ms, 2) / (double)after->count;
    double freedom = pow(old + now, 2) / (old * old / ((double)before->count - 1) +
                                          now * now / ((double)after->count - 1));
    change.margin_ms += old + now > 0 ? sqrt(old + now) * t95(freedom) : 0;
    if (fabs(change.ms) > change.margin_ms)
        change.kind = fabs(change.ms) > change.margin_ms + GAME_RESTART_MS ? FIGURE_CLEAR_CHANGE
                                                                           : FIGURE_SMALL_CHANGE;
    return change;
}
