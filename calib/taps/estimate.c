/* A trimmed mean of the asynchronies, started from their densest half, with its 95% interval. */
#include "calib/taps/tapping.h"

#include "calib/support/error.h"
#include "calib/support/summary.h"
#include "calib/support/units.h"

#include <stdlib.h>
#include <string.h>

/* Which taps are kept. */
enum { REFINEMENTS = 4, SETTLING_TAPS = 3 };
static const double KEPT_SDS = 3.15;
static const double SETTLING_KEPT_SDS = 2.1; /* the first taps are still finding the beat */
static const double MIN_SPREAD_MS = 3;       /* so that rounded times make no outliers */
static const double MAX_DISTANCE_MS = 150;
static const double SDS_AT_UPPER_QUARTILE = 1.15;

/* The interval. Neighbouring taps correlate, which widens the textbook error; and a person's mean
 * wanders from run to run, which no number of taps in one run averages out. Both are fitted to
 * people tapping at 100 bpm: see docs/accuracy.md. */
static const double CORRELATION_FACTOR = 1.4;
static const double WANDER_SD_MS = 9.4, STEADY_WANDER_SHARE = 0.5;
static const double SDS_IN_95_PERCENT = 2;
static const double MIN_MARGIN_MS = 1; /* input is stamped no finer */

/* What counts as a rhythm. */
static const double CHANCE_WINDOW_MS = 600; /* random taps fall anywhere in a beat */
static const double MIN_LOG_ODDS = 10;
static const double MIN_USED_SHARE = 0.6;
static const double MAX_SD_MS = 70;

/* The median of the narrowest half, which strays on one side do not pull. Sorts `values`. */
static double densest_centre(double *values, size_t count)
{
    thock_sort(values, count);
    size_t span = count / 2, best = 0;
    for (size_t i = 1; i + span < count; i++)
        if (values[i + span] - values[i] < values[best + span] - values[best])
            best = i;
    return (values[best + span / 2] + values[best + (span + 1) / 2]) / 2;
}

/* From the upper quartile of the distances. The median would be 0 for times that are rounded to
 * frames, where half of the taps can be equal. Overwrites `values`. */
static double first_spread_ms(double *values, size_t count, double centre_ms)
{
    size_t near = 0;
    for (size_t i = 0; i < count; i++)
        if (fabs(values[i] - centre_ms) <= MAX_DISTANCE_MS)
            values[near++] = fabs(values[i] - centre_ms);
    thock_sort(values, near);
    return near ? values[near * 3 / 4] / SDS_AT_UPPER_QUARTILE : 0;
}

static double reach_ms(double sds, double spread_ms)
{
    return fmin(sds * fmax(spread_ms, MIN_SPREAD_MS), MAX_DISTANCE_MS);
}

static thock_tap_result keep_near(const double *values, size_t count, double centre_ms,
                                  double spread_ms, bool *used)
{
    thock_tap_result fit = {0};
    double sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        double sds = i < SETTLING_TAPS ? SETTLING_KEPT_SDS : KEPT_SDS;
        double distance_ms = values[i] - centre_ms;
        used[i] = fabs(distance_ms) <= reach_ms(sds, spread_ms);
        if (used[i]) {
            fit.used++;
            sum += distance_ms;
            squares += distance_ms * distance_ms;
        }
    }
    double n = (double)fit.used;
    fit.rejected = count - fit.used;
    fit.offset_ms = centre_ms + (n > 0 ? sum / n : 0);
    fit.sd_ms = n > 1 ? sqrt(fmax(squares - sum * sum / n, 0) / (n - 1)) : 0;
    return fit;
}

static double margin_of(const thock_tap_result *fit)
{
    /* A tap that was left out counts as one at the edge of those kept: slips make it less sure. */
    double used = fmax((double)fit->used, 1), rejected = (double)fit->rejected;
    double squares = used * pow(fit->sd_ms, 2) + rejected * pow(reach_ms(KEPT_SDS, fit->sd_ms), 2);
    double error_ms = CORRELATION_FACTOR * sqrt(squares / (used + rejected) / used);
    /* A steady player's mean wanders less: by a share of their single taps' SD. */
    double wander_ms = fmin(WANDER_SD_MS, STEADY_WANDER_SHARE * fit->sd_ms);
    return fmax(SDS_IN_95_PERCENT * hypot(error_ms, wander_ms), MIN_MARGIN_MS);
}

/* The log likelihood ratio of a Gaussian with uniform strays, against uniform taps alone. */
static double log_odds_of_rhythm(const thock_tap_result *fit)
{
    double used = (double)fit->used, rejected = (double)fit->rejected;
    double share = used / (used + rejected);
    double bell_width_ms = fmax(fit->sd_ms, MIN_SPREAD_MS) * sqrt(2 * THOCK_PI * exp(1));
    return used * log(share * CHANCE_WINDOW_MS / bell_width_ms) +
           (rejected > 0 ? rejected * log(1 - share) : 0);
}

bool thock_fit_taps(const double *asynchronies_ms, size_t count, double *scratch, bool *used,
                    thock_tap_result *result)
{
    *result = (thock_tap_result){0};
    if (count == 0)
        return false;
    memcpy(scratch, asynchronies_ms, count * sizeof *scratch);
    result->offset_ms = densest_centre(scratch, count);
    result->sd_ms = first_spread_ms(scratch, count, result->offset_ms);
    for (int round = 0; round <= REFINEMENTS; round++)
        *result = keep_near(asynchronies_ms, count, result->offset_ms, result->sd_ms, used);
    result->margin_ms = margin_of(result);

    return result->used >= THOCK_MIN_TAPS &&
           (double)result->used >= MIN_USED_SHARE * (double)count && result->sd_ms <= MAX_SD_MS &&
           log_odds_of_rhythm(result) >= MIN_LOG_ODDS;
}

thock_status thock_no_rhythm(size_t count, thock_error *error)
{
    if (count < THOCK_MIN_TAPS)
        return THOCK_FAIL(error, THOCK_NO_RHYTHM,
                          "There were too few taps to follow the beat: %zu, where about 20 are "
                          "needed. Tap once on each beat, and let go of the key in between.",
                          count);
    return THOCK_FAIL(error, THOCK_NO_RHYTHM,
                      "The taps did not follow the beat. Wait until you feel the pulse, then tap "
                      "once on each beat, as evenly as you can.");
}

thock_status thock_tap_estimate(const double *asynchronies_ms, size_t count, bool *used,
                                thock_tap_result *result, thock_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (!isfinite(asynchronies_ms[i]))
            return THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                              "Tap %zu is not a number. Leave missed beats out.", i + 1);
    double *scratch = calloc(count + 1, sizeof *scratch + sizeof *used);
    if (!scratch)
        return THOCK_OUT_OF_MEMORY(error);
    thock_tap_result fit;
    bool has_rhythm = thock_fit_taps(asynchronies_ms, count, scratch,
                                     used ? used : (bool *)(scratch + count), &fit);
    free(scratch);
    if (!has_rhythm)
        return thock_no_rhythm(count, error);
    *result = fit;
    return THOCK_OK;
}
