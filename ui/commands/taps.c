#include "ui/results/taps.h"
#include "measure/figure/rounding.h"
#include "measure/taps/tap_file.h"
#include "ui/cli/outcome.h"
#include "ui/cli/terminal.h"
#include "ui/fields/fields.h"
#include "ui/results/calibration_words.h"

enum { LABEL_WIDTH = 14 };

static json_t *result_json(const tap_file_result *result)
{
    const thock_tap_result *taps = &result->taps;
    char verdict[VERDICT_BYTES];
    describe_taps(taps, verdict);
    json_t *object =
        json_pack("{s:o, s:o, s:s, s:I}", "offset_ms", json_number(taps->offset_ms, TAP_DECIMALS),
                  "ci95_ms", interval_json(taps->offset_ms, taps->margin_ms), "verdict", verdict,
                  "missed", (json_int_t)result->table.missed);
    add_taps_json(object, taps, result->table.asynchronies_ms, result->used);
    return object;
}

static void print_result(const tap_file_result *result)
{
    const thock_tap_result *taps = &result->taps;
    char verdict[VERDICT_BYTES];
    describe_taps(taps, verdict);
    cli_paragraph(0, "%s", verdict);
    cli_print("\n");
    cli_labelled("Offset", LABEL_WIDTH, "%+.1f ms", taps->offset_ms);
    cli_labelled(
        "95% interval", LABEL_WIDTH, "%s ms",
        figure_bounds(taps->offset_ms - taps->margin_ms, taps->offset_ms + taps->margin_ms, 1)
            .text);
    cli_labelled("Spread", LABEL_WIDTH, "%.1f ms (standard deviation)", taps->sd_ms);
    cli_labelled("Taps", LABEL_WIDTH, "%zu used, %zu left out, %zu missed", taps->used,
                 taps->rejected, result->table.missed);
}

static cli_exit run(cli_call *call)
{
    tap_file_result result;
    thock_error error;
    thock_status status = analyze_tap_file(call->operands[0], &result, &call->notices, &error);
    if (status == THOCK_OK && !call->json)
        print_result(&result);
    cli_exit code = status == THOCK_OK ? cli_finish(call, call->json ? result_json(&result) : NULL)
                                       : cli_fail(call, &error);
    free_tap_file_result(&result);
    return code;
}

const cli_command taps_command = {
    .name = "taps",
    .audience = CLI_FOR_DEVELOPERS,
    .summary = "find the offset in a table of taps",
    .operands = "FILE",
    .description =
        "FILE is a table, as a spreadsheet saves it. It needs the column asynchrony_ms, which is "
        "each tap's time minus its beat's, or else the columns beat_ms and tap_ms. Times are in "
        "milliseconds, and positive means late. Stray taps are left out.\n\n"
        "The interval says where this player's average would lie over many runs. That average "
        "includes their own habit, which is usually to tap early, as well as the hardware's delay.",
    .examples = "thock taps taps.csv",
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
