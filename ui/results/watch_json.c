#include "ui/results/watch.h"

#include "calib/support/text.h"
#include "measure/figure/rounding.h"
#include "ui/fields/fields.h"
#include "ui/report/keys.h"
#include "ui/report/saved_result.h"

#include <string.h>

enum { MS_DECIMALS = 2, S_DECIMALS = 6, BLOCK_DECIMALS = 3 };

static json_t *ms_json(double value_ms)
{
    return json_number(value_ms, MS_DECIMALS);
}

static json_t *uncertainty_json(const thock_summary *summary, double uncertainty_ms)
{
    return ms_json(summary->n ? figure_rounded_up_to(uncertainty_ms, MS_DECIMALS) : NAN);
}

static json_t *presses_json(const watch_view *view)
{
    json_t *list = json_array();
    for (size_t i = 0; i < view->result->press_count; i++) {
        const watch_answer *press = &view->result->presses[i];
        json_array_append_new(
            list, json_pack("{s:o, s:o, s:o, s:o}", "at_s", json_number(press->at_s, S_DECIMALS),
                            "key", json_text(view->keys->names[press->key]), "sound_ms",
                            ms_json(press->sound_ms), "picture_ms", ms_json(press->picture_ms)));
    }
    return list;
}

static json_t *shares_json(const watch_shares *shares)
{
    return json_pack("{s:o, s:o, s:o, s:o}", "wait_ms", ms_json(shares->wait_ms), "queue_ms",
                     ms_json(shares->queue_ms), "silence_ms", ms_json(shares->silence_ms),
                     "rest_ms", ms_json(shares->rest_ms));
}

static json_t *hardware_json(const watch_view *view)
{
    if (!view->profile)
        return json_null();
    return json_pack("{s:o, s:o, s:o, s:o}", "estimate", ms_json(view->hardware.estimate), "min",
                     ms_json(view->hardware.min), "max", ms_json(view->hardware.max), "profile",
                     json_text(view->profile));
}

static void add_change(json_t *json, const watch_view *view)
{
    const watch_change *change = &view->change;
    double margin_ms = figure_rounded_up_to(change->margin_ms, MS_DECIMALS);
    json_t *before = json_array();
    for (size_t i = 0; i < view->baseline->count; i++)
        json_array_append_new(before, ms_json(view->baseline->sounds_ms[i]));
    json_object_set_new(json, "change_ms", ms_json(change->ms));
    json_object_set_new(
        json, "change_ci95_ms",
        json_pack("[o, o]", ms_json(change->ms - margin_ms), ms_json(change->ms + margin_ms)));
    json_object_set_new(json, "mean_ms", ms_json(change->after_ms));
    json_object_set_new(
        json, "baseline",
        json_pack("{s:o, s:o}", "mean_ms", ms_json(change->before_ms), "sounds_ms", before));
}

json_t *watch_json(const watch_view *view)
{
    static const char *const methods[] = {
        [WATCH_BY_FILE] = "file", [WATCH_BY_SILENCE] = "silence", [WATCH_BY_LEARNING] = "learned"};
    const watch_result *result = view->result;
    const struct {
        const char *key;
        json_t *value;
    } fields[] = {
        {"verdict", json_text(watch_verdict(view).text)},
        {"key_to_sound_ms", json_summary_in(result->key_to_sound, UNIT_MS)},
        {"key_to_picture_ms", json_summary_in(result->key_to_picture, UNIT_MS)},
        {"sound_after_picture_ms", json_summary_in(result->sound_after_picture, UNIT_MS)},
        {"uncertainty_ms", uncertainty_json(&result->key_to_sound, result->uncertainty_ms)},
        {"picture_uncertainty_ms",
         uncertainty_json(&result->key_to_picture, result->picture_uncertainty_ms)},
        {"after_picture_uncertainty_ms",
         uncertainty_json(&result->sound_after_picture, result->after_picture_uncertainty_ms)},
        {"hidden_start_ms", ms_json(result->hidden_start_ms)},
        {"margin_ms", uncertainty_json(&result->key_to_sound, result->margin_ms)},
        {"after_picture_margin_ms",
         uncertainty_json(&result->sound_after_picture, result->after_picture_margin_ms)},
        {"block_ms", json_number(result->block_ms, BLOCK_DECIMALS)},
        {"frame_ms", ms_json(result->frame_ms)},
        {"shares", shares_json(&result->shares)},
        {"hardware_ms", hardware_json(view)},
        {"method", json_string(methods[result->method])},
        {"by_hand", json_boolean(view->by_hand)},
        {"window", json_text(view->capture->window)},
        {"output", json_text(view->capture->output)},
        {"server", json_text(view->capture->server)},
        {"simulated", json_false()},
        {"presses", presses_json(view)},
    };
    json_t *json = json_object();
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        json_object_set_new(json, fields[i].key, fields[i].value);
    if (view->baseline)
        add_change(json, view);
    return json;
}

thock_status read_watch_baseline(const char *path, watch_baseline *baseline, thock_error *error)
{
    enum { LEAST_SOUNDS = 3 };
    json_t *saved;
    thock_status status = read_saved_result(path, &saved, error);
    if (status != THOCK_OK)
        return status;
    watch_sample *sample = &baseline->sample;
    *sample = (watch_sample){.uncertainty_ms = key_number(saved, "uncertainty_ms"),
                             .hidden_start_ms = fmax(0, key_number(saved, "hidden_start_ms"))};
    field_list presses = key_items(saved, "presses", WATCH_MAX_PRESSES);
    for (size_t i = 0; i < presses.count; i++) {
        double sound_ms = key_number(item_at(presses, i), "sound_ms");
        if (!isnan(sound_ms))
            sample->sounds_ms[sample->count++] = sound_ms;
    }
    thock_copy_text(baseline->first_key, sizeof baseline->first_key,
                    presses.count ? key_text(item_at(presses, 0), "key", "") : "");
    thock_copy_text(baseline->output, sizeof baseline->output, key_text(saved, "output", ""));
    thock_copy_text(baseline->server, sizeof baseline->server, key_text(saved, "server", ""));
    bool is_watch = strcmp(key_text(saved, "command", ""), "watch") == 0;
    if (!is_watch || sample->count < LEAST_SOUNDS ||
        !(sample->uncertainty_ms >= sample->hidden_start_ms))
        status = THOCK_FAIL(error, THOCK_BAD_FILE,
                            "%s %s, so it cannot be the baseline. Save one with: thock watch --key "
                            "KEY --json > FILE",
                            path,
                            is_watch ? "is of a run that timed no sound"
                                     : "is the result of another command");
    json_decref(saved);
    return status;
}

static bool differs(const char *saved, const char *now)
{
    return *saved && strcmp(saved, now) != 0;
}

void warn_of_other_setup(const watch_baseline *baseline, const watch_view *view,
                         thock_notices *notices)
{
    bool has_other_key = true;
    for (size_t key = 0; key < view->keys->count; key++)
        has_other_key &= differs(baseline->first_key, view->keys->names[key]);
    if (has_other_key)
        THOCK_NOTIFY_WITH(notices, NOTICE_BASELINE_OTHER_KEY, .text = {baseline->first_key});
    if (differs(baseline->output, view->capture->output) ||
        differs(baseline->server, view->capture->server))
        THOCK_NOTIFY_WITH(notices, NOTICE_BASELINE_OTHER_OUTPUT,
                          .text = {baseline->output, baseline->server});
}
