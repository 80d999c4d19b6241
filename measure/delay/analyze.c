/* The method:
 *   1. Judge an excerpt of the reference, seek it, and time it: the anchor.         locate.c
 *   2. Follow the anchor's path through the whole reference, a window at a time.    tracker.c
 *   3. Take the figure from a part that holds the reference's opening. If none was matched there
 *      is no figure, unless the recording is silent there and the delay then keeps to a line. */
#include "measure/delay/analyze.h"

#include "measure/delay/locate.h"
#include "measure/delay/tracker.h"
#include "measure/delay/weighting.h"

static const double MAX_RATE_RATIO = 200;
/* Through a loudspeaker, the notes that a window happens to hold move its delay by this much. */
static const double WINDOW_ERROR_MS = 0.25;
static const double SILENT_SHARE = 0.5; /* of the power: sound as loud as the noise doubles it */
enum { MAX_WINDOWS = 120 };

/* Its frames are those of delay_location. */
typedef struct {
    delay_location place;
    double rate;
    thock_span shared; /* of the reference: what the recording has room for */
    int64_t window_frames;
    int64_t matched_end; /* of the last part of the reference that was matched */
    delay_course *course;
} analysis_job;

static thock_status check_sizes(const delay_source *reference, const delay_source *recording,
                                thock_error *error)
{
    double ratio = recording->sample_rate / reference->sample_rate;
    if (ratio > MAX_RATE_RATIO || ratio < 1 / MAX_RATE_RATIO)
        return THOCK_FAIL(error, THOCK_TOO_LARGE,
                          "One sample rate is over %.0f times the other. Convert one of the files.",
                          MAX_RATE_RATIO);
    bool short_reference = (double)reference->span.end * fmin(ratio, 1) < DELAY_MIN_FRAMES;
    if (short_reference || recording->span.end < DELAY_MIN_FRAMES)
        return THOCK_FAIL(
            error, THOCK_NO_SIGNAL,
            "The %s is too short to time: it takes %d frames, and a second is better.",
            short_reference ? "reference" : "recording", DELAY_MIN_FRAMES);
    return THOCK_OK;
}

static thock_status refuse(const delay_location *place, thock_notices *notices, thock_error *error)
{
    THOCK_NOTIFY(notices, NOTICE_USE_THE_PROBE);
    if (place->is_held)
        return THOCK_FAIL(
            error, THOCK_AMBIGUOUS,
            "The reference is a held note, a struck one or a drone. It fits as well many cycles "
            "later, so it cannot fix a delay.");
    if (place->anchor.outcome == DELAY_AMBIGUOUS)
        return THOCK_FAIL(error, THOCK_AMBIGUOUS,
                          "The reference fits the recording equally well in several places. Use a "
                          "sound that does not repeat, and play it once.");
    return THOCK_FAIL(
        error, THOCK_NO_SIGNAL,
        "The reference was not found in the recording. Check that these are the right files, that "
        "both run at one speed with no buffers lost, and that echo cancellation and noise "
        "suppression were off.");
}

/* The windows touch in a short reference, and are spread evenly over a long one. */
static bool follow(analysis_job *job)
{
    const delay_estimate *anchor = &job->place.anchor;
    delay_tracker tracker = {0};
    delay_sample samples[MAX_WINDOWS];
    thock_signal played = delay_read_reference(&job->place, anchor->heard);
    bool ok = delay_tracker_start(&tracker, played, &job->place.recording, anchor);
    int64_t frames = job->window_frames = tracker.window_frames,
            length = job->shared.end - job->shared.first;
    int64_t windows = ok && anchor->timing != DELAY_BY_EDGES ? length / frames : 0;
    windows = windows < 4 ? 0 : windows < MAX_WINDOWS ? windows : MAX_WINDOWS;
    size_t count = 0;
    for (int64_t i = 0; ok && i < windows; i++) {
        int64_t first = job->shared.first + (length - frames) * i / (windows - 1);
        double middle = (double)first + (double)frames / 2;
        thock_span lags = thock_span_around(llround(thock_lag_at(tracker.latest, middle)),
                                            delay_search_reach(job->rate));
        thock_signal_replace(
            &played, delay_read_reference(&job->place, (thock_span){first, first + frames}));
        ok = delay_tracker_follow(&tracker, played, &job->place.recording, middle, lags);
        if (tracker.gain == 0)
            continue;
        samples[count++] = (delay_sample){(middle + tracker.latest.frames) / job->rate,
                                          ms_from_frames(tracker.latest.frames, job->rate)};
        job->matched_end = first + frames > job->matched_end ? first + frames : job->matched_end;
    }
    thock_signal_free(&tracker.taps);
    thock_signal_free(&played);
    delay_sampling sampling = {
        fmin(WINDOW_ERROR_MS, ms_from_frames(delay_systematic_frames(anchor), job->rate)),
        (double)frames / job->rate};
    ok = ok && delay_find_course(sampling, samples, count, job->rate, job->course);
    /* So steep or so rough a line is a run of steps, and no clock's doing. */
    job->course->wanders |= ok && (fabs(job->course->drift.ppm) > 2e6 * DELAY_MAX_DRIFT ||
                                   job->course->resolution_ms > DELAY_UNCLEAR_MS);
    return ok;
}

