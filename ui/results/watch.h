/* What thock watch found. */
#ifndef UI_RESULTS_WATCH_H
#define UI_RESULTS_WATCH_H

#include "measure/capture/run.h"
#include "measure/watch/result.h"
#include "ui/results/change.h"
#include "ui/results/stream.h"

typedef struct {
    json_t *saved; /* the owner releases it */
    figure_sample sample;
} watch_baseline;

typedef struct {
    const game_capture *capture;
    const capture_keys *keys;
    const watch_result *result;
    bool by_hand;
    const char *profile; /* NULL: none was named */
    audio_output_share hardware;
    const watch_baseline *baseline; /* NULL: none */
} watch_view;

#define PRESS_ROWS(X)                                                          \
    X(at_s, NUMBER, press->at_s, NULL, UNIT_S)                                 \
    X(key, TEXT, keys->names[press->key], "Key", .is_main = true)              \
    X(sound_ms, NUMBER, press->sound_ms, "To sound", UNIT_MS, .is_main = true) \
    X(picture_ms, NUMBER, press->picture_ms, "To picture", UNIT_MS, .is_main = true)
DECLARE_FIELDS(PRESS, PRESS_ROWS);

#define CURE_MS(share) shares->by_cure_ms[WATCH_SHARE_##share]
#define SHARES_ROWS(X)                                                      \
    X(wait_ms, NUMBER, shares->wait_ms, NULL, UNIT_MS)                      \
    X(queue_ms, NUMBER, shares->queue_ms, NULL, UNIT_MS)                    \
    X(rest_ms, NUMBER, shares->rest_ms, NULL, UNIT_MS)                      \
    X(frame_ms, NUMBER, CURE_MS(FRAME), "Waiting for a frame", UNIT_MS)     \
    X(buffer_ms, NUMBER, CURE_MS(BUFFER), "The audio buffer", UNIT_MS)      \
    X(silence_ms, NUMBER, CURE_MS(SILENCE), "Silence in the file", UNIT_MS) \
    X(logic_ms, NUMBER, CURE_MS(LOGIC), "The game's logic", UNIT_MS)        \
    X(unexplained_ms, NUMBER, CURE_MS(UNEXPLAINED), "Unexplained", UNIT_MS)
DECLARE_FIELDS(SHARES, SHARES_ROWS);

#define EARLIER_RUN_ROWS(X)                                     \
    X(mean_ms, NUMBER, baseline->sample.mean_ms, NULL, UNIT_MS) \
    X(sounds_ms, LIST,                                          \
      (presses.count, json_in_unit(item_number(presses, i, &PRESS.sound_ms), UNIT_MS)), NULL)
DECLARE_FIELDS(EARLIER_RUN, EARLIER_RUN_ROWS);

#define WATCH_ROWS(X)                                                                             \
    X(verdict, TEXT, verdict, NULL)                                                               \
    X(key_to_sound_ms, SUMMARY, result->key_to_sound, "Key to sound", UNIT_MS,                    \
      .margin = &WATCH.margin_ms, .is_main = true)                                                \
    X(key_to_picture_ms, SUMMARY, result->key_to_picture, "Key to picture", UNIT_MS,              \
      .margin = &WATCH.picture_margin_ms, .is_main = true)                                        \
    X(sound_after_picture_ms, SUMMARY, result->sound_after_picture, "Sound after picture",        \
      UNIT_MS, .margin = &WATCH.after_picture_margin_ms, .is_main = true)                         \
    X(change, PART, change ? change_json(change) : NULL, NULL, .inner = CHANGE.rows)              \
    X(margin_ms, NUMBER, result->margin_ms, NULL, UNIT_MS)                                        \
    X(picture_margin_ms, NUMBER, result->picture_margin_ms, NULL, UNIT_MS)                        \
    X(after_picture_margin_ms, NUMBER, result->after_picture_margin_ms, NULL, UNIT_MS)            \
    X(uncertainty_ms, NUMBER, result->uncertainty_ms, "Each sound is timed to", UNIT_MS)          \
    X(picture_uncertainty_ms, NUMBER, result->picture_uncertainty_ms, "Each picture is timed to", \
      UNIT_MS)                                                                                    \
    X(after_picture_uncertainty_ms, NUMBER, result->after_picture_uncertainty_ms, NULL, UNIT_MS)  \
    X(hidden_start_ms, NUMBER, result->hidden_start_ms, NULL, UNIT_MS)                            \
    X(outliers, COUNT, result->outliers, NULL)                                                    \
    X(block_ms, NUMBER, result->block_ms, "Mixer's block", UNIT_MS)                               \
    X(frame_ms, NUMBER, result->frame_ms, "Frame", UNIT_MS)                                       \
    X(shares, OBJECT, shares_json(&result->shares), NULL)                                         \
    X(hardware_ms, OBJECT, hardware_json(view), "Output", .inner = OUTPUT_SHARE.rows)             \
    X(method, TEXT, effect_method_name(result->method), "Sound found by")                         \
    X(by_hand, FLAG, view->by_hand, NULL)                                                         \
    X(window, TEXT, view->capture->window, "Window")                                              \
    X(output, TEXT, view->capture->output, "Output")                                              \
    X(server, TEXT, view->capture->server, "Through")                                             \
    X(simulated, FLAG, false, NULL)                                                               \
    X(baseline, OBJECT, baseline_json(view->baseline), NULL, .is_optional = true)                 \
    X(presses, LIST, (result->press_count, press_json(&result->presses[i], view->keys)),          \
      "Each press", .inner = PRESS.rows)
DECLARE_FIELDS(WATCH, WATCH_ROWS);

json_t *watch_json(const watch_view *view);
void print_watch(const json_t *result, bool details);

/* Fills in the sample from `saved`. `path` is for messages. */
thock_status read_watch_baseline(const char *path, watch_baseline *baseline, thock_error *error);

/* Warns if the view's baseline was of another key, output or sound server. */
void warn_of_other_setup(const watch_view *view, thock_notices *notices);

#endif
