#include "measure/delay/locate.h"

#include "measure/delay/channels.h"
#include "measure/dsp/resample.h"

static const double EXCERPT_SECONDS = 10.5;
static const double SAME_SOUND_LIKENESS = 0.99; /* of a channel and the mix */
static const double CLEARER = 1.5;              /* than the likelier choice of channel */
static const double LEAST_OVERLAP_SHARE = 0.25;
static const double SLACK_SECONDS = 0.25; /* within which two places are the same */
enum { MAX_EXCERPT_FRAMES = 1 << 19, MAX_EXCERPTS = 24, MAX_REPEATS = 3, FRONT_CHANNELS = 2 };

typedef struct {
    const delay_source *reference, *recording;
    double ratio;           /* the recording's rate over the reference's */
    int64_t excerpt_frames; /* of the reference */
    int64_t slack;          /* in frames of the recording */
    size_t channel;         /* of the reference, or DELAY_MIX */
    int64_t first;          /* of the last excerpt */
    thock_notices notices;  /* of the last excerpt alone */
} locator;

/* The lags at which enough of an excerpt that starts at frame 0 lies within the source. */
static thock_span possible_lags(size_t frames, const delay_source *source)
{
    int64_t least =
        (int64_t)(LEAST_OVERLAP_SHARE * (double)min_size(frames, thock_span_frames(source->span)));
    return (thock_span){least - (int64_t)frames, source->span.end - least};
}

/* Takes over `excerpt`, which is at `sample_rate` and in its place in the sound that it is from.
 * `delays`, unless NULL, limits the delays of that whole sound. */
static bool find_in(const delay_source *source, thock_signal excerpt, double sample_rate,
                    const thock_span *delays, delay_location *location, thock_notices *notices)
{
    double ratio = source->sample_rate / sample_rate;
    location->offset = (double)excerpt.first * ratio;
    excerpt.first = 0;
    if (ratio != 1)
        thock_signal_replace(&excerpt, thock_resample(excerpt, ratio));
    location->frames = excerpt.count;
    thock_span lags = possible_lags(excerpt.count, source);
    if (delays)
        lags = thock_span_overlap(lags, thock_span_shifted(*delays, llround(location->offset)));
    bool ok = excerpt.samples && delay_find_excerpt(excerpt, source, lags, &location->match,
                                                    &location->parts, notices);
    thock_signal_free(&excerpt);
    return ok;
}

static bool find_excerpt_at(locator *job, int64_t first, const thock_span *delays,
                            delay_location *location)
{
    const delay_source *reference = job->reference;
    thock_span span =
        thock_span_overlap((thock_span){first, first + job->excerpt_frames}, reference->span);
    thock_signal excerpt = delay_read_channel(reference, job->channel, span);
    if (excerpt.count < thock_span_frames(reference->span))
        delay_soften_cuts(excerpt, reference->sample_rate);
    job->notices.count = 0;
    job->first = first;
    location->reference_channel = job->channel;
    return find_in(job->recording, excerpt, reference->sample_rate, delays, location,
                   &job->notices);
}

/* The delay of the whole sound, without regard to drift. */
static double rough_delay_of(const delay_location *location)
{
    return location->match.estimate.line.lag.frames - location->offset;
}

static delay_outcome outcome_of(const delay_location *location)
{
    return location->match.estimate.outcome;
}

/* Seeks what was heard in all of the reference. If it is more like another passage, moves the
 * location to that; if it is as like several, the location is ambiguous. */
static bool check_backwards(locator *job, delay_location *location)
{
    const delay_source *recording = job->recording;
    const delay_estimate *estimate = &location->match.estimate;
    thock_span span = thock_span_overlap(
        thock_span_shifted(estimate->heard, llround(estimate->line.lag.frames)), recording->span);
    thock_signal heard = thock_signal_new(span);
    if (heard.samples)
        recording->read(recording->user, location->match.channel, heard);
    delay_soften_cuts(heard, recording->sample_rate);
    delay_location back;
    if (!find_in(job->reference, heard, recording->sample_rate, NULL, &back, NULL))
        return false;

    if (outcome_of(&back) == DELAY_AMBIGUOUS)
        location->match.estimate = (delay_estimate){.outcome = DELAY_AMBIGUOUS};
    double delay = -rough_delay_of(&back) * job->ratio;
    if (outcome_of(&back) != DELAY_FOUND ||
        fabs(delay - rough_delay_of(location)) < (double)job->slack)
        return true;
    thock_span delays = thock_span_around(llround(delay), job->slack);
    return find_excerpt_at(job, llround(back.match.estimate.line.lag.frames), &delays, location);
}

/* A long loop has no passage that comes just once, but there is one place where both ends fit. */
static bool find_by_both_ends(locator *job, delay_location *location)
{
    double length = (double)job->reference->span.end * job->ratio;
    thock_span delays = {-job->slack, job->recording->span.end - llround(length) + job->slack};
    delay_location last = {0};
    if (thock_span_frames(delays) &&
        !(find_excerpt_at(job, job->reference->span.end - job->excerpt_frames, &delays, &last) &&
          find_excerpt_at(job, 0, &delays, location)))
        return false;
    if (outcome_of(&last) != DELAY_FOUND || outcome_of(location) != DELAY_FOUND ||
        fabs(rough_delay_of(&last) - rough_delay_of(location)) > DELAY_MAX_DRIFT * length)
        location->match.estimate = (delay_estimate){.outcome = DELAY_AMBIGUOUS};
    return true;
}

