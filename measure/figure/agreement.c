#include "measure/figure/agreement.h"

#include "calib/support/summary.h"

#include <math.h>

static const double LEAST_SHARE = 0.6;  /* of the cues: a clear majority */
static const double MOST_CHANCE = 1e-5; /* leaves room for the many sounds that are tried */

size_t keep_known(const double *values, size_t count, double *known)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            known[kept++] = values[i];
    return kept;
}

double log_choices(size_t all, size_t some)
{
    double sum = 0;
    for (size_t i = 0; i < some; i++)
        sum += log((double)(all - i) / (double)(i + 1));
    return sum;
}

static double share_between(agreement_control control, double low, double high)
{
    size_t inside = 0;
    for (size_t i = 0; i < control.count; i++)
        inside += control.delays[i] >= low && control.delays[i] <= high;
    return control.count ? (double)inside / (double)control.count : 0;
}

bool delays_agree(const double *delays, size_t count, double reach, agreement_control control)
{
    double sorted[MAX_CUES];
    size_t known = keep_known(delays, count, sorted);
    thock_sort(sorted, known);
    for (size_t group = (size_t)fmax(3, ceil(LEAST_SHARE * (double)count)); group <= known;
         group++) {
        const double *tightest = sorted;
        for (const double *low = sorted; low + group <= sorted + known; low++)
            if (low[group - 1] - low[0] < tightest[group - 1] - tightest[0])
                tightest = low;
        double low = tightest[0], high = tightest[group - 1];
        double share = fmax((high - low) / reach, share_between(control, low, high));
        /* Any of the group may be its first, and the others then fall within that share. */
        double log_chance =
            log_choices(count, group) + log((double)group) + (double)(group - 1) * log(share);
        if (log_chance < log(MOST_CHANCE))
            return true;
    }
    return false;
}
