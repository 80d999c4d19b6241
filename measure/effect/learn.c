#include "measure/effect/steps.h"

#include "calib/support/summary.h"
#include "measure/dsp/correlate.h"
#include "measure/dsp/rank.h"

#include <string.h>

enum { EFFECT_SEEDS = 3 };

typedef struct {
    double score;
    double delays[MAX_CUES]; /* of the snippet's best likeness after each cue */
} effect_seed;

/* A game's delay varies little, so a snippet is sought only near its own delay. A drum in the
 * music would recur there too, and just as well CONTROL_EARLIER_MS before. */
enum { SNIPPET_MS = 30, STEP_MS = 20, NEAR_MS = 45, CONTROL_EARLIER_MS = 230, WITNESSES = 7 };

typedef struct {
    const effect_take *take;
    thock_signal level, scores;
    thock_correlator *correlator;
} search;

typedef struct {
    int64_t delay;
    double score;
} likeness;

static thock_signal snippet_at(const search *seeker, size_t cue, int64_t delay)
{
    int64_t first = seeker->take->cues[cue] + delay;
    thock_span span = {first, first + effect_frames(seeker->take, SNIPPET_MS)};
    return thock_signal_shifted(thock_signal_view(seeker->level, span), -first);
}

static likeness best_near(const search *seeker, thock_signal snippet, size_t cue, int64_t delay)
{
    thock_signal scores = thock_signal_shifted(seeker->scores, delay);
    thock_correlator_run(seeker->correlator, snippet,
                         thock_signal_shifted(seeker->level, -seeker->take->cues[cue]), scores);
    likeness best = {delay, 0};
    for (size_t i = 0; i < scores.count; i++)
        if (scores.samples[i] > best.score)
            best = (likeness){scores.first + (int64_t)i, scores.samples[i]};
    return best;
}

static double recurrence(const search *seeker, size_t cue, int64_t delay)
{
    const effect_take *take = seeker->take;
    thock_signal snippet = snippet_at(seeker, cue, delay);
    double energy = thock_signal_energy(snippet), sum = 0;
    for (size_t next = 1; energy > 0 && next <= WITNESSES && next < take->count; next++) {
        size_t other = (cue + next) % take->count;
        int64_t earlier = delay - effect_frames(take, CONTROL_EARLIER_MS);
        double control = take->is_paired ? 0 : best_near(seeker, snippet, other, earlier).score;
        sum += (best_near(seeker, snippet, other, delay).score - control) / sqrt(energy);
    }
    return sum;
}

static void seed_from(const search *seeker, size_t cue, effect_seed *seed)
{
    const effect_take *take = seeker->take;
    likeness best = {0, -INFINITY};
    for (int64_t delay = 0; delay < take->reach; delay += effect_frames(take, STEP_MS)) {
        double score = recurrence(seeker, cue, delay);
        if (score > best.score)
            best = (likeness){delay, score};
    }
    seed->score = best.score;
    thock_signal snippet = snippet_at(seeker, cue, best.delay);
    for (size_t other = 0; other < take->count; other++)
        seed->delays[other] = (double)best_near(seeker, snippet, other, best.delay).delay;
}

/* Fills EFFECT_SEEDS seeds, each from another cue, the best first. False when memory runs out. */
static bool effect_find_seeds(const effect_take *take, thock_signal level, effect_seed *seeds)
{
    search seeker = {take, level,
                     thock_signal_new(thock_span_around(0, effect_frames(take, NEAR_MS))), NULL};
    seeker.correlator =
        thock_correlator_create((size_t)effect_frames(take, SNIPPET_MS), seeker.scores.count);
    bool had_memory = seeker.scores.samples && seeker.correlator;
    size_t kept = 0;
    for (size_t i = 0; had_memory && i < EFFECT_SEEDS; i++) {
        effect_seed seed;
        seed_from(&seeker, (i * (take->count / EFFECT_SEEDS | 1)) % take->count, &seed);
        kept = THOCK_KEEP_BEST(seeds, kept, EFFECT_SEEDS, seed, score);
    }
    thock_correlator_destroy(seeker.correlator);
    thock_signal_free(&seeker.scores);
    return had_memory;
}

enum { MOST_ROUNDS = 4, WEIGHT_STEP_MS = 4, BEFORE_CUE_MS = 30 };

/* A stretch of the average counts by how far its clarity exceeds this. */
static const double MUSIC_ALONE = 1.5;

typedef struct {
    const effect_take *take;
    thock_signal level, weights;
    double delays[MAX_CUES];
} learner;

static double usual_delay(const effect_take *take, const double *delays)
{
    double known[MAX_CUES];
    return thock_median(known, keep_known(delays, take->count, known));
}

