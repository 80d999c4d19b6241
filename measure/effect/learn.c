/* Template learning. A snippet after one cue that recurs after the others gives a first delay for
 * each. The cues are averaged at those delays, matched against that average, and averaged again,
 * until the delays stand still. */
#include "measure/effect/steps.h"

#include "calib/support/summary.h"
#include "measure/dsp/correlate.h"
#include "measure/dsp/rank.h"

#include <string.h>

enum { SEEDS = 3 };

typedef struct {
    double score;
    double delays[MAX_CUES]; /* of the snippet's correlation peak after each cue */
} effect_seed;

/* A game's delay varies little, so a snippet is sought only near its own delay. A drum in the
 * music would recur there too, and just as well CONTROL_EARLIER_MS before. */
enum { SNIPPET_MS = 30, STEP_MS = 20, NEAR_MS = 45, CONTROL_EARLIER_MS = 230, COMPARED_CUES = 7 };

typedef struct {
    const effect_take *take;
    thock_signal limited, scores;
    thock_correlator *correlator;
} search;

typedef struct {
    int64_t delay;
    double score;
} scored_delay;

static thock_signal snippet_at(const search *self, size_t cue, int64_t delay)
{
    int64_t first = self->take->cues[cue] + delay;
    thock_span span = {first, first + effect_frames(self->take, SNIPPET_MS)};
    return thock_signal_shifted(thock_signal_view(self->limited, span), -first);
}

static scored_delay best_near(const search *self, thock_signal snippet, size_t cue, int64_t delay)
{
    thock_signal scores = thock_signal_shifted(self->scores, delay);
    thock_correlator_run(self->correlator, snippet,
                         thock_signal_shifted(self->limited, -self->take->cues[cue]), scores);
    scored_delay best = {delay, 0};
    for (size_t i = 0; i < scores.count; i++)
        if (scores.samples[i] > best.score)
            best = (scored_delay){scores.first + (int64_t)i, scores.samples[i]};
    return best;
}

/* How well one cue's snippet recurs after the next cues, less how well it does at the control. */
static double recurrence(const search *self, size_t cue, int64_t delay)
{
    const effect_take *take = self->take;
    thock_signal snippet = snippet_at(self, cue, delay);
    double energy = thock_signal_energy(snippet), sum = 0;
    for (size_t next = 1; energy > 0 && next <= COMPARED_CUES && next < take->count; next++) {
        size_t other = (cue + next) % take->count;
        int64_t earlier = delay - effect_frames(take, CONTROL_EARLIER_MS);
        double control = take->is_paired ? 0 : best_near(self, snippet, other, earlier).score;
        sum += (best_near(self, snippet, other, delay).score - control) / sqrt(energy);
    }
    return sum;
}

static void seed_from(const search *self, size_t cue, effect_seed *seed)
{
    const effect_take *take = self->take;
    scored_delay best = {0, -INFINITY};
    for (int64_t delay = 0; delay < take->reach; delay += effect_frames(take, STEP_MS)) {
        double score = recurrence(self, cue, delay);
        if (score > best.score)
            best = (scored_delay){delay, score};
    }
    seed->score = best.score;
    thock_signal snippet = snippet_at(self, cue, best.delay);
    for (size_t other = 0; other < take->count; other++)
        seed->delays[other] = (double)best_near(self, snippet, other, best.delay).delay;
}

/* Fills SEEDS seeds, each from another cue, the best first. False when memory runs out. */
static bool find_seeds(const effect_take *take, thock_signal limited, effect_seed *seeds)
{
    search self = {take, limited,
                   thock_signal_new(thock_span_around(0, effect_frames(take, NEAR_MS))), NULL};
    self.correlator =
        thock_correlator_create((size_t)effect_frames(take, SNIPPET_MS), self.scores.count);
    bool had_memory = self.scores.samples && self.correlator;
    size_t kept = 0;
    for (size_t i = 0; had_memory && i < SEEDS; i++) {
        effect_seed seed;
        seed_from(&self, (i * (take->count / SEEDS | 1)) % take->count, &seed);
        kept = THOCK_KEEP_BEST(seeds, kept, SEEDS, seed, score);
    }
    thock_correlator_destroy(self.correlator);
    thock_signal_free(&self.scores);
    return had_memory;
}

