#include "measure/loopback/result.h"

#include "measure/figure/rounding.h"

#include <string.h>

static const double SOUND_M_PER_S = 343;
static const double AIR_DOUBT_SHARE = 0.02; /* from 10 to 30 °C */
/* A change below this is measurable, but no one hears it and no game's offset resolves it. */
static const double NOTABLE_CHANGE_MS = 0.5;

static const loopback_take *median_take(const loopback_take *takes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        size_t below = 0, up_to = 0;
        for (size_t other = 0; other < count; other++) {
            below += takes[other].reading.delay_ms < takes[i].reading.delay_ms;
            up_to += takes[other].reading.delay_ms <= takes[i].reading.delay_ms;
        }
        if (below <= count / 2 && count / 2 < up_to)
            return &takes[i];
    }
    return takes;
}

static void gather_runs(const loopback_take *takes, size_t count, loopback_result *result)
{
    delay_reading *reading = &result->reading;
    result->min_ms = result->max_ms = reading->delay_ms;
    result->run_count = count;
    double alignment_ms = INFINITY;
    for (size_t i = 0; i < count; i++) {
        loopback_run run = {takes[i].reading.delay_ms - result->air_ms,
                            takes[i].reading.uncertainty_ms + AIR_DOUBT_SHARE * result->air_ms};
        reading->uncertainty_ms =
            fmax(reading->uncertainty_ms,
                 fabs(run.round_trip_ms - reading->delay_ms) + run.uncertainty_ms);
        run.uncertainty_ms += takes[i].stream.alignment_ms;
        alignment_ms = fmin(alignment_ms, takes[i].stream.alignment_ms);
        result->runs[i] = run;
        result->min_ms =
            fmin(result->min_ms, fmin(run.round_trip_ms, takes[i].course.min_ms - result->air_ms));
        result->max_ms =
            fmax(result->max_ms, fmax(run.round_trip_ms, takes[i].course.max_ms - result->air_ms));
    }
    /* The spread reaches the start that was lined up best, and from there that one's doubt. */
    reading->uncertainty_ms += alignment_ms;
}

/* Where the output and the input start apart, the gap between them is caught in the round trip, by
 * up to a block. Two streams are lined up by the clock instead, so a few starts show that. */
static bool spread_is_known(const loopback_result *result)
{
    return result->stream.in_lockstep ||
           (result->stream.alignment_ms > 0 && result->run_count >= LOOPBACK_USUAL_RUNS);
}

static bool on_same_devices(const loopback_take *takes, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (strcmp(takes[i].stream.output, takes[0].stream.output) != 0 ||
            strcmp(takes[i].stream.input, takes[0].stream.input) != 0)
            return false;
    return true;
}

static bool runs_differ(const loopback_result *result, thock_notices *notices)
{
    double lowest = INFINITY, highest = -INFINITY, doubt = 0;
    for (size_t i = 0; i < result->run_count; i++) {
        lowest = fmin(lowest, result->runs[i].round_trip_ms);
        highest = fmax(highest, result->runs[i].round_trip_ms);
        doubt = fmax(doubt, result->runs[i].uncertainty_ms - AIR_DOUBT_SHARE * result->air_ms);
    }
    if (highest - lowest <= fmax(2 * doubt, NOTABLE_CHANGE_MS))
        return false;
    THOCK_NOTIFY_WITH(notices, NOTICE_STARTS_DIFFER, .number = {(double)result->run_count},
                      .text = {figure_bounds(lowest, highest, 1).text});
    return true;
}

/* Which of two paths is meant is not known, so the ± of the longest reaches the later one. */
static gate_evidence evidence_of(const loopback_take *takes, const loopback_result *result)
{
    const delay_reading *reading = &result->reading;
    gate_evidence evidence = {
        {checked_count(CHECKED_STARTS, result->run_count, result->run_count), takes[0].followed},
        .part_count = takes[0].followed.asked > 0 ? 2 : 1,
        .figure = result->max_ms,
        .uncertainty = reading->uncertainty_ms + delay_latest_ms(reading, DELAY_NOTABLE_PATH_DB) -
                       reading->delay_ms};
    for (size_t i = 0; i < result->run_count; i++) {
        if (takes[i].followed.checked < evidence.parts[1].checked)
            evidence.parts[1] = takes[i].followed;
        /* One window at another delay is too little for a step, but leaves the longest in doubt. */
        evidence.uncertainty =
            fmax(evidence.uncertainty, takes[i].latest_ms - result->air_ms - result->max_ms);
    }
    return evidence;
}

thock_status loopback_conclude(const loopback_take *takes, size_t count, double distance_m,
                               loopback_result *result, thock_notices *notices, thock_error *error)
{
    if (!on_same_devices(takes, count))
        return THOCK_FAIL(error, THOCK_DEVICE_LOST,
                          "The system changed its default device during the measurement. Check "
                          "which is in use, and try once more.");
    const loopback_take *chosen = median_take(takes, count);
    const audio_stream_info *stream = &chosen->stream;
    /* One run with steps says more than several without. */
    const loopback_take *followed = chosen;
    for (size_t i = 0; i < count; i++)
        if (takes[i].course.steps_in_all > followed->course.steps_in_all ||
            (takes[i].course.wanders && delay_keeps_to_a_line(&followed->course)))
            followed = &takes[i];
    *result = (loopback_result){
        .stream = *stream,
        .reading = chosen->reading,
        .air_ms = 1000 * distance_m / SOUND_M_PER_S,
        .followed_seconds = followed->followed_seconds,
        .course = followed->course,
    };
    if (result->air_ms > chosen->reading.delay_ms + chosen->reading.uncertainty_ms &&
        distance_m > 0)
        return THOCK_FAIL(error, THOCK_OUT_OF_RANGE,
                          "Sound takes %.1f ms to cross %g m, which is more than the whole round "
                          "trip of %.1f ms. Give the distance in metres.",
                          result->air_ms, distance_m, chosen->reading.delay_ms);
    result->reading.delay_ms -= result->air_ms;
    result->round_trip_frames = frames_from_ms(result->reading.delay_ms, stream->sample_rate);
    delay_shift_course(&result->course, -result->air_ms, 0);
    result->course.min_ms -= result->air_ms;
    result->course.max_ms -= result->air_ms;
    gather_runs(takes, count, result);
    if (!spread_is_known(result))
        result->reading.uncertainty_ms +=
            ms_from_frames((double)stream->buffer_frames, stream->sample_rate);

    result->starts_differ = runs_differ(result, notices);
    delay_warn_of_course(&result->course, notices);
    result->constant = !result->starts_differ && delay_is_constant(&result->course) &&
                       !delay_drifts(result->reading.drift);
    delay_warn_of(&result->reading, notices);
    audio_drop_impossible_reports(
        &result->stream,
        chosen->reading.delay_ms + chosen->reading.uncertainty_ms + stream->alignment_ms, notices);
    result->reported_round_trip_ms =
        result->stream.reported_output_ms + result->stream.reported_input_ms;
    result->output_ms = audio_estimate_output_ms(&result->stream, result->reading.delay_ms,
                                                 result->reading.uncertainty_ms);
    result->evidence = evidence_of(takes, result);
    return THOCK_OK;
}