/* The recording's power where `span` would come at the anchor's delay, and the reference's. */
static void measure_powers(const analysis_job *job, thock_span span, double *heard, double *played)
{
    span =
        thock_span_overlap(span, thock_span_around(span.first, 4 * delay_search_reach(job->rate)));
    int64_t lag = llround(thock_lag_at(job->place.anchor.line.lag, (double)span.first));
    delay_pair pair = {delay_read_reference(&job->place, span),
                       delay_read(&job->place.recording, thock_span_shifted(span, lag)), job->rate};
    *heard = pow(thock_signal_rms(pair.recording), 2);
    *played = pow(thock_signal_rms(pair.reference), 2);
    delay_pair_free(&pair);
}

/* Whether the recording there has under `share` of the power that it has at the anchor, both as it
 * is, which an automatic gain evens out, and against the reference's. */
static bool is_silent(const analysis_job *job, thock_span span, double share)
{
    double heard, played, usual_heard, usual_played;
    measure_powers(job, span, &heard, &played);
    measure_powers(
        job, thock_span_widened(job->place.anchor.heard, whole_frames(DELAY_PATH_MS, job->rate)),
        &usual_heard, &usual_played);
    return heard < share * usual_heard * fmin(1, played / usual_played);
}

/* The frame of the reference up to which the first delay holds. */
static int64_t end_of_first_delay(const analysis_job *job)
{
    const delay_course *course = job->course;
    const delay_step *step = &course->steps[0];
    if (course->wanders)
        return job->shared.first + 2 * job->window_frames;
    return course->step_count
               ? frames_in(step->at_s - step->margin_s - step->before_ms / 1000, job->rate)
               : job->shared.end;
}

/* Sets *start to an estimate that holds for the opening, or to an absent one. */
static bool find_start(const analysis_job *job, delay_estimate *start, thock_notices *notices)
{
    const delay_estimate *anchor = &job->place.anchor;
    const delay_course *course = job->course;
    int64_t margin = whole_frames(DELAY_PATH_MS, job->rate);
    bool is_first = job->place.excerpt.first <= job->shared.first + margin;
    bool holds_opening = is_first && !job->place.whole.starts_late &&
                         anchor->heard.first <= job->shared.first + margin;
    bool straight = delay_keeps_to_a_line(course);
    int64_t end = end_of_first_delay(job);
    *start = *anchor;
    if (holds_opening && (straight || end >= anchor->heard.end))
        return true;

    /* A later excerpt was needed where the first one repeats, so then the search keeps close. */
    thock_span opening = {job->place.sounding.first,
                          holds_opening || end < anchor->heard.first ? end : anchor->heard.first};
    double first_lag = course->track_count ? frames_from_ms(course->track[0].delay_ms, job->rate)
                                           : anchor->line.lag.frames;
    int64_t reach = is_first ? delay_search_reach(job->rate) : 2 * margin;
    opening.first = llround(fmax((double)opening.first, -first_lag - (double)reach));
    if (!delay_find_opening(&job->place, opening, thock_span_around(llround(first_lag), reach),
                            start))
        return false;
    if (start->outcome == DELAY_FOUND) {
        /* It must meet the course, which would otherwise lack a step. */
        double at =
            straight ? start->line.lag.pivot : course->track[0].at_s * job->rate - first_lag;
        double apart = thock_lag_at(start->line.lag, at) -
                       (straight ? thock_lag_at(anchor->line.lag, at) : first_lag);
        if (fabs(apart) > delay_uncertainty_frames(start, at) +
                              delay_uncertainty_frames(anchor, at) +
                              frames_from_ms(WINDOW_ERROR_MS, job->rate))
            start->outcome = DELAY_ABSENT;
        return true;
    }
    /* The anchor's edge is known only roughly, so the first half of what is ahead of it decides. */
    thock_span ahead = {job->shared.first, (job->shared.first + anchor->heard.first) / 2};
    if (straight && is_silent(job, ahead, SILENT_SHARE)) {
        *start = *anchor;
        double missing_s = (double)(anchor->heard.first - job->shared.first) / job->rate;
        if (1000 * missing_s >= DELAY_PATH_MS)
            THOCK_NOTIFY_WITH(notices, NOTICE_LATE_START, .number = {missing_s});
    }
    return true;
}

