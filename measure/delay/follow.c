#include "measure/delay/follow.h"

#include "measure/delay/channels.h"
#include "measure/delay/tracker.h"
#include "measure/dsp/resample.h"

static const double LONGEST_TEMPLATE_SECONDS = 3;
static const double REACH_SECONDS = 0.5;  /* of a step */
static const double MARGIN_SECONDS = 0.2; /* of recording beyond that, for the noise floor */
/* Through a loudspeaker, the notes that a window happens to hold move its delay by this much. */
static const double COLOUR_DOUBT_MS = 0.25;
static const double STEP_MS = 3; /* more than drift moves it between two windows */
enum { MIN_WINDOWS = 4, MAX_WINDOWS = 120 };

/* Its frames are those of the whole reference, at the recording's rate. */
typedef struct {
    const delay_source *reference, *recording;
    const delay_location *location;
    double ratio; /* the recording's rate over the reference's */
    delay_tracker tracker;
    delay_sample samples[MAX_WINDOWS];
    size_t count;
} follower;

/* A new pair: about `span` of the reference, and the recording in which it can come at `lags`. The
 * reference lies *early_frames, less than one, before its true place. */
static delay_pair read_pair(const follower *job, thock_span span, thock_span lags,
                            double *early_frames)
{
    double rate = job->recording->sample_rate;
    thock_span own = {llround((double)span.first / job->ratio),
                      llround((double)span.end / job->ratio)};
    thock_signal played = delay_read_channel(job->reference, job->location->reference_channel, own);
    if (job->ratio != 1)
        thock_signal_replace(&played, thock_resample(played, job->ratio));
    delay_soften_cuts(played, rate);
    played.first = llround((double)own.first * job->ratio);
    *early_frames = (double)own.first * job->ratio - (double)played.first;

    thock_span heard =
        thock_span_widened((thock_span){span.first + lags.first, span.end + lags.end},
                           frames_in(MARGIN_SECONDS, rate));
    return (delay_pair){played,
                        delay_read_channel(job->recording, job->location->match.channel,
                                           thock_span_overlap(heard, job->recording->span)),
                        rate};
}

static bool start(follower *job, delay_estimate estimate)
{
    double rate = job->recording->sample_rate, early_frames;
    thock_span span = thock_span_overlap(
        estimate.heard, thock_span_around(llround(estimate.line.lag.pivot),
                                          frames_in(LONGEST_TEMPLATE_SECONDS / 2, rate)));
    thock_span lags = thock_span_around(llround(estimate.line.lag.frames), 0);
    delay_pair pair = read_pair(job, span, lags, &early_frames);
    estimate.line.lag.frames += early_frames;
    bool ok = delay_pair_ok(&pair) && delay_tracker_start(&job->tracker, &pair, &estimate, lags);
    delay_pair_free(&pair);
    return ok;
}

/* Music repeats its beats, so after a step beyond the reach, a place within it may fit fairly
 * well. A step is believed only if no place further off fits better. */
static bool check_step(follower *job, thock_span window, bool *is_best)
{
    delay_tracker wider = job->tracker;
    wider.lags = thock_span_around(llround(wider.latest.frames),
                                   delay_search_reach(job->recording->sample_rate));
    double early_frames;
    delay_pair pair = read_pair(job, window, wider.lags, &early_frames);
    bool ok = delay_pair_ok(&pair) && delay_tracker_check(&wider, &pair, is_best);
    delay_pair_free(&pair);
    return ok;
}

static bool follow_window(follower *job, thock_span window)
{
    double rate = job->recording->sample_rate, early_frames;
    double middle = (double)(window.first + window.end) / 2;
    delay_tracker *tracker = &job->tracker;
    const thock_lag before = tracker->latest;
    double expected = thock_lag_at(before, middle);
    tracker->lags = thock_span_around(llround(expected), frames_in(REACH_SECONDS, rate));
    delay_pair pair = read_pair(job, window, tracker->lags, &early_frames);
    bool heard = false;
    bool ok = delay_pair_ok(&pair) && delay_tracker_follow(tracker, &pair, middle, &heard);
    delay_pair_free(&pair);
    if (ok && heard && ms_from_frames(fabs(tracker->latest.frames - expected), rate) > STEP_MS)
        ok = check_step(job, window, &heard);
    if (!heard) {
        tracker->latest = before;
    } else {
        double frames = tracker->latest.frames - early_frames;
        job->samples[job->count++] =
            (delay_sample){(middle + frames) / rate, ms_from_frames(frames, rate)};
    }
    return ok;
}

/* The windows touch in a short reference, and are spread evenly over a long one. */
static bool follow_all(follower *job, const delay_estimate *estimate, thock_span shared)
{
    if (!start(job, *estimate))
        return false;
    int64_t frames = job->tracker.window_frames;
    int64_t windows = (int64_t)min_size(thock_span_frames(shared) / (size_t)frames, MAX_WINDOWS);
    for (int64_t i = 0; windows >= MIN_WINDOWS && i < windows; i++) {
        int64_t first = shared.first + (shared.end - shared.first - frames) * i / (windows - 1);
        if (!follow_window(job, (thock_span){first, first + frames}))
            return false;
    }
    return true;
}

bool delay_follow(const delay_source *reference, const delay_source *recording,
                  const delay_location *location, delay_course *course)
{
    double rate = recording->sample_rate;
    follower job = {reference, recording, location, rate / reference->sample_rate, .count = 0};
    delay_estimate estimate = location->match.estimate;
    estimate.line.lag.frames -= location->offset;
    estimate.line.lag.pivot += location->offset;
    estimate.heard = thock_span_shifted(estimate.heard, llround(location->offset));
    thock_span shared =
        thock_span_overlap((thock_span){0, llround((double)reference->span.end * job.ratio)},
                           thock_span_shifted(recording->span, -llround(estimate.line.lag.frames)));

    bool ok = estimate.timing == DELAY_BY_OUTLINE || follow_all(&job, &estimate, shared);
    delay_tracker_free(&job.tracker);
    double doubt_ms = fmin(COLOUR_DOUBT_MS, ms_from_frames(estimate.blur_frames, rate));
    delay_sampling sampling = {doubt_ms, (double)job.tracker.window_frames / rate};
    if (!ok || !delay_find_sampled_course(sampling, job.samples, job.count, rate, course))
        return false;
    if (!delay_keeps_to_a_line(course) || !location->parts.count)
        return true;
    /* A search of each part can place what is too faint or too tonal for short windows. */
    delay_part_samples parts = location->parts;
    for (size_t i = 0; i < parts.count; i++)
        parts.items[i].delay_ms -= ms_from_frames(location->offset, rate);
    return delay_find_sampled_course(sampling, parts.items, parts.count, rate, course);
}
