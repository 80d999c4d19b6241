#include "ui/results/glitch.h"

#include "calib/support/number.h"
#include "calib/support/text.h"
#include "calib/support/units.h"
#include "ui/cli/outcome.h"
#include "ui/cli/terminal.h"
#include "ui/fields/fields.h"
#include "ui/results/gate.h"

#include <string.h>

enum { MAX_ROWS = 50, TIME_DECIMALS = 6, SAMPLE_DECIMALS = 5 };

const cli_option glitch_options[] = {
    {"frame-size", CLI_WHOLE, "FRAMES", "your engine's block, to match lengths against", 1,
     1 << 20},
    {"max-glitches", CLI_WHOLE, "N",
     "exit with 4 if there are more, and with 3 if some sound was not checked", 0, 1e9},
    {0}};

json_t *channels_json(uint32_t channels)
{
    json_t *list = json_array();
    for (int channel = 0; channel < GLITCH_MAX_CHANNELS; channel++)
        if (channels >> channel & 1)
            json_array_append_new(list, json_integer(channel + 1));
    return list;
}

channel_list channels_text(uint32_t channels)
{
    channel_list list = {""};
    for (int channel = 0; channel < GLITCH_MAX_CHANNELS; channel++)
        if (channels >> channel & 1)
            thock_append_to(list.text, sizeof list.text, "%s%d", list.text[0] ? "," : "",
                            channel + 1);
    return list;
}

static json_t *seconds_json(const glitch_result *result, int64_t frames)
{
    return json_number((double)frames / result->sample_rate, TIME_DECIMALS);
}

static json_t *waveform_json(const glitch_result *result, const glitch_waveform *waveform)
{
    json_t *lows = json_array(), *highs = json_array();
    for (size_t i = 0; i < GLITCH_WAVEFORM_POINTS; i++) {
        json_array_append_new(lows, json_number(waveform->min[i], SAMPLE_DECIMALS));
        json_array_append_new(highs, json_number(waveform->max[i], SAMPLE_DECIMALS));
    }
    return json_pack("{s:o, s:o, s:o, s:o}", "start_s", seconds_json(result, waveform->first_frame),
                     "step_s", json_number((double)waveform->step_frames / result->sample_rate, 10),
                     "min", lows, "max", highs);
}

static void add_details_json(json_t *entry, const glitch *found)
{
    if (found->delay_frames)
        json_object_set_new(entry, "delay_change_frames", json_integer(found->delay_frames));
    if (found->cycle_frames > 0)
        json_object_set_new(entry, "cycle_frames", json_number(found->cycle_frames, 2));
    if (found->peak > 0)
        json_object_set_new(entry, "level_dbfs", json_number(db_from_gain(found->peak), 1));
    if (found->count)
        json_object_set_new(entry, found->kind == GLITCH_ZIPPER ? "steps" : "clipped_samples",
                            json_integer(found->count));
    if (found->gain_db != 0)
        json_object_set_new(entry, "gain_db", json_number(found->gain_db, 1));
}

static json_t *glitch_json(const glitch_result *result, const glitch *found)
{
    json_t *entry = json_object(), *sentences = json_array();
    glitch_causes causes = glitch_causes_of(result, found);
    for (size_t i = 0; i < causes.count; i++)
        json_array_append_new(sentences, json_text(causes.sentences[i]));

    json_int_t bytes = found->frames * (json_int_t)result->frame_bytes;
    json_object_set_new(entry, "kind", json_text(glitch_kind_name(found->kind)));
    json_object_set_new(entry, "at_s", seconds_json(result, found->span.first));
    json_object_set_new(entry, "frames", json_integer(found->frames));
    json_object_set_new(entry, "ms",
                        json_number(ms_from_frames((double)found->frames, result->sample_rate), 3));
    json_object_set_new(entry, "bytes", result->frame_bytes ? json_integer(bytes) : json_null());
    json_object_set_new(entry, "extent_s",
                        seconds_json(result, found->span.end - found->span.first));
    json_object_set_new(entry, "channels", channels_json(found->channels));
    json_object_set_new(entry, "in_source", json_boolean(found->in_source));
    json_object_set_new(entry, "recurs", json_boolean(found->recurs));
    add_details_json(entry, found);
    json_object_set_new(entry, "causes", sentences);
    if (found->waveform)
        json_object_set_new(entry, "waveform", waveform_json(result, found->waveform));
    return entry;
}

