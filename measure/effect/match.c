/* A matched filter. A match is sure if its correlation peak stands out of the residual, which is
 * the music, and no other peak comes near it. */
#include "measure/effect/steps.h"

#include "calib/support/summary.h"
#include "measure/dsp/correlate.h"

/* In SDs of the music's own correlation: how far a match stands out, and how much better it
 * explains the recording than any place that is more than NEAR_MS from it. */
static const double LEAST_SCORE_SDS = 5.5, LEAST_LEAD_SDS = 4, NEAR_MS = 1.5;

/* A place with this share of the best score, which the pattern's own shape does not account for,
 * is the same sound again. */
static const double REPEAT_SHARE = 0.8;
static const double LEAST_SHARE_OF_USUAL = 0.4;
enum { MUSIC_AROUND_MS = 100 };

typedef struct {
    double delay; /* frames from the cue to the pattern's frame 0, where it fits best */
    double score;
    bool is_sure;
} effect_match;

static int64_t highest_frame(thock_signal signal)
{
    size_t best = 0;
    for (size_t i = 1; i < signal.count; i++)
        if (signal.samples[i] > signal.samples[best])
            best = i;
    return signal.first + (int64_t)best;
}

/* `shape` is the pattern's autocorrelation, of which a clean match is a scaled copy. */
static effect_match judge(const effect_take *take, thock_signal scores, thock_signal shape)
{
    int64_t best = highest_frame(scores), near = effect_frames(take, NEAR_MS);
    double score = thock_signal_at(scores, best), gain = score / thock_signal_at(shape, 0);
    thock_span all = thock_signal_span(scores);
    thock_span around =
        thock_span_overlap(all, thock_span_around(best, effect_frames(take, MUSIC_AROUND_MS)));
    double music_power = 0, runner_up = 0, repeat = 0;
    for (int64_t frame = all.first; frame < all.end; frame++) {
        int64_t apart = frame > best ? frame - best : best - frame;
        double here = thock_signal_at(scores, frame);
        double music = here - gain * thock_signal_at(shape, apart);
        if (frame >= around.first && frame < around.end)
            music_power += music * music / (double)thock_span_frames(around);
        if (apart > near && here > runner_up)
            runner_up = here;
        if (apart > near && music > repeat)
            repeat = music;
    }
    double music_sd = sqrt(music_power);
    return (effect_match){.delay = (double)best,
                          .score = score,
                          .is_sure = score > LEAST_SCORE_SDS * music_sd &&
                                     sqrt(score * score - runner_up * runner_up) >
                                         LEAST_LEAD_SDS * music_sd &&
                                     repeat < REPEAT_SHARE * score};
}

/* The delays of the sure matches, and whether there are enough of them. */
static effect_finding judge_matches(const effect_take *take, const effect_match *matches)
{
    double scores[MAX_CUES], best_places[MAX_CUES];
    for (size_t i = 0; i < take->count; i++)
        scores[i] = matches[i].score;
    double least_score = LEAST_SHARE_OF_USUAL * thock_median(scores, take->count);

    effect_finding finding = {.outcome = EFFECT_NOTHING};
    for (size_t i = 0; i < take->count; i++) {
        const effect_match *match = &matches[i];
        best_places[i] = match->score > 0 ? match->delay : NAN;
        finding.delays[i] = match->is_sure && match->score > least_score ? match->delay : NAN;
    }
    if (delays_agree(finding.delays, take->count, (double)take->reach, (agreement_control){0}))
        finding.outcome = EFFECT_FOUND;
    else if (delays_agree(best_places, take->count, (double)take->reach, (agreement_control){0}))
        finding.outcome = EFFECT_UNCLEAR_PLACE;
    return finding;
}

effect_finding effect_match_pattern(const effect_take *take, thock_signal limited,
                                    thock_signal pattern, effect_pattern_change *change, void *user,
                                    double *best_delays)
{
    effect_match matches[MAX_CUES];
    thock_signal own = thock_signal_copy(pattern, thock_signal_span(pattern));
    thock_signal shape = thock_correlate(pattern, pattern, (thock_span){0, (int64_t)pattern.count});
    thock_signal scores = thock_signal_new((thock_span){0, take->reach});
    thock_correlator *correlator = thock_correlator_create(pattern.count, scores.count);
    bool had_memory = own.samples && shape.samples && scores.samples && correlator;
    for (size_t cue = 0; had_memory && cue < take->count; cue++) {
        thock_signal_fill(own, pattern);
        if (change)
            change(user, cue, own);
        thock_correlator_run(correlator, own, thock_signal_shifted(limited, -take->cues[cue]),
                             scores);
        matches[cue] = judge(take, scores, shape);
        best_delays[cue] = matches[cue].delay;
    }
    thock_correlator_destroy(correlator);
    thock_signal_free(&scores);
    thock_signal_free(&shape);
    thock_signal_free(&own);
    return had_memory ? judge_matches(take, matches)
                      : (effect_finding){.outcome = EFFECT_NO_MEMORY};
}
