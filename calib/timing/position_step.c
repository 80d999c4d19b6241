#include "calib/timing/position_step.h"

#include <math.h>

#include "calib/support/units.h"
#include "calib/timing/small_sort.h"

#define FINEST_STEP_MS 0.5
/* A float that holds seconds is this coarse some minutes into a song. */
#define ROUNDING_MS 0.07
/* Jumps within this share of the median are the same step, rounded or uneven. */
#define SAME_STEP_SHARE 0.3
/* With a rest before one jump in this many, most jumps are single steps. */
enum { JUMPS_PER_REST = 4, MOST_STEPS_PER_JUMP = 128 };

void thock_step_finder_add(thock_step_finder *finder, double jump_ms, bool after_rest)
{
    size_t slot = finder->jump_count++ % THOCK_STEP_JUMPS_KEPT;
    finder->jumps_ms[slot] = jump_ms;
    finder->after_rest[slot] = after_rest;
}

static double usual_jump_ms(const double *sorted_ms, size_t count)
{
    double median_ms = sorted_ms[count / 2];
    double sum_ms = 0;
    double used = 0;
    for (size_t i = 0; i < count; i++) {
        if (fabs(sorted_ms[i] - median_ms) <= SAME_STEP_SHARE * median_ms) {
            sum_ms += sorted_ms[i];
            used++;
        }
    }
    return sum_ms / used;
}

/* The step, refined, if every jump is a whole number of about guess_ms; else 0. */
static double refine_divisor_ms(const double *sorted_ms, size_t count, double guess_ms)
{
    double sum_ms = 0;
    double steps = 0;
    for (size_t i = 0; i < count; i++) {
        double multiple = round(sorted_ms[i] / guess_ms);
        if (fabs(sorted_ms[i] - multiple * guess_ms) > ROUNDING_MS)
            return 0;
        sum_ms += sorted_ms[i];
        steps += multiple;
        guess_ms = sum_ms / steps;
    }
    return guess_ms;
}

static double common_divisor_ms(const double *sorted_ms, size_t count)
{
    for (int parts = 1; parts <= MOST_STEPS_PER_JUMP; parts++) {
        double guess_ms = sorted_ms[0] / parts;
        if (guess_ms < FINEST_STEP_MS)
            break;
        double step_ms = refine_divisor_ms(sorted_ms, count, guess_ms);
        if (step_ms > 0)
            return step_ms;
    }
    return 0;
}

thock_position_step thock_step_finder_result(const thock_step_finder *finder)
{
    size_t count = min_size(finder->jump_count, THOCK_STEP_JUMPS_KEPT);
    if (count == 0)
        return (thock_position_step){0};

    double sorted_ms[THOCK_STEP_JUMPS_KEPT];
    size_t rests = 0;
    for (size_t i = 0; i < count; i++) {
        sorted_ms[i] = finder->jumps_ms[i];
        rests += finder->after_rest[i];
    }
    thock_small_sort(sorted_ms, count);
    if (rests * JUMPS_PER_REST >= count)
        return (thock_position_step){.step_ms = usual_jump_ms(sorted_ms, count)};

    /* Readings come slower than steps, so each jump is several of them. */
    return (thock_position_step){
        .step_ms = common_divisor_ms(sorted_ms, count),
        .in_lockstep = rests == 0 && sorted_ms[count - 1] - sorted_ms[0] < FINEST_STEP_MS / 2,
    };
}