json_t *glitches_json(const glitch_result *result)
{
    json_t *json = json_object(), *list = json_array();
    for (size_t i = 0; i < result->log.listed; i++)
        json_array_append_new(list, glitch_json(result, &result->log.items[i]));
    json_object_set_new(json, "verdict", json_text(result->verdict));
    json_object_set_new(json, "duration_s", json_number(result->duration_s, TIME_DECIMALS));
    json_object_set_new(json, "sample_rate", json_number(result->sample_rate, 3));
    json_object_set_new(json, "channels", json_integer(result->channels));
    json_object_set_new(json, "snr_db", json_number(result->match_db, 0));
    json_object_set_new(json, "unmatched_s", json_number(result->unmatched_s, 3));
    json_object_set_new(json, "started_at_s", json_number(result->started_s, 3));
    json_object_set_new(json, "stopped_at_s", json_number(result->stopped_s, 3));
    json_object_set_new(json, "glitch_count", json_integer((json_int_t)result->log.count));
    json_object_set_new(json, "recurrence", json_text(glitch_recurrence_name(result->recurrence)));
    json_object_set_new(json, "period_s", json_number(result->period_s, TIME_DECIMALS));
    json_object_set_new(json, "glitches", list);
    return json;
}

static void print_row(const glitch_result *result, const glitch *found)
{
    char bytes[24] = "-";
    if (result->frame_bytes)
        thock_print_to(bytes, sizeof bytes, "%lld", found->frames * (long long)result->frame_bytes);
    cli_print(
        "%10s  %-14s %8lld %9s %9s  %s%s\n",
        thock_format_number((double)found->span.first / result->sample_rate, 4).text,
        glitch_kind_name(found->kind), (long long)found->frames,
        thock_format_number(ms_from_frames((double)found->frames, result->sample_rate), 2).text,
        bytes, channels_text(found->channels).text, found->in_source ? "  (in the source)" : "");
}

static bool was_said(const glitch_result *result, size_t index, const glitch_causes *causes)
{
    for (size_t i = 0; i < index; i++) {
        glitch_causes earlier_causes = glitch_causes_of(result, &result->log.items[i]);
        bool same = earlier_causes.count == causes->count;
        for (size_t k = 0; same && k < causes->count; k++)
            same = strcmp(earlier_causes.sentences[k], causes->sentences[k]) == 0;
        if (same)
            return true;
    }
    return false;
}

void print_glitches(const glitch_result *result, void (*print_more)(const void *user, size_t index),
                    const void *user)
{
    size_t rows = min_size(result->log.listed, MAX_ROWS);
    if (rows)
        cli_print("\n%10s  %-14s %8s %9s %9s  %s\n", "At (s)", "Kind", "Frames", "ms", "Bytes",
                  "Channel");
    for (size_t i = 0; i < rows; i++) {
        print_row(result, &result->log.items[i]);
        glitch_causes causes = glitch_causes_of(result, &result->log.items[i]);
        for (size_t k = was_said(result, i, &causes) ? causes.count : 0; k < causes.count; k++)
            cli_paragraph(GLITCH_DETAIL_INDENT, "%s", causes.sentences[k]);
        if (print_more)
            print_more(user, i);
    }
    if (result->log.count > rows)
        cli_print("… and %zu more; --json lists them.\n", result->log.count - rows);
}

cli_exit finish_with_glitches(cli_call *call, const glitch_result *result, json_t *json)
{
    static const cli_gate gate = {"max-glitches", "The number of glitches", UNIT_NONE};
    gate_evidence evidence = glitch_evidence(result);
    return finish_checked(call, json, &gate, &evidence);
}
