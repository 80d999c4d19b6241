#include "measure/loopback/result.h"

#include "calib/support/text.h"
#include "measure/figure/rounding.h"

static const double SOUND_M_PER_S = 343;
static const double AIR_DOUBT_SHARE = 0.02; /* from 10 to 30 °C */
static const double CLAIM_TOLERANCE_MS = 1;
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

static void take_out_air(delay_course *course, double air_ms)
{
    for (size_t i = 0; i < course->step_count; i++) {
        course->steps[i].before_ms -= air_ms;
        course->steps[i].after_ms -= air_ms;
    }
    for (size_t i = 0; i < course->track_count; i++)
        course->track[i].delay_ms -= air_ms;
    course->min_ms -= air_ms;
    course->max_ms -= air_ms;
}

static void gather_runs(const loopback_take *takes, size_t count, loopback_result *result)
{
    delay_reading *reading = &result->reading;
    result->min_ms = result->max_ms = reading->delay_ms;
    result->run_count = count;
    for (size_t i = 0; i < count; i++) {
        loopback_run run = {takes[i].reading.delay_ms - result->air_ms,
                            takes[i].reading.uncertainty_ms + AIR_DOUBT_SHARE * result->air_ms};
        result->runs[i] = run;
        reading->uncertainty_ms =
            fmax(reading->uncertainty_ms,
                 fabs(run.round_trip_ms - reading->delay_ms) + run.uncertainty_ms);
        result->min_ms =
            fmin(result->min_ms, fmin(run.round_trip_ms, takes[i].course.min_ms - result->air_ms));
        result->max_ms =
            fmax(result->max_ms, fmax(run.round_trip_ms, takes[i].course.max_ms - result->air_ms));
    }
}

static void check_claim(const loopback_result *result, thock_warnings *warnings)
{
    double claim_ms = result->reported_round_trip_ms;
    if (isnan(claim_ms))
        thock_warn(warnings, "implausible_report",
                   "The driver reports a latency that cannot be true, so it was set aside. The "
                   "round trip does not depend on it; only the output's share is less certain.");
    else if (claim_ms > result->max_ms + result->reading.uncertainty_ms + CLAIM_TOLERANCE_MS)
        thock_warn(warnings, "implausible_report",
                   "The driver claims %.1f ms, which is more than was measured. A game that trusts "
                   "it will correct too much.",
                   claim_ms);
}

static bool runs_differ(const loopback_result *result, thock_warnings *warnings)
{
    double lowest = INFINITY, highest = -INFINITY, doubt = 0;
    for (size_t i = 0; i < result->run_count; i++) {
        lowest = fmin(lowest, result->runs[i].round_trip_ms);
        highest = fmax(highest, result->runs[i].round_trip_ms);
        doubt = fmax(doubt, result->runs[i].uncertainty_ms - AIR_DOUBT_SHARE * result->air_ms);
    }
    if (highest - lowest <= fmax(2 * doubt, NOTABLE_CHANGE_MS))
        return false;
    thock_warn(warnings, "unstable",
               "The latency changes each time the stream starts: from %.1f to %.1f ms in %zu runs. "
               "One offset cannot hold more closely than that.",
               lowest, highest, result->run_count);
    return true;
}

static bool steps_in(const delay_course *course, thock_warnings *warnings)
{
    if (!course->step_count)
        return false;
    const delay_step *first = &course->steps[0];
    char more[64] = "";
    if (course->steps_in_all > 1)
        thock_print_to(more, sizeof more, ", the first of %zu steps", course->steps_in_all);
    thock_warn(warnings, "unstable",
               "The latency stepped from %.2f to %.2f ms at %.1f s%s. That follows an xrun, or a "
               "change of buffer. One offset cannot hold across a step.",
               first->before_ms, first->after_ms, first->at_s, more);
    return true;
}

static void write_verdict(loopback_result *result, bool by_run, bool by_step)
{
    const delay_reading *reading = &result->reading;

    char *text = result->verdict;
    size_t room = sizeof result->verdict;
    thock_print_to(text, room, "%sThe round trip, output plus input, %s %s ms. ",
                   result->stream.simulated ? "Simulated. " : "", by_step ? "began at" : "is",
                   figure_with_uncertainty(reading->delay_ms, reading->uncertainty_ms).text);
    if (by_step || by_run)
        thock_append_to(text, room, "One offset cannot hold: it %s, between %.2f and %.2f ms.",
                        by_step ? "steps while the stream runs" : "changes with each start",
                        result->min_ms, result->max_ms);
    else if (!result->constant)
        thock_append_to(text, room,
                        "One offset cannot hold between these two devices: their clocks drift "
                        "apart by %.2f ms a minute.",
                        fabs(delay_ms_per_minute(reading->drift)));
    else
        thock_append_to(text, room,
                        "The output's share, which is what an offset should correct, is about "
                        "%.1f ms.",
                        result->output_ms.estimate);
}

thock_status loopback_conclude(const loopback_take *takes, size_t count,
                               const audio_stream_info *stream, double distance_m,
                               loopback_result *result, thock_warnings *warnings,
                               thock_error *error)
{
    const loopback_take *chosen = median_take(takes, count);
    /* One run with steps says more than several without. */
    const loopback_take *followed = chosen;
    for (size_t i = 0; i < count; i++)
        if (takes[i].course.steps_in_all > followed->course.steps_in_all)
            followed = &takes[i];
    *result = (loopback_result){
        .stream = *stream,
        .reading = chosen->reading,
        .air_ms = 1000 * distance_m / SOUND_M_PER_S,
        .reported_round_trip_ms = stream->reported_output_ms + stream->reported_input_ms,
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
    take_out_air(&result->course, result->air_ms);
    gather_runs(takes, count, result);

    bool by_run = runs_differ(result, warnings), by_step = steps_in(&result->course, warnings);
    result->constant = !by_run && !by_step && !delay_drifts(result->reading.drift);
    delay_warn_of(&result->reading, warnings);
    check_claim(result, warnings);
    result->output_ms = audio_estimate_output_ms(stream, fmax(0, result->reading.delay_ms));
    write_verdict(result, by_run, by_step);
    return THOCK_OK;
}
