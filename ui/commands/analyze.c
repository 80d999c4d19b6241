#include "measure/delay/files.h"
#include "measure/figure/rounding.h"
#include "ui/cli/outcome.h"
#include "ui/cli/terminal.h"
#include "ui/fields/fields.h"
#include "ui/results/delay.h"

enum { MAX_CHANNEL = 1024 };

static json_t *analysis_json(const delay_analysis *analysis, const char *reference,
                             const char *recording)
{
    json_t *result =
        json_pack("{s:o, s:o, s:o, s:o}", "verdict", json_text(analysis->verdict), "reference",
                  json_text(reference), "recording", json_text(recording), "delay_ms",
                  json_number(analysis->reading.delay_ms, DELAY_MS_DECIMALS));
    const delay_course *course = &analysis->course;
    json_object_set_new(result, "range_ms",
                        json_pack("[o, o]", json_number(course->min_ms, DELAY_MS_DECIMALS),
                                  json_number(course->max_ms, DELAY_MS_DECIMALS)));
    json_object_set_new(result, "constant", json_boolean(delay_is_constant(course)));
    add_steps_json(result, course, analysis->reading.sample_rate);
    add_reading_json(result, &analysis->reading);
    return result;
}

static cli_exit run(cli_call *call)
{
    const char *reference = call->operands[0], *recording = call->operands[1];
    delay_analysis analysis;
    thock_error error;
    cli_progress("Searching %s", recording);
    size_t channel = (size_t)cli_number(call, "channel", 0);
    if (delay_analyze_files(reference, recording, channel, &analysis, &call->notices, &error) !=
        THOCK_OK)
        return cli_fail(call, &error);
    if (call->json)
        return cli_finish(call, analysis_json(&analysis, reference, recording));
    print_delay("Delay", &analysis.reading);
    const delay_course *course = &analysis.course;
    if (!delay_is_constant(course))
        cli_labelled("Range", DELAY_LABEL_WIDTH, "%s ms",
                     figure_bounds(course->min_ms, course->max_ms, 2).text);
    print_course_steps(course, analysis.reading.sample_rate);
    print_path(&analysis.reading);
    cli_print("\n");
    cli_paragraph(0, "%s", analysis.verdict);
    return cli_finish(call, NULL);
}

static const cli_option OPTIONS[] = {
    {"channel", CLI_WHOLE, "N", "search this channel of the recording alone", 1, MAX_CHANNEL},
    {0},
};

const cli_command analyze_command = {
    .name = "analyze",
    .audience = CLI_FOR_DEVELOPERS,
    .summary = "find the delay of a sound in a recording of it",
    .operands = "REFERENCE RECORDING",
    .description =
        "Finds when the reference's first sample comes in the recording, whether that delay "
        "changes, and every separate path on every channel. The reference may be the file from "
        "`thock probe`, or any other sound that does not just repeat. The files may differ in "
        "format, rate and channels.\nThe delay counts from the recording's first sample, so it is "
        "a latency only if playing and recording began together. Otherwise record the sound "
        "twice, as sent and as returned, and take the difference of the two arrivals.",
    .examples = "thock analyze probe.wav recording.flac\n"
                "thock analyze theme.ogg capture.wav --channel 2 --json",
    .options = {OPTIONS},
    .min_operands = 2,
    .max_operands = 2,
    .run = run,
};
