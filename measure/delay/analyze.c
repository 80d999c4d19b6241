#include "measure/delay/analyze.h"

#include "calib/support/text.h"
#include "measure/delay/follow.h"
#include "measure/delay/speed.h"
#include "measure/figure/rounding.h"

static const double WHOLE_SHARE = 0.9; /* of an excerpt, below which it counts as cut */
static const double MAX_RATE_RATIO = 200;
enum { MIN_FRAMES = 64 };

static thock_status check_sizes(const delay_source *reference, const delay_source *recording,
                                thock_error *error)
{
    double ratio = recording->sample_rate / reference->sample_rate;
    if (ratio > MAX_RATE_RATIO || ratio < 1 / MAX_RATE_RATIO)
        return THOCK_FAIL(error, THOCK_TOO_LARGE,
                          "One sample rate is over %.0f times the other. Convert one of the files.",
                          MAX_RATE_RATIO);
    bool short_reference = (double)reference->span.end * fmin(ratio, 1) < MIN_FRAMES;
    if (short_reference || recording->span.end < MIN_FRAMES)
        return THOCK_FAIL(
            error, THOCK_NO_SIGNAL,
            "The %s is too short to time: it takes %d frames, and a second is better.",
            short_reference ? "reference" : "recording", MIN_FRAMES);
    return THOCK_OK;
}

static thock_status refuse(const delay_estimate *estimate, double sample_rate, thock_error *error)
{
    if (estimate->outcome == DELAY_ABSENT)
        return THOCK_FAIL(error, THOCK_NO_SIGNAL,
                          "The reference was not found in the recording. Check that these are the "
                          "right files, that it can be heard in both, and that echo cancellation "
                          "and noise suppression were off. `thock probe` writes the sound that is "
                          "easiest to find.");
    char apart[64] = "";
    if (estimate->rival_after_frames != 0)
        thock_print_to(apart, sizeof apart, ", such as two that are %.2f s apart",
                       fabs(estimate->rival_after_frames) / sample_rate);
    return THOCK_FAIL(
        error, THOCK_AMBIGUOUS,
        "The reference fits the recording equally well in several places%s. Use a "
        "sound that does not repeat, such as that of `thock probe`, and play it once.",
        apart);
}

static void warn_of_recording(const delay_location *location, const delay_source *recording,
                              thock_notices *notices)
{
    const delay_estimate *estimate = &location->match.estimate;
    if (estimate->clipped)
        THOCK_NOTIFY(notices, NOTICE_RECORDING_CLIPPED);
    thock_span arrived = thock_span_shifted((thock_span){0, (int64_t)location->frames},
                                            llround(estimate->line.lag.frames));
    if ((double)thock_span_frames(thock_span_overlap(arrived, recording->span)) <
        WHOLE_SHARE * (double)location->frames)
        THOCK_NOTIFY(notices, NOTICE_PARTIAL);
}

/* The line through one part says nothing of a start that is off that line. */
static void start_from_course(const delay_location *location, delay_analysis *analysis)
{
    delay_reading *reading = &analysis->reading;
    const delay_course *course = &analysis->course;
    const delay_estimate *estimate = &location->match.estimate;
    delay_sample first = course->track[0], second = course->track[1];
    double elapsed_s = fmax(0, first.at_s - first.delay_ms / 1000);
    double apart_s = fabs(second.at_s - first.at_s), steepest = 2000 * DELAY_MAX_DRIFT;
    double ms_per_s = clamp((second.delay_ms - first.delay_ms) / apart_s, -steepest, steepest);
    double slope_doubt = fmin(course->resolution_ms / apart_s, 2 * steepest);
    double doubt_frames = delay_uncertainty_frames(estimate, estimate->line.lag.pivot);
    reading->delay_ms = first.delay_ms - ms_per_s * elapsed_s;
    reading->uncertainty_ms = ms_from_frames(doubt_frames, reading->sample_rate) +
                              course->resolution_ms + slope_doubt * elapsed_s;
    reading->drift = course->drift;
}

/* Joins what the search found to what following it did. `seconds` of the reference were heard. */
static void join(const delay_location *location, double seconds, delay_analysis *analysis)
{
    delay_reading *reading = &analysis->reading;
    delay_course *course = &analysis->course;
    double rate = reading->sample_rate;
    if (delay_keeps_to_a_line(course) || course->track_count < 2) {
        /* A drift too slight to show in an excerpt may show over the whole. */
        if (seconds * rate > 2 * (double)location->frames && !delay_drifts(reading->drift) &&
            delay_drifts(course->drift))
            reading->drift = course->drift;
        double moved_ms = delay_drifts(reading->drift) ? reading->drift.ppm * seconds / 1000 : 0;
        course->drift = reading->drift;
        course->min_ms = course->max_ms = reading->delay_ms + moved_ms;
    } else {
        start_from_course(location, analysis);
    }
    course->min_ms = fmin(course->min_ms, reading->delay_ms);
    course->max_ms = fmax(course->max_ms, reading->delay_ms);
}

