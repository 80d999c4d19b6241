/* The result of `thock measure`. */
#ifndef UI_RESULTS_LOOPBACK_H
#define UI_RESULTS_LOOPBACK_H

#include "measure/loopback/result.h"
#include "ui/results/delay.h"
#include "ui/results/stream.h"

#define LOOPBACK_RUN_ROWS(X)                                                           \
    X(round_trip_ms, NUMBER, run.round_trip_ms, "Round trip", UNIT_MS,                 \
      .margin = &LOOPBACK_RUN.uncertainty_ms, .is_main = true)                         \
    X(round_trip_frames, NUMBER, frames_from_ms(run.round_trip_ms, sample_rate), NULL, \
      UNIT_FRAMES)                                                                     \
    X(uncertainty_ms, NUMBER, run.uncertainty_ms, NULL, UNIT_MS)
DECLARE_FIELDS(LOOPBACK_RUN, LOOPBACK_RUN_ROWS);

#define LOOPBACK_ROWS(X)                                                                        \
    X(verdict, TEXT, loopback_verdict(result).text, NULL)                                       \
    X(round_trip_ms, NUMBER, result->reading.delay_ms, "Round trip", UNIT_MS,                   \
      .margin = &READING.uncertainty_ms, .is_main = true)                                       \
    X(output_range_ms, RANGE, (result->output_ms.min, result->output_ms.max), "Output's share", \
      UNIT_MS, .is_main = true)                                                                 \
    X(profile, TEXT, profile, "Saved in", .is_main = true)                                      \
    X(round_trip_frames, NUMBER, result->round_trip_frames, "In frames", UNIT_FRAMES,           \
      .margin = &LOOPBACK.uncertainty_frames)                                                   \
    X(uncertainty_frames, NUMBER,                                                               \
      frames_from_ms(result->reading.uncertainty_ms, result->stream.sample_rate), NULL,         \
      UNIT_FRAMES)                                                                              \
    X(range_ms, RANGE, (result->min_ms, result->max_ms), "Range", UNIT_MS)                      \
    X(constant, FLAG, result->constant, "Constant")                                             \
    X(seconds, NUMBER, result->followed_seconds > 0 ? result->followed_seconds : NAN,           \
      "Followed for", UNIT_S, .is_optional = true)                                              \
    X(air_ms, NUMBER, result->air_ms, "Air, taken out", UNIT_MS)                                \
    X(reported_round_trip_ms, NUMBER, result->reported_round_trip_ms, NULL, UNIT_MS)            \
    X(output_ms, OBJECT, output_share_json(result->output_ms), "Output",                        \
      .inner = OUTPUT_SHARE.rows)                                                               \
    X(runs, LIST, (result->run_count, run_json(result->runs[i], result->stream.sample_rate)),   \
      "Starts", .inner = LOOPBACK_RUN.rows)                                                     \
    X(reading, PART, reading_json(&result->reading), NULL, .inner = READING.rows)               \
    X(live, PART, live_json(&result->stream), NULL, .inner = LIVE.rows)                         \
    X(course, PART,                                                                             \
      result->followed_seconds > 0 ? course_json(&result->course, result->stream.sample_rate)   \
                                   : NULL,                                                      \
      NULL, .inner = COURSE.rows)
DECLARE_FIELDS(LOOPBACK, LOOPBACK_ROWS);

/* `profile` is the one that it was saved in, or NULL. */
json_t *loopback_json(const loopback_result *result, const char *profile);

/* What the round trip and the output's share mean, to stand beside them. */
prose loopback_meaning(const loopback_result *result);

/* The same with the round trip, to stand alone. */
prose loopback_verdict(const loopback_result *result);

#endif