enum { MOST_ROUNDS = 4, WEIGHT_STEP_MS = 4, BEFORE_CUE_MS = 30 };

/* Each stretch of the average gets a Wiener gain, with this signal-to-noise ratio as its floor. */
static const double MUSIC_ALONE = 1.5;

typedef struct {
    const effect_take *take;
    thock_signal limited, weights;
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
    const learner *self = user;
    thock_signal own = effect_aligned(self->take, self->limited, cue, self->delays[cue]);
    float share = 1 / (float)self->take->count;
    for (int64_t frame = pattern.first; frame < thock_signal_span(pattern).end; frame++)
        pattern.samples[frame - pattern.first] -=
            share * thock_signal_at(self->weights, frame) * thock_signal_at(own, frame);
}

/* Turns down the stretches of the mean that hold only music. Returns the part that is left. */
static thock_signal weigh(const effect_take *take, const effect_average *average,
                          thock_signal weights)
{
    thock_span all = thock_signal_span(weights), kept = {all.end, all.first};
    int64_t step = effect_frames(take, WEIGHT_STEP_MS);
    for (int64_t first = all.first; first < all.end; first += step) {
        thock_span span = thock_span_overlap(all, (thock_span){first, first + step});
        double weight = fmax(0, 1 - MUSIC_ALONE / effect_average_snr(average, span));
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
static effect_finding match_average(learner *self, double *best_delays)
{
    const effect_take *take = self->take;
    thock_span span = span_of_sound(take, self->delays);
    effect_finding finding = {.outcome = EFFECT_NO_MEMORY};
    effect_average average;
    self->weights = thock_signal_new(span);
    if (effect_average_of(take, self->limited, self->delays, span, &average) &&
        self->weights.samples) {
        thock_signal pattern = weigh(take, &average, self->weights);
        if (pattern.count == 0)
            finding.outcome = EFFECT_NOTHING;
        else
            finding = effect_match_pattern(take, self->limited, pattern, leave_cue_out, self,
                                           best_delays);
    }
    thock_signal_free(&self->weights);
    effect_average_free(&average);
    return finding;
}

static effect_finding refine(const effect_take *take, const effect_whitened *whitened,
                             const effect_seed *seed)
{
    learner self = {.take = take, .limited = whitened->limited};
    memcpy(self.delays, seed->delays, take->count * sizeof *self.delays);
    effect_finding finding;
    bool has_moved = true;
    for (int round = 0; round < MOST_ROUNDS && has_moved; round++) {
        double best_delays[MAX_CUES] = {0};
        finding = match_average(&self, best_delays);
        if (finding.outcome == EFFECT_NO_MEMORY || (finding.outcome == EFFECT_NOTHING && round > 0))
            return finding;
        has_moved = false;
        for (size_t cue = 0; cue < take->count; cue++) {
            has_moved |= self.delays[cue] != best_delays[cue];
            self.delays[cue] = best_delays[cue];
        }
    }
    if (finding.outcome == EFFECT_FOUND)
        effect_move_to_start(take, whitened, span_of_sound(take, finding.delays), &finding);
    /* The pattern may begin well before its sound, which then lies beyond where it was sought. */
    if (finding.outcome == EFFECT_FOUND && usual_delay(take, finding.delays) > (double)take->reach)
        finding.outcome = EFFECT_UNCLEAR_PLACE;
    return finding;
}

effect_finding effect_learn(const effect_take *take, const effect_whitened *whitened)
{
    effect_seed seeds[SEEDS];
    if (!find_seeds(take, whitened->limited, seeds))
        return (effect_finding){.outcome = EFFECT_NO_MEMORY};
    effect_finding best = {.outcome = EFFECT_NOTHING};
    for (size_t i = 0; i < SEEDS && best.outcome < EFFECT_UNCLEAR_START; i++) {
        effect_finding finding = refine(take, whitened, &seeds[i]);
        if (finding.outcome > best.outcome)
            best = finding;
    }
    return best;
}