/* The reference was made `stretch` times as long to be found. Gives the delays of the real one. */
static void undo_stretch(double stretch, delay_location *location, delay_course *course)
{
    thock_lag *lag = &location->match.estimate.line.lag;
    double start = thock_lag_at(*lag, -location->offset);
    lag->drift = stretch * (1 + lag->drift) - 1;
    lag->frames = start + lag->drift * (lag->pivot + location->offset);
    course->drift.ppm = 1e6 * (stretch * (1 + 1e-6 * course->drift.ppm) - 1);
    course->min_ms = course->max_ms = NAN;
    double share = 1000 * (1 - 1 / stretch);
    for (size_t i = 0; i < course->track_count; i++) {
        delay_sample *sample = &course->track[i];
        sample->delay_ms += share * (sample->at_s - sample->delay_ms / 1000);
        course->min_ms = fmin(course->min_ms, sample->delay_ms);
        course->max_ms = fmax(course->max_ms, sample->delay_ms);
    }
    for (size_t i = 0; i < course->step_count; i++) {
        delay_step *step = &course->steps[i];
        double gained_ms = share * (step->at_s - step->before_ms / 1000);
        step->before_ms += gained_ms;
        step->after_ms += gained_ms;
    }
}

typedef struct {
    delay_source reference;   /* with its rate set so that it runs at the recording's speed */
    const delay_speed *speed; /* NULL: its own */
    delay_location location;
    thock_notices notices;
} placement;

static double share_heard(const delay_location *location)
{
    const delay_estimate *estimate = &location->match.estimate;
    if (estimate->outcome != DELAY_FOUND)
        return 0;
    return (double)thock_span_frames(estimate->heard) / (double)location->frames;
}

/* At the wrong speed a short stretch may still fit, as if the rest had faded. */
static bool place(const delay_source *reference, const delay_source *recording, placement *best)
{
    *best = (placement){.reference = *reference};
    if (!delay_locate(reference, recording, &best->location, &best->notices))
        return false;
    placement other = {.reference = *reference};
    if (share_heard(&best->location) < WHOLE_SHARE &&
        !delay_guess_speed(reference, recording, &other.speed))
        return false;
    if (!other.speed)
        return true;
    other.reference.sample_rate /= other.speed->stretch;
    if (!delay_locate(&other.reference, recording, &other.location, &other.notices))
        return false;
    if (share_heard(&other.location) > share_heard(&best->location))
        *best = other;
    return true;
}

static void warn_of_speed(const delay_speed *speed, const delay_reading *reading,
                          thock_notices *notices)
{
    double ppm = 1e6 * (speed->stretch - 1);
    if (!isnan(reading->drift.ppm))
        ppm = reading->drift.ppm;
    THOCK_NOTIFY_WITH(
        notices, NOTICE_OTHER_SPEED,
        .number = {fabs(ppm) / 1e4, ppm, fabs(delay_ms_per_minute((delay_drift){ppm, 0}))},
        .text = {speed->cause});
}

thock_status delay_analyze(const delay_source *reference, const delay_source *recording,
                           delay_analysis *analysis, thock_notices *notices, thock_error *error)
{
    thock_status status = check_sizes(reference, recording, error);
    if (status != THOCK_OK)
        return status;
    double rate = recording->sample_rate;
    placement placed;
    delay_location *location = &placed.location;
    if (!place(reference, recording, &placed))
        return THOCK_OUT_OF_MEMORY(error);
    thock_add_notices(notices, &placed.notices);
    if (location->match.estimate.outcome != DELAY_FOUND)
        return refuse(&location->match.estimate, rate, error);
    if (!delay_follow(&placed.reference, recording, location, &analysis->course))
        return THOCK_OUT_OF_MEMORY(error);
    warn_of_recording(location, recording, notices);
    if (placed.speed)
        undo_stretch(placed.speed->stretch, location, &analysis->course);

    delay_reading *reading = &analysis->reading;
    *reading = delay_reading_at(&location->match, -location->offset, rate);
    reading->delay_ms -= ms_from_frames(location->offset, rate);
    join(location,
         fmin((double)reference->span.end / reference->sample_rate,
              (double)recording->span.end / rate - reading->delay_ms / 1000),
         analysis);
    delay_warn_of_course(&analysis->course, notices);
    analysis->constant = delay_is_constant(&analysis->course);
    delay_reading unexplained = *reading;
    if (placed.speed || analysis->course.wanders)
        unexplained.drift = (delay_drift){NAN, NAN};
    if (placed.speed)
        warn_of_speed(placed.speed, reading, notices);
    delay_warn_of(&unexplained, notices);
    return THOCK_OK;
}
