#include "measure/delay/excerpt.h"

#include "measure/delay/weighting.h"
#include "measure/dsp/correlate.h"

static const double FADE_MS = 5;
static const double SHORTEST_PART_MS = 50;
static const double NARROW_START_MS = 10, SHARP_BLUR_MS = 1;
static const double EXACT_BLUR_MS = 0.05; /* a tone that comes this cleanly needs no outline */
/* The shares of the excerpt that must be heard when its start, or its end, is missing. */
static const double LEAST_AFTER_WAKING = 0.2, LEAST_BEFORE_FADING = 0.5;
static const double SAME_PATH_GAIN_RATIO = 2, FADED_GAIN_SHARE = 0.1;
static const double REPEAT_LIKENESS = 0.7, SHORTEST_REPEAT_MS = 2;
enum { MAX_NARROWINGS = 3 };

void delay_soften_cuts(thock_signal part, double sample_rate)
{
    thock_signal_fade(part, (size_t)whole_frames(FADE_MS, sample_rate));
}

static bool can_be_sought(thock_span span, double sample_rate)
{
    return thock_span_frames(span) >= (size_t)whole_frames(SHORTEST_PART_MS, sample_rate);
}

/* Searches for the frames `span` of the excerpt, or for as much of them as comes at one delay. */
static bool find_part(thock_signal excerpt, thock_span span, const delay_source *recording,
                      thock_span lags, delay_match *match)
{
    *match = (delay_match){0};
    for (int i = 0; i < MAX_NARROWINGS && can_be_sought(span, recording->sample_rate); i++) {
        thock_signal part = thock_signal_copy(excerpt, span);
        delay_soften_cuts(part, recording->sample_rate);
        bool ok = part.samples && delay_search(part, recording, lags, match);
        thock_signal_free(&part);
        if (!ok || match->estimate.outcome != DELAY_PARTIAL)
            return ok;
        span = match->estimate.heard;
    }
    match->estimate.outcome = DELAY_ABSENT;
    return true;
}

static bool agree(const delay_estimate *a, const delay_estimate *b, double frame)
{
    return fabs(thock_lag_at(a->line.lag, frame) - thock_lag_at(b->line.lag, frame)) <=
           delay_uncertainty_frames(a, frame) + delay_uncertainty_frames(b, frame);
}

/* Whether `side` is the path of `main` with another delay. A note that rings on fits at many, so
 * each must have a clear start, and the two must be heard in the order that they were played. */
static bool has_moved(const delay_estimate *side, const delay_estimate *main, double sample_rate)
{
    if (side->outcome != DELAY_FOUND || agree(side, main, side->line.lag.pivot))
        return false;
    double played_apart = side->line.lag.pivot - main->line.lag.pivot;
    double heard_apart = played_apart + side->line.lag.frames - main->line.lag.frames;
    return heard_apart / played_apart > 0 &&
           fmax(side->open_frames, main->open_frames) <
               frames_from_ms(NARROW_START_MS, sample_rate) &&
           fabs(log(side->gain / main->gain)) <= log(SAME_PATH_GAIN_RATIO);
}

static bool supports(const delay_estimate *side, const delay_estimate *main)
{
    return side->outcome == DELAY_FOUND && agree(side, main, side->line.lag.pivot);
}

static bool confirms(const delay_estimate *side, const delay_estimate *main, double sample_rate)
{
    return supports(side, main) &&
           fmax(side->blur_frames, main->blur_frames) < frames_from_ms(SHARP_BLUR_MS, sample_rate);
}

static void sample_part(const delay_estimate *part, double sample_rate, delay_part_samples *parts)
{
    double step = (double)thock_span_frames(part->heard) / DELAY_SAMPLES_PER_PART;
    for (int i = 0; i < DELAY_SAMPLES_PER_PART; i++) {
        double frame = (double)part->heard.first + (i + 0.5) * step;
        double lag = thock_lag_at(part->line.lag, frame);
        parts->items[parts->count++] =
            (delay_sample){(frame + lag) / sample_rate, ms_from_frames(lag, sample_rate)};
    }
}

/* A loudspeaker can all but drop a passage of music that a search for it alone still finds. */
static bool is_still_there(const delay_estimate *part, thock_span span, const delay_estimate *rest)
{
    return part->outcome == DELAY_FOUND && part->gain > FADED_GAIN_SHARE * rest->gain &&
           2 * thock_span_frames(part->heard) > thock_span_frames(span);
}

static void take_whole(const delay_match *whole, delay_match *match)
{
    *match = *whole;
    match->estimate.outcome = DELAY_FOUND;
}

/* A head that was left out can make a part early by as much as its own length, so the place of the
 * whole stays a candidate. */
static void reach_to_whole(const delay_estimate *whole, delay_estimate *part)
{
    double later = thock_lag_at(whole->line.lag, part->line.lag.pivot) - part->line.lag.frames;
    double head_frames = (double)(part->covered.first - whole->covered.first);
    double more = fmax(0, fmin(later - part->blur_frames, head_frames));
    part->blur_frames += more;
    part->open_frames += more;
}

