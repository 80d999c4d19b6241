#include "ui/results/loopback.h"

#include "measure/figure/rounding.h"
#include "ui/cli/terminal.h"
#include "ui/fields/fields.h"
#include "ui/results/delay.h"
#include "ui/results/stream.h"

enum { FRAMES_DECIMALS = 5 };

static json_t *ms_json(double ms)
{
    return json_number(ms, DELAY_MS_DECIMALS);
}

static json_t *frames_json(const loopback_result *result, double ms)
{
    return json_number(frames_from_ms(ms, result->stream.sample_rate), FRAMES_DECIMALS);
}

static json_t *runs_json(const loopback_result *result)
{
    json_t *list = json_array();
    for (size_t i = 0; i < result->run_count; i++) {
        const loopback_run *run = &result->runs[i];
        json_array_append_new(list, json_pack("{s:o, s:o, s:o}", "round_trip_frames",
                                              frames_json(result, run->round_trip_ms),
                                              "round_trip_ms", ms_json(run->round_trip_ms),
                                              "uncertainty_ms", ms_json(run->uncertainty_ms)));
    }
    return list;
}

json_t *loopback_json(const loopback_result *result)
{
    json_t *object = json_object();
    json_object_set_new(object, "verdict", json_text(result->verdict));
    json_object_set_new(object, "round_trip_ms", ms_json(result->reading.delay_ms));
    json_object_set_new(object, "round_trip_frames",
                        json_number(result->round_trip_frames, FRAMES_DECIMALS));
    json_object_set_new(object, "range_ms",
                        json_pack("[o, o]", ms_json(result->min_ms), ms_json(result->max_ms)));
    json_object_set_new(object, "constant", json_boolean(result->constant));
    json_object_set_new(object, "air_ms", json_number(result->air_ms, 3));
    json_object_set_new(object, "reported_round_trip_ms",
                        json_number(result->reported_round_trip_ms, 3));
    json_object_set_new(object, "output_ms", output_share_json(result->output_ms));
    json_object_set_new(object, "runs", runs_json(result));
    add_stream_json(object, &result->stream);
    add_reading_json(object, &result->reading);
    if (result->followed_seconds > 0) {
        json_object_set_new(object, "seconds", json_number(result->followed_seconds, 2));
        add_steps_json(object, &result->course, result->stream.sample_rate);
    }
    return object;
}

static void print_runs(const loopback_result *result)
{
    for (size_t i = 0; result->run_count > 1 && i < result->run_count; i++) {
        const loopback_run *run = &result->runs[i];
        cli_labelled(i == 0 ? "Each start" : "", DELAY_LABEL_WIDTH, "%s ms",
                     figure_with_uncertainty(run->round_trip_ms, run->uncertainty_ms).text);
    }
}

static void print_steps(const loopback_result *result)
{
    const delay_course *course = &result->course;
    if (result->followed_seconds > 0 && !course->step_count)
        cli_labelled("Steps", DELAY_LABEL_WIDTH, "none in %.1f s", result->followed_seconds);
    print_course_steps(course, result->stream.sample_rate);
}

static void print_claims(const audio_stream_info *stream)
{
    if (isnan(stream->reported_output_ms))
        cli_labelled("Driver reports", DELAY_LABEL_WIDTH, "no usable figure");
    else if (isnan(stream->reported_input_ms))
        cli_labelled("Driver reports", DELAY_LABEL_WIDTH, "%.1f ms for the output",
                     stream->reported_output_ms);
    else
        cli_labelled("Driver reports", DELAY_LABEL_WIDTH,
                     "%.1f ms for the output, and %.1f ms for the input",
                     stream->reported_output_ms, stream->reported_input_ms);
}

void print_loopback(const loopback_result *result)
{
    print_stream(&result->stream);
    cli_print("\n");
    print_delay("Round trip", &result->reading);
    if (result->air_ms > 0)
        cli_labelled("Air", DELAY_LABEL_WIDTH, "%.2f ms, already taken out", result->air_ms);
    if (!isnan(result->output_ms.estimate))
        cli_labelled("Output's share", DELAY_LABEL_WIDTH, "%s",
                     audio_share_words(result->output_ms).text);
    print_claims(&result->stream);
    print_runs(result);
    print_steps(result);
    print_path(&result->reading);
    cli_print("\n");
    cli_paragraph(0, "%s", result->verdict);
}
