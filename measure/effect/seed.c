#include "measure/effect/seed.h"

#include "measure/dsp/correlate.h"
#include "measure/dsp/rank.h"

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

bool effect_find_seeds(const effect_take *take, thock_signal level, effect_seed *seeds)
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