/* Whether the reference was matched to its end, or in a long one far past the anchor. */
static bool reaches_end(const analysis_job *job, thock_notices *notices)
{
    const delay_estimate *whole = &job->place.whole;
    bool cut = whole->ends_early && job->matched_end + 2 * job->window_frames < whole->covered.end;
    if (!cut && (whole->timing == DELAY_BY_EDGES ||
                 2 * job->matched_end >= job->shared.first + job->shared.end))
        return true;
    bool faded =
        is_silent(job, (thock_span){job->matched_end + job->window_frames, job->shared.end},
                  SILENT_SHARE / 10);
    /* Notes that a room cancels leave an excerpt found as a whole. */
    if (!faded && whole->outcome == DELAY_FOUND &&
        2 * whole->covered.end >= job->shared.first + job->shared.end)
        return true;
    THOCK_NOTIFY_WITH(notices, faded ? NOTICE_RECORDING_FADED : NOTICE_REST_UNMATCHED,
                      .number = {(double)job->matched_end / job->rate});
    return false;
}

/* The recording also holds the rest of the reference, and holds it at the path's other delays.
 * Drops the anchor's arrivals that these explain. */
static bool drop_ghosts(analysis_job *job)
{
    delay_estimate *anchor = &job->place.anchor;
    delay_paths *paths = &anchor->paths;
    if (paths->count < 2 || (double)thock_span_frames(anchor->heard) >
                                DELAY_NEARLY_ALL * (double)thock_span_frames(job->place.sounding))
        return true;
    const int64_t reach = delay_search_reach(job->rate);
    const int64_t spread = whole_frames(
        fmax(job->course->max_ms - job->course->min_ms, 0) + 2 * DELAY_PULSE_MS, job->rate);
    delay_pair raw = {
        delay_read_reference(&job->place, anchor->heard),
        delay_read_reference(&job->place, thock_span_widened(anchor->heard, 2 * reach)), job->rate};
    delay_pair white = delay_whitened(&raw);
    delay_response own = delay_response_of(&white, thock_span_around(0, 2 * reach));
    bool ok = own.envelope.samples != NULL;
    size_t kept = 1;
    for (const delay_arrival *other = paths->items + 1; ok && other < paths->items + paths->count;
         other++) {
        double ghost =
            delay_level_in(&own, thock_span_around(llround(other->after_frames), spread));
        /* Another channel's strongest path is no ghost, unless it was taken after a step. */
        bool leads_channel =
            other->channel != anchor->channel &&
            (delay_keeps_to_a_line(job->course) ||
             fabs(other->after_frames) < frames_from_ms(DELAY_PULSE_MS, job->rate));
        for (size_t i = 1; i < kept; i++)
            leads_channel &= paths->items[i].channel != other->channel;
        if (leads_channel ||
            other->level_db > db_from_gain(DELAY_GHOST_GAIN * ghost / delay_level_at(&own, 0)))
            paths->items[kept++] = *other;
    }
    paths->count = kept;
    delay_response_free(&own);
    delay_pair_free(&white);
    delay_pair_free(&raw);
    return ok;
}

