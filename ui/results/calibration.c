#include "ui/results/calibration.h"

#include "calib/support/units.h"
#include "ui/cli/outcome.h"
#include "ui/results/calibration_words.h"

#include <math.h>

DEFINE_PRIVATE_FIELDS(TAP, TAP_ROWS, tap_json(double ms, bool used))
DEFINE_PRIVATE_FIELDS(TAPS, TAPS_ROWS,
                      taps_json(thock_figure figure, const thock_tap_result *taps,
                                const double *asynchronies_ms, const bool *used))

static json_t *tapping_json(const tap_file_result *result)
{
    const thock_tap_result *taps = &result->taps;
    return taps_json((thock_figure){THOCK_METHOD_TAPS, taps->offset_ms, taps->margin_ms}, taps,
                     result->table.asynchronies_ms, result->used);
}

DEFINE_FIELDS(TAP_FILE, TAP_FILE_ROWS,
              tap_file_json(const char *path, const tap_file_result *result))

static double if_step(const step_result *result, calibration_step step, double value)
{
    return result->step == step ? value : NAN;
}

static json_t *interval_json(thock_figure figure)
{
    return figure.method
               ? json_range(figure.ms - figure.margin_ms, figure.ms + figure.margin_ms, UNIT_MS)
               : NULL;
}

DEFINE_PRIVATE_FIELDS(TAPPED_STEP, TAPPED_STEP_ROWS, tapped_step_json(const step_result *result))
DEFINE_PRIVATE_FIELDS(STEP_RESULT, STEP_RESULT_ROWS,
                      step_json(const step_result *result, const audio_stream_info *stream,
                                const char *saved_as))

cli_exit finish_with_step(cli_call *call, const step_result *result,
                          const audio_stream_info *stream, const char *saved_as)
{
    thock_add_notices(&call->notices, &result->notices);
    if (result->error.status != THOCK_OK)
        return cli_fail(call, &result->error);
    json_t *json = step_json(result, stream, saved_as);
    cli_paragraph(0, "%s", field_text(json, &STEP_RESULT.verdict, ""));
    if (result->step == STEP_CHECK)
        cli_print("Score: %.0f%%, and %.0f%% without offsets.\n", result->score.percent,
                  result->score_without_offsets.percent);
    if (cli_has(call, "details"))
        print_fields(json, STEP_RESULT.rows, true);
    print_stream(stream);
    if (saved_as)
        cli_print("Saved as \"%s\".\n", saved_as);
    return cli_finish(call, json);
}
