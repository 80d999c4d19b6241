#include "measure/glitch/reference/matches.h"

#include "measure/dsp/correlate.h"
#include "measure/dsp/predictor.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { MAX_LAGS = 2 * MATCH_REACH_FRAMES + 1, SHORT_PATTERN_FRAMES = 1024 };

struct matcher {
    thock_correlator *short_plan, *long_plan;
    float pattern[VIEW_FRAMES], field[VIEW_FRAMES + MAX_LAGS], scores[MAX_LAGS];
};

matcher *matcher_create(void)
{
    matcher *finder = calloc(1, sizeof *finder);
    if (!finder)
        return NULL;
    finder->short_plan = thock_correlator_create(SHORT_PATTERN_FRAMES, MAX_LAGS / 4 + 1);
    finder->long_plan = thock_correlator_create(VIEW_FRAMES - 2, MAX_LAGS);
    if (finder->short_plan && finder->long_plan)
        return finder;
    matcher_destroy(finder);
    return NULL;
}

void matcher_destroy(matcher *finder)
{
    if (finder) {
        thock_correlator_destroy(finder->short_plan);
        thock_correlator_destroy(finder->long_plan);
    }
    free(finder);
}

/* Turns each score into the share of the pattern that it explains. */
static void normalize(thock_signal scores, thock_signal pattern, thock_signal field,
                      bool takes_inverted)
{
    /* Where the field is this much fainter than in all, a score is the transform's rounding. */
    double energy = FLT_EPSILON * thock_signal_energy(field);
    double pattern_energy = thock_signal_energy(pattern);
    energy += thock_dot(field.samples, field.samples, pattern.count - 1);
    for (size_t i = 0; i < scores.count; i++) {
        double score = scores.samples[i];
        energy += square(field.samples[i + pattern.count - 1]);
        scores.samples[i] = energy > 0 && (score > 0 || takes_inverted)
                                ? (float)(score * score / (pattern_energy * energy))
                                : 0;
        energy -= square(field.samples[i]);
    }
}

static void keep_best_two(matcher *finder, const match_query *query, thock_signal pattern,
                          thock_signal field, match best[2])
{
    /* In a loop or a held note many delays tie, and then the nearest is the likeliest. */
    const double least_share = 0.25, tie = 0.003;
    if (mean_square(pattern) == 0 || mean_square(field) == 0)
        return;
    thock_signal scores = {finder->scores, field.first - pattern.first,
                           field.count - pattern.count + 1};
    thock_correlator_run(scores.count > MAX_LAGS / 4 + 1 ? finder->long_plan : finder->short_plan,
                         pattern, field, scores);
    normalize(scores, pattern, field, query->takes_inverted);
    for (size_t i = 1; i + 1 < scores.count; i++) {
        double before = scores.samples[i - 1], share = scores.samples[i];
        double after = scores.samples[i + 1];
        int64_t delay = -(scores.first + (int64_t)i);
        if (share < least_share || before >= share || after > share ||
            llabs(delay) < query->least_delay_frames)
            continue;
        share -= square(after - before) / (8 * (before - 2 * share + after)); /* between frames */
        double distance = fmin((double)llabs(delay) / MATCH_REACH_FRAMES, 1);
        match next = {delay, (fmax(1 - share, 0) + tie) * (1 + distance)};
        if (best[0].cost == 0 || next.cost < best[0].cost) {
            best[1] = best[0];
            best[0] = next;
        } else if (best[1].cost == 0 || next.cost < best[1].cost) {
            best[1] = next;
        }
    }
}

void find_matches(matcher *finder, const comparison *pair, const playback *model, match_query query,
                  matches *found)
{
    const double floor_share = 1e-4;
    thock_span span = thock_signal_span(query.pattern);
    thock_signal pattern = {finder->pattern, span.first, query.pattern.count};
    thock_signal_fill(pattern, query.pattern);
    thock_span around = {span.first - query.delays.end + 1, span.end - query.delays.first};
    thock_signal field = playback_render(pair, model, around, finder->field);
    keep_best_two(finder, &query, pattern, field, found->items);

    predictor flattener = predictor_fit(pattern, floor_share, finder->scores);
    predictor_whiten(&flattener, pattern);
    predictor_whiten(&flattener, field);
    span.first += PREDICTOR_ORDER;
    around.first += PREDICTOR_ORDER;
    keep_best_two(finder, &query, thock_signal_view(pattern, span),
                  thock_signal_view(field, around), found->items + 2);
}
