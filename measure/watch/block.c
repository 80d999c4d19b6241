/* An approximate greatest common divisor of the gaps between sounds, chosen by the binomial chance
 * that so many gaps would fit it by luck. */
#include "measure/watch/result.h"

#include "measure/figure/agreement.h"

#include <math.h>

static const double LEAST_BLOCK_MS = 1, MOST_BLOCK_MS = 400, TOLERANCE_MS = 0.12;

/* The candidates are whole fractions of the first few gaps, since an underrun spoils a gap. */
static const double LEAST_SHARE = 0.7, MOST_CHANCE = 1e-4;
enum { GAPS_TRIED = 12 };

/* A larger block that is this unlikely to fit by luck is not reported, but neither is the smaller.
 */
static const double SUSPECT_CHANCE = 5e-3;

typedef struct {
    double block_ms;   /* as all the gaps that fit it give it */
    double log_chance; /* that as many would fit by luck */
} block_fit;

static block_fit fit_block(const double *gaps_ms, size_t count, double block_ms, double tries)
{
    double sum_ms = 0, blocks = 0;
    size_t fitting = 0;
    for (size_t i = 0; i < count; i++) {
        double whole = round(gaps_ms[i] / block_ms);
        if (fabs(gaps_ms[i] - whole * block_ms) > TOLERANCE_MS)
            continue;
        sum_ms += gaps_ms[i];
        blocks += whole;
        fitting++;
    }
    if ((double)fitting < LEAST_SHARE * (double)count)
        return (block_fit){NAN, 0};
    return (block_fit){sum_ms / blocks,
                       log(tries) + log_choices(count, fitting) +
                           (double)(fitting - 1) * log(2 * TOLERANCE_MS / block_ms)};
}

static size_t count_fitting(const double *gaps_ms, size_t count, double block_ms)
{
    size_t fitting = 0;
    for (size_t i = 0; i < count; i++)
        fitting += fabs(remainder(gaps_ms[i], block_ms)) <= TOLERANCE_MS;
    return fitting;
}

/* A game that runs dry slips by the sound server's own, smaller block, which then fits every gap.
 * The game's block shows as a multiple of that which far more gaps fit than luck allows. */
static double block_behind_slips(const double *gaps_ms, size_t count, double unit_ms)
{
    block_fit best = {unit_ms, log(SUSPECT_CHANCE)};
    size_t on_unit = count_fitting(gaps_ms, count, unit_ms);
    for (int units = 2; units * unit_ms <= MOST_BLOCK_MS; units++) {
        size_t fitting = count_fitting(gaps_ms, count, units * unit_ms);
        if (2 * fitting < on_unit)
            continue;
        double log_chance = log_choices(on_unit, fitting) - (double)fitting * log(units);
        if (log_chance < best.log_chance)
            best = (block_fit){log_chance < log(MOST_CHANCE) ? units * unit_ms : NAN, log_chance};
    }
    return best.block_ms;
}

double watch_find_block_ms(const double *starts_ms, size_t count)
{
    double gaps_ms[MAX_CUES];
    size_t known = keep_known(starts_ms, count, gaps_ms), gaps = known ? known - 1 : 0;
    for (size_t i = 0; i < gaps; i++)
        gaps_ms[i] = gaps_ms[i + 1] - gaps_ms[i];
    /* Half the true block fits as many gaps, and twice it may fit most; both are likelier luck. */
    block_fit best = {NAN, log(MOST_CHANCE)};
    for (size_t i = 0; i < GAPS_TRIED && i < gaps; i++)
        for (int parts = (int)fmax(1, ceil(gaps_ms[i] / MOST_BLOCK_MS));
             gaps_ms[i] / parts >= LEAST_BLOCK_MS; parts++) {
            block_fit fit = fit_block(gaps_ms, gaps, gaps_ms[i] / parts, parts);
            if (fit.log_chance < best.log_chance)
                best = fit;
        }
    return isnan(best.block_ms) ? NAN : block_behind_slips(gaps_ms, gaps, best.block_ms);
}
