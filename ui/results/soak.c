#include "ui/results/soak.h"

#include "calib/support/number.h"
#include "ui/cli/terminal.h"
#include "ui/fields/fields.h"
#include "ui/results/glitch.h"
#include "ui/results/stream.h"

#include <math.h>

enum { MS_DECIMALS = 3 };

static const soak_context *context_of(const soak_result *result, size_t index)
{
    return &result->contexts[result->glitches.log.items[index].order];
}

static json_t *context_json(const soak_context *context)
{
    const soak_strain *strain = &context->strain;
    return json_pack("{s:s, s:b, s:o, s:o, s:o, s:o}", "blame", soak_blame_name(context->blame),
                     "xrun", strain->xrun, "late_ms", json_number(strain->late_ms, MS_DECIMALS),
                     "wall_ms", json_number(strain->wall_ms, MS_DECIMALS), "cpu_ms",
                     json_number(strain->cpu_ms, MS_DECIMALS), "load",
                     json_number(strain->load, 2));
}

static json_t *callbacks_json(const soak_result *result)
{
    return json_pack("{s:I, s:o, s:o, s:o, s:o}", "count", (json_int_t)result->callback_count,
                     "block_ms", json_number(result->block_ms, MS_DECIMALS), "worst_late_ms",
                     json_number(result->worst.late_ms, MS_DECIMALS), "worst_wall_ms",
                     json_number(result->worst.wall_ms, MS_DECIMALS), "worst_cpu_ms",
                     json_number(result->worst.cpu_ms, MS_DECIMALS));
}

json_t *soak_json(const soak_config *config, const soak_outcome *outcome)
{
    const soak_result *result = &outcome->result;
    json_t *json = glitches_json(&result->glitches), *list = json_object_get(json, "glitches");
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *entry = json_array_get(list, i);
        json_object_set_new(entry, "context", context_json(context_of(result, i)));
        if (soak_may_be_timing(&result->glitches.log.items[i]))
            json_array_insert_new(json_object_get(entry, "causes"), 0,
                                  json_text(soak_explain(result, context_of(result, i)).text));
    }
    json_object_set_new(json, "heard_channels", channels_json(result->heard_channels));

    json_object_set_new(json, "xruns", json_integer(result->xrun_count));
    json_object_set_new(json, "callbacks", callbacks_json(result));
    json_object_set_new(json, "load", json_number(result->worst.load, 2));
    json_object_set_new(json, "realtime_granted",
                        !config->ordinary_priority ? json_boolean(outcome->realtime_granted)
                                                   : json_null());
    json_object_set_new(json, "cpu_granted",
                        config->pinned ? json_boolean(outcome->cpu_granted) : json_null());
    json_object_set_new(json, "stalled_at_s", json_number(outcome->stalled_at_s, 3));
    json_object_set_new(json, "stress_threads", json_integer(outcome->stress_threads));
    json_object_set_new(json, "ended_early", json_boolean(outcome->ended_early));
    add_stream_json(json, &outcome->stream);
    return json;
}

static void print_strain(const char *label, int indent, const soak_strain *strain, const char *rest)
{
    cli_labelled(label, indent, "%s ms late, %s ms long (%s on the CPU); load %s%s",
                 thock_format_number(strain->late_ms, 2).text,
                 thock_format_number(strain->wall_ms, 2).text,
                 thock_format_number(strain->cpu_ms, 2).text,
                 isnan(strain->load) ? "unknown" : thock_format_number(strain->load, 2).text, rest);
}

static void print_context(const void *user, size_t index)
{
    const soak_result *result = user;
    const soak_context *context = context_of(result, index);
    if (!soak_may_be_timing(&result->glitches.log.items[index]))
        return;
    cli_paragraph(GLITCH_DETAIL_INDENT, "%s", soak_explain(result, context).text);
    print_strain("", GLITCH_DETAIL_INDENT, &context->strain,
                 context->strain.xrun ? "; xrun flagged" : "; no xrun flagged");
}

void print_soak(const soak_config *config, const soak_outcome *outcome)
{
    const soak_result *result = &outcome->result;
    const int indent = GLITCH_DETAIL_INDENT;
    cli_paragraph(0, "%s%s", outcome->ended_early ? "Ended early. " : "", result->glitches.verdict);
    print_stream(&outcome->stream);
    cli_print("\n");
    cli_labelled("Signal", indent, "on input %s, %.0f dB above the noise",
                 channels_text(result->heard_channels).text, result->glitches.match_db);
    cli_labelled("Callbacks", indent, "%lld of %s ms; the driver flagged %lld",
                 (long long)result->callback_count, thock_format_number(result->block_ms, 2).text,
                 (long long)result->xrun_count);
    print_strain("At worst", indent, &result->worst, "");
    if (!config->ordinary_priority)
        cli_labelled("Real time", indent, "%s", outcome->realtime_granted ? "granted" : "refused");
    if (config->pinned)
        cli_labelled("Affinity", indent, "CPU %d %s", config->cpu,
                     outcome->cpu_granted ? "granted" : "refused");
    if (!isnan(outcome->stalled_at_s))
        cli_labelled("Stall", indent, "%s ms at %s s, on purpose",
                     thock_format_number(config->stall_ms, 1).text,
                     thock_format_number(outcome->stalled_at_s, 3).text);
    if (outcome->stress_threads)
        cli_labelled("Stress", indent, "%d busy threads", outcome->stress_threads);
    print_glitches(&result->glitches, print_context, result);
}
