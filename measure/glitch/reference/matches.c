/* Where a pattern lies in a longer sound, whatever its level. */
#include "measure/glitch/reference/search.h"

#include "calib/support/units.h"
#include "measure/dsp/correlate.h"
#include "measure/glitch/predictor.h"

#include <stdlib.h>

enum { PLAN_COUNT = 3, MAX_LAGS = 2 * FAR_REACH_FRAMES + 1 };

static const struct {
    size_t lags, pattern_frames;
} plan_sizes[PLAN_COUNT] = {
    {2049, 2047}, {2 * NEAR_REACH_FRAMES + 1, 4095}, {MAX_LAGS, MAX_PATTERN_FRAMES}};

struct searcher {
    thock_correlator *plans[PLAN_COUNT];
    float pattern[MAX_PATTERN_FRAMES];
    float field[MAX_PATTERN_FRAMES + MAX_LAGS];
    float scores[MAX_LAGS];
};

searcher *searcher_create(void)
{
    searcher *finder = calloc(1, sizeof *finder);
    for (size_t i = 0; finder && i < PLAN_COUNT; i++) {
        finder->plans[i] =
            thock_correlator_create(plan_sizes[i].pattern_frames, plan_sizes[i].lags);
        if (!finder->plans[i]) {
            searcher_destroy(finder);
            return NULL;
        }
    }
    return finder;
}

void searcher_destroy(searcher *finder)
{
    for (size_t i = 0; finder && i < PLAN_COUNT; i++)
        thock_correlator_destroy(finder->plans[i]);
    free(finder);
}

float *searcher_pattern(searcher *finder)
{
    return finder->pattern;
}

float *searcher_field(searcher *finder)
{
    return finder->field;
}

void whiten_both(searcher *finder, thock_signal pattern, thock_signal field)
{
    const double floor_share = 1e-4;
    predictor model = predictor_fit(pattern, floor_share, finder->scores);
    predictor_whiten(&model, pattern);
    predictor_whiten(&model, field);
}

static void normalize(thock_signal scores, thock_signal pattern, thock_signal field, int sign)
{
    /* Where the field is this much fainter than in all, a score is the transform's rounding. */
    double faintest = 1e-9 * thock_signal_energy(field);
    double pattern_energy = thock_signal_energy(pattern), energy = 0;
    for (size_t i = 0; i + 1 < pattern.count; i++)
        energy += square(field.samples[i]);
    for (size_t i = 0; i < scores.count; i++) {
        energy += square(field.samples[i + pattern.count - 1]);
        double likeness = scores.samples[i] / sqrt(pattern_energy * (fabs(energy) + faintest));
        scores.samples[i] = likeness * sign < 0 ? 0 : (float)likeness;
        energy -= square(field.samples[i]);
    }
}

static void insert_match(matches *found, match next)
{
    size_t place = found->count;
    if (found->count < MAX_MATCHES)
        found->count++;
    for (; place > 0 && fabs(found->items[place - 1].likeness) < fabs(next.likeness); place--)
        if (place < MAX_MATCHES)
            found->items[place] = found->items[place - 1];
    if (place < MAX_MATCHES)
        found->items[place] = next;
}

matches find_matches(searcher *finder, thock_signal pattern, thock_signal field, int sign)
{
    matches found = {0};
    if (field.count < pattern.count || mean_square(pattern) == 0 || mean_square(field) == 0)
        return found;
    thock_signal scores = {finder->scores, field.first - pattern.first,
                           field.count - pattern.count + 1};
    size_t plan = 0;
    while (plan + 1 < PLAN_COUNT && plan_sizes[plan].lags < scores.count)
        plan++;
    thock_correlator_run(finder->plans[plan], pattern, field, scores);
    normalize(scores, pattern, field, sign);

    for (size_t i = 0; i < scores.count; i++) {
        double middle = scores.samples[i], side = middle > 0 ? 1 : -1;
        double before = i ? scores.samples[i - 1] : middle;
        double after = i + 1 < scores.count ? scores.samples[i + 1] : middle;
        if (middle == 0 || side * before > side * middle || side * after > side * middle)
            continue;
        /* The crest lies between frames, and near ties are ranked by its own height. */
        double bend = before - 2 * middle + after;
        double crest = bend != 0 ? middle - square(after - before) / (8 * bend) : middle;
        insert_match(&found, (match){scores.first + (int64_t)i, crest});
    }
    return found;
}