static bool find_long_reference(locator *job, delay_location *location)
{
    /* Excerpts lie close enough for the recording to hold one, if it holds any of the reference. */
    double spacing =
        fmax((double)job->excerpt_frames, (double)job->recording->span.end / job->ratio / 4);
    int64_t last_start = job->reference->span.end - job->excerpt_frames;
    int64_t steps = (int64_t)fmin(ceil((double)last_start / spacing), MAX_EXCERPTS - 1);
    int repeats = 0;
    for (int64_t step = 0; step <= steps && repeats < MAX_REPEATS; step++) {
        if (!find_excerpt_at(job, last_start * step / steps, NULL, location) ||
            (outcome_of(location) == DELAY_FOUND && !check_backwards(job, location)))
            return false;
        if (outcome_of(location) == DELAY_FOUND)
            return true;
        repeats += outcome_of(location) == DELAY_AMBIGUOUS;
    }
    return !repeats || find_by_both_ends(job, location);
}

static bool find_anywhere(locator *job, delay_location *location)
{
    return job->reference->span.end <= job->excerpt_frames ? find_excerpt_at(job, 0, NULL, location)
                                                           : find_long_reference(job, location);
}

/* Seeks the excerpt of `job` again, close to `known`. */
static bool find_near(locator *job, const delay_location *known, delay_location *location)
{
    thock_span delays = thock_span_around(llround(rough_delay_of(known)),
                                          delay_search_reach(job->recording->sample_rate));
    return find_excerpt_at(job, job->first, &delays, location);
}

/* Whether the reference's channels hold one sound, if at several levels. Without the memory to
 * tell, they are taken to differ. */
static bool channels_are_alike(const locator *job)
{
    const delay_source *reference = job->reference;
    thock_span span = thock_span_overlap(
        thock_span_around(reference->span.end / 2, job->excerpt_frames / 2), reference->span);
    thock_signal mix = delay_read_channel(reference, DELAY_MIX, span);
    bool alike = thock_signal_energy(mix) > 0;
    for (size_t channel = 0; alike && channel < reference->channels; channel++) {
        thock_signal one = delay_read_channel(reference, channel, span);
        alike = thock_signal_dot(one, mix) >=
                SAME_SOUND_LIKENESS * sqrt(thock_signal_energy(one) * thock_signal_energy(mix));
        thock_signal_free(&one);
    }
    thock_signal_free(&mix);
    return alike;
}

/* An input may carry the mix of the reference's channels or any one of them, and the wrong choice
 * blurs the delay wherever they differ in time. The right one leaves the least noise. */
static bool find_best_reference_channel(locator *job, delay_location *location)
{
    job->channel = job->reference->channels > 1 ? DELAY_MIX : 0;
    bool one_sound = job->reference->channels == 1 || channels_are_alike(job);
    /* The likeliest comes first. */
    const size_t choices[][1 + FRONT_CHANNELS] = {{DELAY_MIX, 0, 1}, {0, 1, DELAY_MIX}};
    const size_t *order = choices[job->recording->channels >= job->reference->channels];
    if (!one_sound)
        job->channel = order[0];
    if (!find_anywhere(job, location))
        return false;
    for (size_t i = 1; !one_sound && i <= FRONT_CHANNELS; i++) {
        locator trial = *job;
        trial.channel = order[i];
        delay_location other = {0};
        bool found = outcome_of(location) == DELAY_FOUND;
        if (!found && i > 1)
            break; /* one of the first two holds a share of every channel */
        if (!(found ? find_near(&trial, location, &other) : find_anywhere(&trial, &other)))
            return false;
        if (outcome_of(&other) == DELAY_FOUND &&
            (!found || other.match.estimate.clarity > CLEARER * location->match.estimate.clarity)) {
            *job = trial;
            *location = other;
        }
    }
    return true;
}

static bool find_on_other_channels(locator *job, delay_location *location)
{
    const locator known_job = *job;
    const delay_location known = *location;
    const delay_source *recording = job->recording;
    /* Where left came on left, right is sought on right. */
    bool paired = job->channel == known.match.channel;
    for (size_t i = 0; i < recording->channels; i++) {
        delay_source one = delay_one_channel(recording, recording->first_channel + i);
        if (one.first_channel == known.match.channel)
            continue;
        locator trial = known_job;
        trial.recording = &one;
        delay_location other = {0};
        if (paired && one.first_channel < job->reference->channels) {
            trial.channel = one.first_channel;
            if (!find_near(&trial, &known, &other))
                return false;
        }
        if (outcome_of(&other) != DELAY_FOUND) {
            trial.channel = known_job.channel;
            if (!find_near(&trial, &known, &other))
                return false;
        }
        if (delay_merge_channel(&location->match, &other.match)) {
            other.match = location->match;
            *location = other;
            job->notices = trial.notices;
        }
    }
    return true;
}

bool delay_locate(const delay_source *reference, const delay_source *recording,
                  delay_location *location, thock_notices *notices)
{
    double ratio = recording->sample_rate / reference->sample_rate;
    double longest =
        fmin(EXCERPT_SECONDS * reference->sample_rate, MAX_EXCERPT_FRAMES / fmax(ratio, 1));
    locator job = {
        .reference = reference,
        .recording = recording,
        .ratio = ratio,
        .excerpt_frames = (int64_t)longest,
        .slack = frames_in(SLACK_SECONDS, recording->sample_rate),
    };
    bool ok = find_best_reference_channel(&job, location) &&
              (outcome_of(location) != DELAY_FOUND || find_on_other_channels(&job, location));
    thock_add_notices(notices, &job.notices);
    return ok;
}