static void conclude(const analysis_job *job, const delay_estimate *start, delay_analysis *analysis)
{
    const delay_estimate *anchor = &job->place.anchor;
    delay_reading *reading = &analysis->reading, first = delay_reading_at(start, 0, job->rate);
    delay_course *course = &analysis->course;
    *reading = delay_reading_at(anchor, 0, job->rate);
    bool straight = delay_keeps_to_a_line(course);
    /* The windows give changes finely, but count them from the anchor, which may be coarse. */
    if (!straight && !course->wanders && first.uncertainty_ms < reading->uncertainty_ms) {
        double at = course->track[0].at_s * job->rate - start->line.lag.frames;
        double start_ms = ms_from_frames(thock_lag_at(start->line.lag, at), job->rate);
        delay_shift_course(course, start_ms - course->track[0].delay_ms, 0);
    }
    reading->delay_ms = first.delay_ms;
    reading->uncertainty_ms = first.uncertainty_ms;
    reading->onset_ms = first.onset_ms;
    reading->timing = first.timing;
    reading->inverted = first.inverted;
    /* A drift too slight to show in an excerpt may show over the whole. */
    bool is_long = thock_span_frames(job->shared) > 2 * thock_span_frames(anchor->heard);
    if (!straight || (is_long && !delay_drifts(reading->drift) && delay_drifts(course->drift)))
        reading->drift = course->drift;
    /* The reference was stretched to be found. These are the delays of the real one. */
    reading->drift.ppm += (job->place.stretch - 1) * (1e6 + reading->drift.ppm);
    delay_shift_course(course, 0, 1 - 1 / job->place.stretch);
    course->drift = reading->drift;
    double moved_ms =
        straight && delay_drifts(course->drift)
            ? course->drift.ppm * (double)job->shared.end / job->place.stretch / job->rate / 1000
            : 0;
    course->min_ms = reading->delay_ms + fmin(0, moved_ms);
    course->max_ms = reading->delay_ms + fmax(0, moved_ms);
    for (size_t i = 0; !straight && i < course->track_count; i++) {
        course->min_ms = fmin(course->min_ms, course->track[i].delay_ms);
        course->max_ms = fmax(course->max_ms, course->track[i].delay_ms);
    }
}

static void warn(const analysis_job *job, const delay_analysis *analysis, thock_notices *notices)
{
    delay_reading reading = analysis->reading;
    if (job->place.anchor.clipped)
        THOCK_NOTIFY(notices, NOTICE_RECORDING_CLIPPED);
    if ((double)thock_span_frames(job->shared) <
        DELAY_NEARLY_ALL * (double)thock_span_frames(job->place.sounding))
        THOCK_NOTIFY(notices, NOTICE_PARTIAL);
    delay_warn_of_course(&analysis->course, notices);
    double ppm = isnan(reading.drift.ppm) ? 1e6 * (job->place.stretch - 1) : reading.drift.ppm;
    if (job->place.stretch != 1)
        THOCK_NOTIFY_WITH(
            notices, NOTICE_OTHER_SPEED,
            .number = {fabs(ppm) / 1e4, ppm, fabs(delay_ms_per_minute((delay_drift){ppm, 0}))});
    if (job->place.stretch != 1 || analysis->course.wanders)
        reading.drift = (delay_drift){NAN, NAN};
    delay_warn_of(&reading, notices);
}

thock_status delay_analyze(const delay_source *reference, const delay_source *recording,
                           delay_analysis *analysis, thock_notices *notices, thock_error *error)
{
    thock_status status = check_sizes(reference, recording, error);
    if (status != THOCK_OK)
        return status;
    analysis_job job = {.rate = recording->sample_rate, .course = &analysis->course};
    const delay_estimate *anchor = &job.place.anchor, *whole = &job.place.whole;
    if (!delay_locate(reference, recording, &job.place))
        return THOCK_OUT_OF_MEMORY(error);
    if (anchor->outcome != DELAY_FOUND)
        return refuse(&job.place, notices, error);
    job.shared = thock_span_overlap(
        job.place.sounding, thock_span_shifted(recording->span, -llround(anchor->line.lag.frames)));
    job.matched_end = anchor->heard.end;
    delay_estimate start;
    if (!follow(&job) || !drop_ghosts(&job) || !find_start(&job, &start, notices))
        return THOCK_OUT_OF_MEMORY(error);
    if (start.outcome != DELAY_FOUND)
        return THOCK_FAIL(error, THOCK_AMBIGUOUS,
                          "A later part of the reference is in the recording, but its opening was "
                          "not matched at a delay that leads there, so its start is not known. "
                          "A player that catches up does this, and so do gaps and lost buffers. "
                          "The probe is easier to follow.");
    bool is_whole = reaches_end(&job, notices);
    /* A small part alone may be one click that fits another. */
    if (!whole->agreed && (is_whole ? 5 : 2) * (job.matched_end - anchor->heard.first) <
                              whole->covered.end - whole->covered.first)
        return refuse(&job.place, notices, error);
    conclude(&job, &start, analysis);
    analysis->constant = is_whole && delay_is_constant(&analysis->course);
    warn(&job, analysis, notices);
    return THOCK_OK;
}