/* From a little before the usual cue to well into the sound. */
static thock_span span_of_sound(const effect_take *take, const double *delays)
{
    return (thock_span){-llround(fmax(usual_delay(take, delays), 0)) -
                            effect_frames(take, BEFORE_CUE_MS),
                        effect_frames(take, EFFECT_PATTERN_MS)};
}

/* A cue must not be matched against itself, or the music under it would seem to recur. */
static void leave_cue_out(void *user, size_t cue, thock_signal pattern)
{
    const learner *pupil = user;
    thock_signal own = effect_aligned(pupil->take, pupil->level, cue, pupil->delays[cue]);
    float share = 1 / (float)pupil->take->count;
    for (int64_t frame = pattern.first; frame < thock_signal_span(pattern).end; frame++)
        pattern.samples[frame - pattern.first] -=
            share * thock_signal_at(pupil->weights, frame) * thock_signal_at(own, frame);
}

/* Turns down the stretches of the mean that hold only music. Returns the part that is left. */
static thock_signal weigh(const effect_take *take, const effect_average *average,
                          thock_signal weights)
{
    thock_span all = thock_signal_span(weights), kept = {all.end, all.first};
    int64_t step = effect_frames(take, WEIGHT_STEP_MS);
    for (int64_t first = all.first; first < all.end; first += step) {
        thock_span span = thock_span_overlap(all, (thock_span){first, first + step});
        double weight = fmax(0, 1 - MUSIC_ALONE / effect_average_clarity(average, span));
        for (int64_t i = span.first - all.first; i < span.end - all.first; i++) {
            weights.samples[i] = (float)weight;
            average->mean.samples[i] *= (float)weight;
        }
        if (weight > 0)
            kept = (thock_span){kept.first < first ? kept.first : first, span.end};
    }
    return thock_signal_view(average->mean, kept);
}

/* Averages the cues at their delays, and matches each against that. */
static effect_finding match_average(learner *pupil, effect_matches *matches)
{
    const effect_take *take = pupil->take;
    thock_span span = span_of_sound(take, pupil->delays);
    effect_finding finding = {.outcome = EFFECT_NO_MEMORY};
    effect_average average;
    pupil->weights = thock_signal_new(span);
    if (effect_average_of(take, pupil->level, pupil->delays, span, &average) &&
        pupil->weights.samples) {
        thock_signal pattern = weigh(take, &average, pupil->weights);
        if (pattern.count == 0)
            finding.outcome = EFFECT_NOTHING;
        else if (effect_match_pattern(take, pupil->level, pattern, leave_cue_out, pupil, matches))
            finding = effect_judge_matches(take, matches);
    }
    thock_signal_free(&pupil->weights);
    effect_average_free(&average);
    return finding;
}

static effect_finding grow(const effect_take *take, const effect_flattened *flat,
                           const effect_seed *seed)
{
    learner pupil = {.take = take, .level = flat->level};
    memcpy(pupil.delays, seed->delays, take->count * sizeof *pupil.delays);
    effect_finding finding;
    bool has_moved = true;
    for (int round = 0; round < MOST_ROUNDS && has_moved; round++) {
        effect_matches matches = {0};
        finding = match_average(&pupil, &matches);
        if (finding.outcome == EFFECT_NO_MEMORY || (finding.outcome == EFFECT_NOTHING && round > 0))
            return finding;
        has_moved = false;
        for (size_t cue = 0; cue < take->count; cue++) {
            has_moved |= pupil.delays[cue] != matches.items[cue].delay;
            pupil.delays[cue] = matches.items[cue].delay;
        }
    }
    if (finding.outcome == EFFECT_FOUND)
        effect_move_to_start(take, flat, span_of_sound(take, finding.delays), &finding);
    /* The pattern may begin well before its sound, which then lies beyond where it was sought. */
    if (finding.outcome == EFFECT_FOUND && usual_delay(take, finding.delays) > (double)take->reach)
        finding.outcome = EFFECT_UNCLEAR_PLACE;
    return finding;
}

effect_finding effect_learn(const effect_take *take, const effect_flattened *flat)
{
    effect_seed seeds[EFFECT_SEEDS];
    if (!effect_find_seeds(take, flat->level, seeds))
        return (effect_finding){.outcome = EFFECT_NO_MEMORY};
    effect_finding best = {.outcome = EFFECT_NOTHING};
    for (size_t i = 0; i < EFFECT_SEEDS && best.outcome < EFFECT_UNCLEAR_START; i++) {
        effect_finding finding = grow(take, flat, &seeds[i]);
        if (finding.outcome > best.outcome)
            best = finding;
    }
    return best;
}
