/* The result of a soak. */
#ifndef UI_RESULTS_SOAK_H
#define UI_RESULTS_SOAK_H

#include "measure/soak/session.h"
#include "ui/results/glitch.h"
#include "ui/results/stream.h"

#define SOAK_CONTEXT_ROWS(X)                                   \
    X(blame, TEXT, BLAMES[context->blame].name, NULL)          \
    X(xrun, FLAG, context->strain.xrun, NULL)                  \
    X(late_ms, NUMBER, context->strain.late_ms, NULL, UNIT_MS) \
    X(wall_ms, NUMBER, context->strain.wall_ms, NULL, UNIT_MS) \
    X(cpu_ms, NUMBER, context->strain.cpu_ms, NULL, UNIT_MS)   \
    X(load, NUMBER, context->strain.load, NULL)
DECLARE_FIELDS(SOAK_CONTEXT, SOAK_CONTEXT_ROWS);

/* What a soak adds to each glitch. */
#define SOAK_GLITCH_ROWS(X) X(context, OBJECT, context_json(context), NULL)
DECLARE_FIELDS(SOAK_GLITCH, SOAK_GLITCH_ROWS);

#define SOAK_CALLBACKS_ROWS(X)                                                                    \
    X(count, COUNT, result->callback_count, "Callbacks")                                          \
    X(block_ms, NUMBER, result->block_ms, "Mean block", UNIT_MS)                                  \
    X(worst_late_ms, NUMBER, result->worst.late_ms, "Latest callback", UNIT_MS, .is_main = true)  \
    X(worst_wall_ms, NUMBER, result->worst.wall_ms, "Longest callback", UNIT_MS, .is_main = true) \
    X(worst_cpu_ms, NUMBER, result->worst.cpu_ms, "Of that on the CPU", UNIT_MS)
DECLARE_FIELDS(SOAK_CALLBACKS, SOAK_CALLBACKS_ROWS);

#define SOAK_ROWS(X)                                                                            \
    X(found, PART, found_json(&outcome->result), NULL, .inner = GLITCHES.rows)                  \
    X(heard_channels, LIST,                                                                     \
      (GLITCH_MAX_CHANNELS, channel_json(outcome->result.heard_channels, i)), "Heard on input") \
    X(xruns, COUNT, outcome->result.xrun_count, "Xruns flagged", .is_main = true)               \
    X(callbacks, OBJECT, callbacks_json(&outcome->result), "Callbacks",                         \
      .inner = SOAK_CALLBACKS.rows)                                                             \
    X(load, NUMBER, outcome->result.worst.load, "Highest load")                                 \
    X(realtime_granted, OBJECT,                                                                 \
      config->ordinary_priority ? NULL : json_boolean(outcome->realtime_granted), NULL)         \
    X(cpu_granted, OBJECT, config->pinned ? json_boolean(outcome->cpu_granted) : NULL, NULL)    \
    X(stalled_at_s, NUMBER, outcome->stalled_at_s, "Stalled on purpose at", UNIT_S)             \
    X(stress_threads, COUNT, outcome->stress_threads, "Busy threads")                           \
    X(ended_early, FLAG, outcome->ended_early, NULL)                                            \
    X(live, PART, live_json(&outcome->stream), NULL, .inner = LIVE.rows)
DECLARE_FIELDS(SOAK, SOAK_ROWS);
json_t *soak_json(const soak_config *config, const soak_outcome *outcome);

#endif
