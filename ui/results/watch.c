#include "ui/results/watch.h"

#include "measure/figure/rounding.h"
#include "ui/cli/terminal.h"

#include <string.h>

static json_t *hardware_json(const watch_view *view)
{
    json_t *share = view->profile ? output_share_json(view->hardware) : NULL;
    (void)json_object_set_new(share, "profile", json_text(view->profile));
    return share;
}

DEFINE_PRIVATE_FIELDS(PRESS, PRESS_ROWS,
                      press_json(const watch_answer *press, const capture_keys *keys))
DEFINE_PRIVATE_FIELDS(SHARES, SHARES_ROWS, shares_json(const watch_shares *shares))
DEFINE_PRIVATE_FIELDS(EARLIER_RUN, EARLIER_RUN_ROWS,
                      earlier_run_json(const watch_baseline *baseline, field_list presses))

static json_t *baseline_json(const watch_baseline *baseline)
{
    return baseline
               ? earlier_run_json(baseline, field_items(baseline->saved, &WATCH.presses, MAX_CUES))
               : NULL;
}

DEFINE_PRIVATE_FIELDS(WATCH, WATCH_ROWS,
                      all_json(const watch_view *view, const watch_result *result,
                               const figure_change *change, const char *verdict))

/* A masked onset can only be earlier, so it is told as a warning and left out of these ±. */
static void say_delay(const watch_result *result, prose *words)
{
    double hidden_ms = result->hidden_start_ms, after_ms = result->sound_after_picture.median;
    say(words, "The sound %s %s ms after the key", hidden_ms > 0 ? "stands out" : "comes",
        figure_to_decimals(result->key_to_sound.median, result->margin_ms - hidden_ms, 0).text);
    if (!isnan(after_ms))
        say(words, ", and %s ms %s the picture",
            figure_to_decimals(fabs(after_ms), result->after_picture_margin_ms - hidden_ms, 0).text,
            after_ms < 0 ? "before" : "after");
    say(words, ".");
}

static void say_change(const figure_change *change, prose *words)
{
    bool is_small = change->kind == FIGURE_SMALL_CHANGE;
    say(words, "%s",
        change_in_words(change, is_small ? ", which a restart alone can cause" : "").text);
    if (change->kind == FIGURE_NO_CHANGE_SHOWN && change->hidden_start_ms > 0)
        say(words, " One run may hide the sound's beginning, so make both the same way.");
}

static const char *advice(const watch_view *view)
{
    static const char *const cures[] = {
        [WATCH_SHARE_NONE] = "There is little to gain in the game.",
        [WATCH_SHARE_FRAME] = "The largest share is the wait for a frame: raise the frame rate.",
        [WATCH_SHARE_BUFFER] = "The largest share is the audio buffer: make it smaller.",
        [WATCH_SHARE_SILENCE] = "The largest share is silence in the file: trim it.",
        [WATCH_SHARE_LOGIC] = "The picture is late too, so the largest share is the game's logic.",
        [WATCH_SHARE_UNEXPLAINED] =
            "The largest share is unexplained: try a smaller audio buffer, then thock trace."};
    const watch_result *result = view->result;
    if (result->outliers > 1)
        return "Some sounds come much later: look for loading or a stall on the way to them.";
    if (view->profile && view->hardware.estimate > result->key_to_sound.median)
        return "By the profile, the output adds more than the game does.";
    if (result->shares.first_to_change == WATCH_SHARE_UNEXPLAINED &&
        isnan(result->shares.silence_ms))
        return "The largest share is unexplained: check the file for silence with --sound, then "
               "try a smaller audio buffer.";
    return cures[result->shares.first_to_change];
}

json_t *watch_json(const watch_view *view)
{
    figure_sample now = watch_sample_of(view->result);
    figure_change change;
    prose verdict = {""};
    say_delay(view->result, &verdict);
    if (view->baseline) {
        change = figure_compare(&view->baseline->sample, &now);
        say_change(&change, &verdict);
    }
    say(&verdict, " %s", advice(view));
    return all_json(view, view->result, view->baseline ? &change : NULL, verdict.text);
}

void print_watch(const json_t *result, bool details)
{
    enum { LABEL_COLUMNS = 20, BAR_COLUMNS = 30 };
    cli_paragraph(0, "%s", field_text(result, &WATCH.verdict, ""));
    double whole_ms = field_number(result, &WATCH.key_to_sound_ms);
    for (const field *share = SHARES.rows; share->key; share++) {
        double share_ms = field_number(field_value(result, &WATCH.shares), share);
        if (share->label && share_ms >= 0.5)
            cli_print("  %-*s%4.0f ms  %.*s\n", LABEL_COLUMNS, share->label, share_ms,
                      (int)ceil(BAR_COLUMNS * share_ms / whole_ms),
                      "##############################");
    }
    double output_ms =
        field_number(field_value(result, &WATCH.hardware_ms), &OUTPUT_SHARE.estimate);
    if (!isnan(output_ms))
        cli_print("  %-*s%4.0f ms  on top, estimated from the profile\n", LABEL_COLUMNS,
                  "The output", output_ms);
    if (details) {
        cli_print("\n");
        print_fields(result, WATCH.rows, true);
    }
}

thock_status read_watch_baseline(const char *path, watch_baseline *baseline, thock_error *error)
{
    figure_sample *sample = &baseline->sample;
    thock_status status = baseline_sample(baseline->saved, path, "watch", &WATCH.presses,
                                          &PRESS.sound_ms, sample, error);
    if (status == THOCK_OK)
        sample->hidden_start_ms =
            clamp(field_number(baseline->saved, &WATCH.hidden_start_ms), 0, sample->uncertainty_ms);
    return status;
}

static bool differs(const char *saved, const char *now)
{
    return *saved && strcmp(saved, now) != 0;
}

void warn_of_other_setup(const watch_view *view, thock_notices *notices)
{
    const json_t *saved = view->baseline->saved;
    const char *first_key = item_text(field_items(saved, &WATCH.presses, 1), 0, &PRESS.key);
    const char *output = field_text(saved, &WATCH.output, ""),
               *server = field_text(saved, &WATCH.server, "");
    bool has_other_key = true;
    for (size_t key = 0; key < view->keys->count; key++)
        has_other_key &= differs(first_key, view->keys->names[key]);
    if (has_other_key)
        THOCK_NOTIFY_WITH(notices, NOTICE_BASELINE_OTHER_KEY, .text = {first_key});
    if (differs(output, view->capture->output) || differs(server, view->capture->server))
        THOCK_NOTIFY_WITH(notices, NOTICE_BASELINE_OTHER_OUTPUT, .text = {output, server});
}
