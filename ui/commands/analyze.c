#include "measure/delay/files.h"
#include "ui/cli/json.h"
#include "ui/cli/outcome.h"
#include "ui/cli/terminal.h"
#include "ui/results/delay.h"

static json_t *analysis_json(const delay_analysis *analysis, const char *reference,
                             const char *recording)
{
    json_t *result =
        json_pack("{s:o, s:o, s:o, s:o}", "verdict", json_text(analysis->verdict), "reference",
                  json_text(reference), "recording", json_text(recording), "delay_ms",
                  json_number(analysis->reading.delay_ms, DELAY_MS_DECIMALS));
    add_reading_json(result, &analysis->reading);
    return result;
}

static cli_exit run(cli_call *call)
{
    const char *reference = call->operands[0], *recording = call->operands[1];
    delay_analysis analysis;
    thock_error error;
    cli_progress("Searching %s", recording);
    if (delay_analyze_files(reference, recording, &analysis, &call->warnings, &error) != THOCK_OK)
        return cli_fail(call, &error);
    if (call->json)
        return cli_finish(call, analysis_json(&analysis, reference, recording));
    print_delay("Delay", &analysis.reading);
    print_path(&analysis.reading);
    cli_print("\n");
    cli_paragraph(0, "%s", analysis.verdict);
    return cli_finish(call, NULL);
}

const cli_command analyze_command = {
    .name = "analyze",
    .audience = CLI_FOR_DEVELOPERS,
    .summary = "find the delay of a sound in a recording of it",
    .operands = "REFERENCE RECORDING",
    .description = "Finds when the reference's first sample comes in the recording, with the drift "
                   "between the two clocks and every separate path. The reference may be the file "
                   "from `thock probe`, or any other sound that does not just repeat. The files "
                   "may differ in format, rate and channels.\nThe delay counts from the "
                   "recording's first sample. It is a latency only if playing and recording began "
                   "together, or if the recording holds the sound twice: sent, and returned.",
    .examples =
        "thock analyze probe.wav recording.flac\nthock analyze theme.ogg capture.wav --json",
    .min_operands = 2,
    .max_operands = 2,
    .run = run,
};
