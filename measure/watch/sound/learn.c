#include "measure/watch/sound/learn.h"

#include "calib/support/summary.h"
#include "measure/watch/common/agreement.h"
#include "measure/watch/sound/average.h"
#include "measure/watch/sound/match.h"
#include "measure/watch/sound/seed.h"
#include "measure/watch/sound/start.h"

#include <string.h>

enum { MOST_ROUNDS = 4, WEIGHT_STEP_MS = 4, BEFORE_PRESS_MS = 30 };

/* A stretch of the average counts by how far its clarity exceeds this. */
static const double MUSIC_ALONE = 1.5;

typedef struct {
    const watch_take *take;
    thock_signal level, weights;
    double delays[WATCH_MAX_PRESSES];
} learner;

/* From a little before the usual press to well into the sound. */
static thock_span span_of_sound(const watch_take *take, const double *delays)
{
    double known[WATCH_MAX_PRESSES];
    double usual = thock_median(known, watch_keep_known(delays, take->count, known));
    return (thock_span){-llround(fmax(usual, 0)) - watch_frames(take, BEFORE_PRESS_MS),
                        watch_frames(take, WATCH_PATTERN_MS)};
}

/* A press must not be matched against itself, or the music under it would seem to recur. */
static void leave_press_out(void *user, size_t press, thock_signal pattern)
{
    const learner *pupil = user;
    thock_signal own = watch_aligned(pupil->take, pupil->level, press, pupil->delays[press]);
    float share = 1 / (float)pupil->take->count;
    for (int64_t frame = pattern.first; frame < thock_signal_span(pattern).end; frame++)
        pattern.samples[frame - pattern.first] -=
            share * thock_signal_at(pupil->weights, frame) * thock_signal_at(own, frame);
}

/* Turns down the stretches of the mean that hold only music. Returns the part that is left. */
static thock_signal weigh(const watch_take *take, const watch_average *average,
                          thock_signal weights)
{
    thock_span all = thock_signal_span(weights), kept = {all.end, all.first};
    int64_t step = watch_frames(take, WEIGHT_STEP_MS);
    for (int64_t first = all.first; first < all.end; first += step) {
        thock_span span = thock_span_overlap(all, (thock_span){first, first + step});
        double weight = fmax(0, 1 - MUSIC_ALONE / watch_average_clarity(average, span));
        for (int64_t i = span.first - all.first; i < span.end - all.first; i++) {
            weights.samples[i] = (float)weight;
            average->mean.samples[i] *= (float)weight;
        }
        if (weight > 0)
            kept = (thock_span){kept.first < first ? kept.first : first, span.end};
    }
    return thock_signal_view(average->mean, kept);
}

/* Averages the presses at their delays, and matches each against that. */
static watch_finding match_average(learner *pupil, watch_matches *matches)
{
    const watch_take *take = pupil->take;
    thock_span span = span_of_sound(take, pupil->delays);
    watch_finding finding = {.outcome = WATCH_NO_MEMORY};
    watch_average average;
    pupil->weights = thock_signal_new(span);
    if (watch_average_of(take, pupil->level, pupil->delays, span, &average) &&
        pupil->weights.samples) {
        thock_signal pattern = weigh(take, &average, pupil->weights);
        if (pattern.count == 0)
            finding.outcome = WATCH_NOTHING;
        else if (watch_match_pattern(take, pupil->level, pattern, leave_press_out, pupil, matches))
            finding = watch_judge_matches(take, matches);
    }
    thock_signal_free(&pupil->weights);
    watch_average_free(&average);
    return finding;
}

static watch_finding grow(const watch_take *take, const watch_flattened *flat,
                          const watch_seed *seed)
{
    learner pupil = {.take = take, .level = flat->level};
    memcpy(pupil.delays, seed->delays, take->count * sizeof *pupil.delays);
    watch_finding finding;
    bool has_moved = true;
    for (int round = 0; round < MOST_ROUNDS && has_moved; round++) {
        watch_matches matches = {0};
        finding = match_average(&pupil, &matches);
        if (finding.outcome == WATCH_NO_MEMORY || (finding.outcome == WATCH_NOTHING && round > 0))
            return finding;
        has_moved = false;
        for (size_t press = 0; press < take->count; press++) {
            has_moved |= pupil.delays[press] != matches.items[press].delay;
            pupil.delays[press] = matches.items[press].delay;
        }
    }
    if (finding.outcome == WATCH_FOUND)
        watch_move_to_start(take, flat, span_of_sound(take, finding.delays), &finding);
    return finding;
}

watch_finding watch_learn_sound(const watch_take *take, const watch_flattened *flat)
{
    watch_seed seeds[WATCH_SEEDS];
    if (!watch_find_seeds(take, flat->level, seeds))
        return (watch_finding){.outcome = WATCH_NO_MEMORY};
    watch_finding best = {.outcome = WATCH_NOTHING};
    for (size_t i = 0; i < WATCH_SEEDS && best.outcome < WATCH_UNCLEAR_START; i++) {
        watch_finding finding = grow(take, flat, &seeds[i]);
        if (finding.outcome > best.outcome)
            best = finding;
    }
    return best;
}
