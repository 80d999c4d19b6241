/* What thock sync found. */
#ifndef UI_RESULTS_SYNC_H
#define UI_RESULTS_SYNC_H

#include "measure/sync/sync.h"
#include "ui/results/change.h"

typedef struct {
    const sync_result *result;
    const char *name;            /* the video's path, or the window's title */
    const figure_change *change; /* NULL: there is no baseline */
    bool keeps_frame;
} sync_view;

#define HIT_ROWS(X)                                                                  \
    X(at_s, NUMBER, hit->at_s, "At", UNIT_S, .is_main = true, .decimals = 2)         \
    X(sound_after_picture_ms, NUMBER, hit->delay_ms, "Sound after picture", UNIT_MS, \
      .is_main = true, .decimals = 1)
DECLARE_FIELDS(HIT, HIT_ROWS);

#define HIT_STEP_ROWS(X)                                                                   \
    X(at_s, NUMBER, step->at_s, "At", UNIT_S, .margin = &HIT_STEP.at_uncertainty_s,        \
      .is_main = true)                                                                     \
    X(at_uncertainty_s, NUMBER, step->margin_s, NULL, UNIT_S)                              \
    X(before_ms, NUMBER, step->before_ms, "From", UNIT_MS, .is_main = true, .decimals = 1) \
    X(after_ms, NUMBER, step->after_ms, "To", UNIT_MS, .is_main = true, .decimals = 1)
DECLARE_FIELDS(HIT_STEP, HIT_STEP_ROWS);

/* Each is a share of the picture's width or height. */
#define PLACE_ROWS(X)                                                        \
    X(left, NUMBER, (double)box.left / PICTURE_COLUMNS, NULL)                \
    X(top, NUMBER, (double)box.top / PICTURE_ROWS, NULL)                     \
    X(width, NUMBER, (double)(box.right - box.left) / PICTURE_COLUMNS, NULL) \
    X(height, NUMBER, (double)(box.bottom - box.top) / PICTURE_ROWS, NULL)
DECLARE_FIELDS(PLACE, PLACE_ROWS);

#define SYNC_ROWS(X)                                                                              \
    X(verdict, TEXT, sync_verdict(result, view->change).text, NULL)                               \
    X(sound_after_picture_ms, SUMMARY, result->summary, "Sound after picture", UNIT_MS,           \
      .margin = &SYNC.uncertainty_ms, .is_main = true)                                            \
    X(uncertainty_ms, NUMBER, result->uncertainty_ms, NULL, UNIT_MS)                              \
    X(change, PART, view->change ? change_json(view->change) : NULL, NULL, .inner = CHANGE.rows)  \
    X(scatter_ms, NUMBER, result->trend.scatter_ms, "Scatter beyond the frames", UNIT_MS,         \
      .is_main = true, .decimals = 1)                                                             \
    X(drift_ppm, NUMBER, result->trend.drift.ppm, "Drift", UNIT_PPM,                              \
      .margin = &SYNC.drift_uncertainty_ppm)                                                      \
    X(drift_uncertainty_ppm, NUMBER, result->trend.drift.uncertainty_ppm, NULL, UNIT_PPM)         \
    X(period_ms, NUMBER, result->pairing.period_ms, "The hits repeat every", UNIT_MS,             \
      .decimals = 1)                                                                              \
    X(hit_uncertainty_ms, NUMBER, result->sample.uncertainty_ms, "Each hit is timed to", UNIT_MS, \
      .decimals = 1)                                                                              \
    X(codec_lead_ms, NUMBER, result->sample.hidden_start_ms, NULL, UNIT_MS)                       \
    X(frame_ms, NUMBER, result->is_live ? NAN : result->pairing.frame_ms, "The recorder's frame", \
      UNIT_MS, .decimals = 1)                                                                     \
    X(flashes, COUNT, result->pairing.flash_count, "Flashes")                                     \
    X(method, TEXT, effect_method_name(result->pairing.method), "Sound found by")                 \
    X(track, COUNT, result->pairing.track + 1, "Sound track")                                     \
    X(seconds, NUMBER, result->seconds, "Length", UNIT_S, .decimals = 1)                          \
    X(file, TEXT, result->is_live ? NULL : view->name, "Video")                                   \
    X(window, TEXT, result->is_live ? view->name : NULL, "Window")                                \
    X(simulated, FLAG, false, NULL)                                                               \
    X(place, OBJECT, place_json(box_of(&result->pairing.place)), NULL)                            \
    X(aspect, NUMBER, result->aspect, NULL)                                                       \
    X(frame, OBJECT, view->keeps_frame ? frame_json(&result->pairing.frame) : NULL, NULL,         \
      .is_optional = true)                                                                        \
    X(steps, LIST, (result->trend.step_count, hit_step_json(&result->trend.steps[i])), "Steps",   \
      .inner = HIT_STEP.rows)                                                                     \
    X(hits, LIST, (result->pairing.hit_count, hit_json(&result->pairing.hits[i])), "Each hit",    \
      .inner = HIT.rows)
DECLARE_FIELDS(SYNC, SYNC_ROWS);

/* The figure and what it means. It names no flag, so it serves the window too; the rest is in the
 * notices. `change` may be NULL. */
prose sync_verdict(const sync_result *result, const figure_change *change);

json_t *sync_json(const sync_view *view);
void print_sync(const json_t *result, bool details);

/* The sample of a saved result. `path` is for messages. */
thock_status read_sync_baseline(const json_t *saved, const char *path, figure_sample *sample,
                                thock_error *error);

void warn_of_sync_baseline(const json_t *saved, const sync_result *result, thock_notices *notices);

#endif
