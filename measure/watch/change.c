#include "measure/watch/change.h"

#include "calib/support/summary.h"
#include "measure/watch/common/agreement.h"

#include <math.h>

typedef struct {
    double mean, variance, freedom; /* the variance is the mean's */
} mean_estimate;

static mean_estimate mean_of(const watch_sample *sample)
{
    double count = (double)sample->count;
    mean_estimate estimate = {.freedom = count - 1};
    for (size_t i = 0; i < sample->count; i++)
        estimate.mean += sample->sounds_ms[i] / count;
    for (size_t i = 0; i < sample->count; i++)
        estimate.variance += pow(sample->sounds_ms[i] - estimate.mean, 2) / (count * (count - 1));
    return estimate;
}

/* Student's t for 95%, by its series about the normal's. Within 1% from 4 degrees of freedom. */
static double t95(double freedom)
{
    return 1.96 + (2.372 + (2.823 + 2.556 / freedom) / freedom) / freedom;
}

double watch_median_margin(const double *values, size_t count)
{
    double sorted[WATCH_MAX_PRESSES];
    size_t known = watch_keep_known(values, count, sorted), outside = 0;
    if (known == 0)
        return NAN;
    double median = thock_median(sorted, known);
    /* Each press falls below the true median by the toss of a coin, whatever their spread. */
    double chance = exp2(-(double)known);
    while ((chance += exp(watch_log_choices(known, outside + 1)) * exp2(-(double)known)) <= 0.025)
        outside++;
    return fmax(median - sorted[outside], sorted[known - 1 - outside] - median);
}

watch_change watch_compare(const watch_sample *before, const watch_sample *after)
{
    mean_estimate old = mean_of(before), now = mean_of(after);
    watch_change change = {.before_ms = old.mean,
                           .after_ms = now.mean,
                           .ms = now.mean - old.mean,
                           .is_of_heard_parts =
                               before->hidden_start_ms > 0 && after->hidden_start_ms > 0};
    change.margin_ms = hypot(before->uncertainty_ms - before->hidden_start_ms,
                             after->uncertainty_ms - after->hidden_start_ms);
    if (!change.is_of_heard_parts)
        change.hidden_start_ms = before->hidden_start_ms + after->hidden_start_ms;
    change.margin_ms += change.hidden_start_ms;
    /* Welch's interval, which lets the two runs scatter differently. */
    double variance = old.variance + now.variance;
    if (variance > 0)
        change.margin_ms +=
            sqrt(variance) * t95(pow(variance, 2) / (pow(old.variance, 2) / old.freedom +
                                                     pow(now.variance, 2) / now.freedom));
    if (fabs(change.ms) > change.margin_ms)
        change.kind = fabs(change.ms) > change.margin_ms + WATCH_RESTART_MS ? WATCH_CLEAR_CHANGE
                                                                            : WATCH_SMALL_CHANGE;
    return change;
}
