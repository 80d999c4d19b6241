#include "ui/results/calibration.h"

#include "ui/cli/outcome.h"

static cli_exit run(cli_call *call)
{
    tap_file_result result;
    thock_error error;
    thock_status status = analyze_tap_file(call->operands[0], &result, &call->notices, &error);
    json_t *json = status == THOCK_OK ? tap_file_json(call->operands[0], &result) : NULL;
    free_tap_file_result(&result);
    if (!json)
        return cli_fail(call, &error);
    cli_paragraph(0, "%s", field_text(json, &TAP_FILE.verdict, ""));
    if (cli_has(call, "details"))
        print_fields(json, TAP_FILE.rows, true);
    return cli_finish(call, json);
}

const cli_command taps_command = {
    .name = "taps",
    .audience = CLI_FOR_DEVELOPERS,
    .summary = "find the offset in a table of taps",
    .operands = "FILE",
    .description = "FILE is a table, as a spreadsheet saves it, with the column asynchrony_ms (tap "
                   "less beat), or the columns beat_ms and tap_ms. Stray taps are left out.",
    .examples = "thock taps taps.csv",
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
