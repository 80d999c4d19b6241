/* The result of a calibration step, and of a file of taps. */
#ifndef UI_RESULTS_CALIBRATION_H
#define UI_RESULTS_CALIBRATION_H

#include "measure/calibration/result.h"
#include "measure/taps/table.h"
#include "ui/cli/command.h"
#include "ui/results/stream.h"

enum { MAX_LISTED_TAPS = 1000 };

#define TAP_ROWS(X)                  \
    X(ms, NUMBER, ms, NULL, UNIT_MS) \
    X(used, FLAG, used, NULL)
DECLARE_FIELDS(TAP, TAP_ROWS);

/* `figure` is the result: the taps' centre, or what is left of it without the player's habit. */
#define TAPS_ROWS(X)                                                                               \
    X(uncertainty_ms, NUMBER, figure.margin_ms, NULL, UNIT_MS)                                     \
    X(ci95_ms, RANGE, (figure.ms - figure.margin_ms, figure.ms + figure.margin_ms), NULL, UNIT_MS) \
    X(sd_ms, NUMBER, taps->sd_ms, "Spread (SD)", UNIT_MS)                                          \
    X(used, COUNT, taps->used, "Taps used")                                                        \
    X(rejected, COUNT, taps->rejected, "Left out")                                                 \
    X(asynchronies, LIST,                                                                          \
      (min_size(taps->used + taps->rejected, MAX_LISTED_TAPS),                                     \
       tap_json(asynchronies_ms[i], used[i])),                                                     \
      NULL)
DECLARE_FIELDS(TAPS, TAPS_ROWS);

#define TAP_FILE_ROWS(X)                                             \
    X(file, TEXT, path, NULL)                                        \
    X(verdict, TEXT, describe_taps(&result->taps).text, NULL)        \
    X(offset_ms, NUMBER, result->taps.offset_ms, "Offset", UNIT_MS,  \
      .margin = &TAPS.uncertainty_ms, .is_main = true)               \
    X(tapping, PART, tapping_json(result), NULL, .inner = TAPS.rows) \
    X(missed, COUNT, result->table.missed, "Missed")
DECLARE_FIELDS(TAP_FILE, TAP_FILE_ROWS);
json_t *tap_file_json(const char *path, const tap_file_result *result);

#define TAPPED_STEP_ROWS(X)                                                                        \
    X(tapping, PART,                                                                               \
      taps_json(result->figure, &result->taps, result->asynchronies_ms, result->used), NULL,       \
      .inner = TAPS.rows)                                                                          \
    X(taps, COUNT, result->taps.used, NULL)                                                        \
    X(tapped_ms, NUMBER, result->taps.offset_ms, NULL, UNIT_MS)                                    \
    X(bias_ms, NUMBER, result->bias.method ? result->bias.ms : NAN, "The player's habit", UNIT_MS) \
    X(bias_ci95_ms, OBJECT, interval_json(result->bias), NULL)                                     \
    X(score_percent, NUMBER, if_step(result, STEP_CHECK, result->score.percent), "Score, %",       \
      .is_main = true, .is_optional = true)                                                        \
    X(score_without_offsets_percent, NUMBER,                                                       \
      if_step(result, STEP_CHECK, result->score_without_offsets.percent), "Without offsets, %",    \
      .is_main = true, .is_optional = true)
DECLARE_FIELDS(TAPPED_STEP, TAPPED_STEP_ROWS);

#define STEP_FIGURE(X, key, step, label)                                     \
    X(key, NUMBER, if_step(result, step, result->figure.ms), label, UNIT_MS, \
      .margin = &TAPS.uncertainty_ms, .is_main = true, .is_optional = true)
#define STEP_RESULT_ROWS(X)                                                                        \
    X(step, TEXT, calibration_step_name(result->step), NULL)                                       \
    X(verdict, TEXT, step_verdict(result).text, NULL)                                              \
    X(without_queue_ms, NUMBER, result->queue_ms > 0 ? result->figure.ms - result->queue_ms : NAN, \
      "Without thock's own queue", UNIT_MS, .margin = &TAPS.uncertainty_ms, .is_main = true,       \
      .is_optional = true)                                                                         \
    STEP_FIGURE(X, audio_ms, STEP_SOUND, "Audio offset")                                           \
    STEP_FIGURE(X, video_ms, STEP_SIGHT, "Video offset")                                           \
    STEP_FIGURE(X, dial_ms, STEP_DIAL, "Dial")                                                     \
    STEP_FIGURE(X, residual_ms, STEP_CHECK, "Left after the offset")                               \
    X(method, TEXT, thock_method_name(result->figure.method), "Method")                            \
    X(tapped, PART, result->step == STEP_DIAL ? NULL : tapped_step_json(result), NULL,             \
      .inner = TAPPED_STEP.rows)                                                                   \
    X(profile, TEXT, saved_as, NULL)                                                               \
    X(live, PART, live_json(stream), NULL, .inner = LIVE.rows)
DECLARE_FIELDS(STEP_RESULT, STEP_RESULT_ROWS);

/* Ends the command with this result, or with its error. `saved_as` is a profile's name or NULL. */
cli_exit finish_with_step(cli_call *call, const step_result *result,
                          const audio_stream_info *stream, const char *saved_as);

#endif