static bool explain_partial(thock_signal excerpt, const delay_source *recording, thock_span lags,
                            delay_match *match, delay_part_samples *parts, thock_notices *notices)
{
    double rate = recording->sample_rate;
    const delay_match first = *match;
    const delay_estimate whole = first.estimate;
    lags = thock_span_overlap(
        lags, thock_span_around(llround(whole.line.lag.frames), delay_search_reach(rate)));
    thock_span head = {whole.covered.first, whole.starts_late ? whole.heard.first : INT32_MIN};
    thock_span tail = {whole.heard.end, whole.ends_early ? whole.covered.end : INT32_MIN};
    delay_match before, after;
    if (!find_part(excerpt, whole.heard, recording, lags, match) ||
        !find_part(excerpt, head, recording, lags, &before) ||
        !find_part(excerpt, tail, recording, lags, &after))
        return false;
    /* A room can all but cancel one note at the peak of another, and no part alone is enough. */
    if (match->estimate.outcome != DELAY_FOUND) {
        /* An instant alone is one click that fits another. */
        bool lasts = can_be_sought(whole.heard, rate) || supports(&before.estimate, &whole) ||
                     supports(&after.estimate, &whole);
        if (whole.agreed && lasts) {
            take_whole(&first, match);
            match->estimate.heard = whole.covered;
        }
        return true;
    }

    bool stepped_in = has_moved(&before.estimate, &match->estimate, rate);
    bool stepped_out = has_moved(&after.estimate, &match->estimate, rate);
    if (stepped_in)
        sample_part(&before.estimate, rate, parts);
    if (stepped_in || stepped_out)
        sample_part(&match->estimate, rate, parts);
    if (stepped_out)
        sample_part(&after.estimate, rate, parts);
    double share =
        (double)thock_span_frames(whole.heard) / (double)thock_span_frames(whole.covered);
    bool woke_late = whole.starts_late && !stepped_in &&
                     !is_still_there(&before.estimate, head, &match->estimate);
    bool faded = whole.ends_early && !stepped_out &&
                 !is_still_there(&after.estimate, tail, &match->estimate);
    bool enough = whole.agreed || share >= (faded       ? LEAST_BEFORE_FADING
                                            : woke_late ? LEAST_AFTER_WAKING
                                                        : 0);
    if (woke_late && enough && can_be_sought(head, rate))
        THOCK_NOTIFY_WITH(notices, NOTICE_LATE_START,
                          .number = {(double)thock_span_frames(head) / rate});
    if (faded)
        THOCK_NOTIFY_WITH(notices, NOTICE_RECORDING_FADED,
                          .number = {(double)thock_span_frames(whole.heard) / rate});
    /* What is left out of the reference is noise to a part, and can pass for an earlier arrival.
     * But where two parts confirm each other, the whole may hold a hop between them. */
    bool confirmed = confirms(&before.estimate, &match->estimate, rate) ||
                     confirms(&after.estimate, &match->estimate, rate);
    bool doubtful = !stepped_in && !stepped_out && !confirmed;
    if (doubtful && whole.agreed) {
        take_whole(&first, match);
        if (!woke_late && !faded)
            match->estimate.heard = whole.covered;
    } else if (doubtful) {
        reach_to_whole(&whole, &match->estimate);
    }
    if (!enough)
        match->estimate.outcome = DELAY_ABSENT;
    return true;
}

static bool repeats_itself(thock_signal sound, double sample_rate)
{
    thock_span lags = {whole_frames(SHORTEST_REPEAT_MS, sample_rate), (int64_t)sound.count / 2};
    thock_signal likeness = thock_correlate(sound, sound, lags);
    bool repeats = thock_signal_peak(likeness) > REPEAT_LIKENESS * thock_signal_energy(sound);
    thock_signal_free(&likeness);
    return repeats;
}

bool delay_find_excerpt(thock_signal excerpt, const delay_source *recording, thock_span lags,
                        delay_match *match, delay_part_samples *parts, thock_notices *notices)
{
    parts->count = 0;
    if (!delay_search(excerpt, recording, lags, match))
        return false;
    delay_estimate *estimate = &match->estimate;
    bool exact = estimate->outcome == DELAY_FOUND && estimate->timing == DELAY_BY_CREST &&
                 estimate->blur_frames < frames_from_ms(EXACT_BLUR_MS, recording->sample_rate);
    if (!exact && delay_is_one_tone(excerpt, recording->sample_rate)) {
        delay_match tone;
        if (!delay_search_tone(excerpt, recording, lags, &tone))
            return false;
        /* A note that only dies away has no outline, but its attack may be clear. */
        if (tone.estimate.outcome == DELAY_FOUND || estimate->outcome != DELAY_FOUND)
            *match = tone;
        return true;
    }
    if (estimate->outcome == DELAY_FOUND || estimate->outcome == DELAY_AMBIGUOUS)
        return true;

    /* A drone is its own noise, and so seems absent where it fits everywhere. */
    delay_match drone = {0};
    bool has_start =
        estimate->agreed && estimate->covered.first == excerpt.first &&
        estimate->open_frames < frames_from_ms(NARROW_START_MS, recording->sample_rate);
    if (!has_start && repeats_itself(excerpt, recording->sample_rate) &&
        !delay_search_tone(excerpt, recording, lags, &drone))
        return false;
    if (drone.estimate.outcome == DELAY_AMBIGUOUS)
        *match = drone;
    return estimate->outcome != DELAY_PARTIAL ||
           explain_partial(excerpt, recording, lags, match, parts, notices);
}
