#include "measure/delay/search.h"

#include "measure/delay/outline.h"

static const double REACH_SECONDS = 2.5;
static const double MARGIN_SECONDS = 0.2; /* of recording beyond the lags, for the noise floor */
/* A second place is worth a look at this share of the first's gain, and as good at the next. */
static const double POSSIBLE_RIVAL_SHARE = 0.5, RIVAL_SHARE = 0.85;
enum { MAX_REACH_FRAMES = 1 << 18 }; /* bounds the memory at high rates */

typedef struct {
    thock_signal reference;
    const delay_source *source;
    thock_span lags;
    delay_scan_kind kind;
} search;

int64_t delay_search_reach(double sample_rate)
{
    int64_t reach = frames_in(REACH_SECONDS, sample_rate);
    return reach < MAX_REACH_FRAMES ? reach : MAX_REACH_FRAMES;
}

static bool estimate_at(const search *job, delay_candidate candidate, delay_estimate *estimate)
{
    const delay_source *source = job->source;
    thock_span lags = thock_span_overlap(
        thock_span_around(llround(candidate.lag.frames), delay_search_reach(source->sample_rate)),
        job->lags);
    thock_span played = thock_signal_span(job->reference);
    thock_span needed =
        thock_span_widened((thock_span){played.first + lags.first, played.end + lags.end},
                           frames_in(MARGIN_SECONDS, source->sample_rate));
    delay_pair pair = {job->reference, thock_signal_new(thock_span_overlap(needed, source->span)),
                       source->sample_rate};
    if (!pair.recording.samples)
        return false;
    source->read(source->user, candidate.channel, pair.recording);
    bool ok = job->kind == DELAY_SCAN_TONE
                  ? delay_estimate_by_outline(&pair, lags, estimate)
                  : delay_estimate_pair(&pair, candidate.lag, lags, estimate);
    thock_signal_free(&pair.recording);
    for (size_t i = 0; i < estimate->arrival_count; i++)
        estimate->arrivals[i].channel = candidate.channel;
    return ok;
}

static double strength_of(const delay_estimate *estimate)
{
    return estimate->gain * (double)thock_span_frames(estimate->heard);
}

static bool weigh_rival(const search *job, delay_candidate candidate, delay_estimate *estimate)
{
    delay_estimate rival;
    if (!estimate_at(job, candidate, &rival))
        return false;
    double distance = rival.line.lag.frames - estimate->line.lag.frames;
    if (rival.outcome == DELAY_ABSENT ||
        fabs(distance) < frames_from_ms(1000 * MARGIN_SECONDS, job->source->sample_rate))
        return true;
    if (RIVAL_SHARE * strength_of(&rival) > strength_of(estimate)) {
        *estimate = rival;
    } else if (strength_of(&rival) > RIVAL_SHARE * strength_of(estimate)) {
        estimate->outcome = DELAY_AMBIGUOUS;
        estimate->rival_after_frames = distance;
    }
    return true;
}

static bool is_placed(const delay_estimate *estimate)
{
    return estimate->outcome == DELAY_FOUND || estimate->outcome == DELAY_PARTIAL;
}

static bool run(const search *job, delay_match *match)
{
    *match = (delay_match){0};
    delay_candidates found;
    if (!delay_scan(job->reference, job->source, job->lags,
                    delay_search_reach(job->source->sample_rate), job->kind, &found))
        return false;
    if (!found.count)
        return true;
    const delay_candidate *best = &found.items[0];
    match->channel = best->channel;
    if (!estimate_at(job, *best, &match->estimate))
        return false;
    for (size_t i = 1; i < found.count && is_placed(&match->estimate); i++)
        if (found.items[i].gain > POSSIBLE_RIVAL_SHARE * best->gain &&
            !weigh_rival(job, found.items[i], &match->estimate))
            return false;
    return true;
}

bool delay_search(thock_signal reference, const delay_source *source, thock_span lags,
                  delay_match *match)
{
    if (!run(&(search){reference, source, lags, DELAY_SCAN_LOW_BAND}, match))
        return false;
    return match->estimate.outcome != DELAY_ABSENT ||
           run(&(search){reference, source, lags, DELAY_SCAN_FULL_BAND}, match);
}

bool delay_search_tone(thock_signal reference, const delay_source *source, thock_span lags,
                       delay_match *match)
{
    return run(&(search){reference, source, lags, DELAY_SCAN_TONE}, match);
}
