#include "measure/delay/files.h"
#include "ui/cli/outcome.h"
#include "ui/results/delay.h"

enum { MAX_CHANNEL = 1024 };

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
    json_t *result = analysis_json(&analysis, reference, recording);
    print_fields(result, ANALYSIS.rows, cli_has(call, "details"));
    cli_paragraph(0, "\n%s", analysis_meaning(&analysis).text);
    return cli_finish(call, result);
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
        "`thock probe`, speech, music, an effect or tone bursts, but no held note. The files may "
        "differ in format, rate and channels.\n"
        "The delay counts from the recording's first sample, so it is "
        "a latency only if playing and recording began together. Otherwise record the sound "
        "twice, as sent and as returned, and take the difference of the two arrivals.",
    .examples = "thock analyze probe.wav recording.flac\n"
                "thock analyze theme.ogg capture.wav --channel 2 --json",
    .options = {OPTIONS},
    .min_operands = 2,
    .max_operands = 2,
    .run = run,
};
