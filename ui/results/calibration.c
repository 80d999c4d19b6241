#include "ui/results/calibration.h"

#include "ui/cli/outcome.h"
#include "ui/cli/terminal.h"
#include "ui/fields/fields.h"
#include "ui/results/calibration_words.h"
#include "ui/results/stream.h"
#include "ui/results/taps.h"

static const char *const FIGURE_KEYS[CALIBRATION_STEPS] = {[STEP_SOUND] = "audio_ms",
                                                           [STEP_SIGHT] = "video_ms",
                                                           [STEP_DIAL] = "dial_ms",
                                                           [STEP_CHECK] = "residual_ms"};

static void add_tapped_json(json_t *object, const step_result *result)
{
    const thock_figure *bias = &result->bias;
    json_object_set_new(object, "ci95_ms",
                        interval_json(result->figure.ms, result->figure.margin_ms));
    json_object_set_new(object, "taps", json_integer((json_int_t)result->taps.used));
    json_object_set_new(object, "tapped_ms", json_number(result->taps.offset_ms, TAP_DECIMALS));
    json_object_set_new(object, "bias_ms",
                        bias->method ? json_number(bias->ms, TAP_DECIMALS) : json_null());
    json_object_set_new(object, "bias_ci95_ms",
                        bias->method ? interval_json(bias->ms, bias->margin_ms) : json_null());
    add_taps_json(object, &result->taps, result->asynchronies_ms, result->used);
}

static json_t *step_json(const step_result *result, const char *saved_as)
{
    step_words words = describe_step(result);
    json_t *object =
        json_pack("{s:s, s:o, s:s, s:o, s:o}", "step", calibration_step_name(result->step),
                  FIGURE_KEYS[result->step], json_number(result->figure.ms, TAP_DECIMALS), "method",
                  thock_method_name(result->figure.method), "verdict",
                  json_sprintf("%s. %s%s%s", words.headline, words.verdict,
                               *words.advice ? " " : "", words.advice),
                  "profile", json_text(saved_as));
    if (result->step != STEP_DIAL)
        add_tapped_json(object, result);
    return object;
}

cli_exit finish_with_step(cli_call *call, const step_result *result,
                          const audio_stream_info *stream, const char *saved_as)
{
    thock_add_notices(&call->notices, &result->notices);
    if (result->error.status != THOCK_OK)
        return cli_fail(call, &result->error);
    if (call->json) {
        json_t *object = step_json(result, saved_as);
        add_stream_json(object, stream);
        return cli_finish(call, object);
    }
    step_words words = describe_step(result);
    cli_print("%s.\n", words.headline);
    cli_paragraph(0, "%s%s%s", words.verdict, *words.advice ? " " : "", words.advice);
    print_stream(stream);
    if (saved_as)
        cli_print("Saved as \"%s\".\n", saved_as);
    return cli_finish(call, NULL);
}
