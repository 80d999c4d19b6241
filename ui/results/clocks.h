/* The result of the clocks, from a terminal or from the window. */
#ifndef UI_RESULTS_CLOCKS_H
#define UI_RESULTS_CLOCKS_H

#include "measure/clocks/result.h"
#include "ui/cli/command.h"
#include "ui/results/stream.h"

#define CLICK_ROWS(X)                                         \
    X(voice, COUNT, click->voice, NULL)                       \
    X(due_s, NUMBER, s_from_ns(click->due_ns), NULL, UNIT_S)  \
    X(state, TEXT, state_of(click), NULL)                     \
    X(xrun, FLAG, click->near_xrun, NULL)                     \
    X(clock_ms, NUMBER, click->clock_ms, NULL, UNIT_MS)       \
    X(buffer_ms, NUMBER, click->buffer_ms, NULL, UNIT_MS)     \
    X(game_ms, NUMBER, click->game_ms, NULL, UNIT_MS)         \
    X(hardware_ms, NUMBER, click->hardware_ms, NULL, UNIT_MS) \
    X(flash_ms, NUMBER, click->flash_ms, NULL, UNIT_MS)
DECLARE_FIELDS(CLICK, CLICK_ROWS);

#define CLOCK_ROWS(X)                                                                          \
    X(name, TEXT, game_clock_name(split->clock), "Clock", .is_main = true)                     \
    X(verdict, TEXT, clock_in_words(split).text, NULL)                                         \
    X(scheduled, COUNT, split->scheduled, "Clicks")                                            \
    X(heard, COUNT, split->heard, "Heard")                                                     \
    X(dropped, COUNT, split->dropped, NULL)                                                    \
    X(clock_ms, SUMMARY, split->clock_ms, "Clock's wait", UNIT_MS, .is_main = true)            \
    X(buffer_ms, SUMMARY, split->buffer_ms, "Block's wait", UNIT_MS, .is_main = true)          \
    X(game_ms, SUMMARY, split->game_ms, "Both", UNIT_MS, .with_spread = true, .is_main = true) \
    X(game_sd_between_xruns_ms, NUMBER, split->steady_sd_ms, NULL, UNIT_MS)                    \
    X(mix_ms, NUMBER, split->mix_ms, "Mix", UNIT_MS, .decimals = 2)                            \
    X(queue_ms, NUMBER, result->stream.queue_ms, NULL, UNIT_MS)                                \
    X(hardware_ms, SUMMARY, split->hardware_ms, "Round trip", UNIT_MS,                         \
      .margin = &CLOCK.hardware_uncertainty_ms)                                                \
    X(hardware_uncertainty_ms, NUMBER, split->hardware_uncertainty_ms, NULL, UNIT_MS)          \
    X(flash_ms, SUMMARY, split->flash_ms, NULL, UNIT_MS)                                       \
    X(flash_to_click_ms, SUMMARY, split->flash_to_click_ms, "Flash to click", UNIT_MS)         \
    X(ahead_ms, SUMMARY, split->ahead_ms, "Scheduled ahead", UNIT_MS)                          \
    X(clicks, LIST,                                                                            \
      (result->click_count,                                                                    \
       result->clicks[i].clock == split->clock ? click_json(&result->clicks[i]) : NULL),       \
      NULL)
DECLARE_FIELDS(CLOCK, CLOCK_ROWS);

#define GAME_LOOP_ROWS(X)                                                      \
    X(physics_hz, NUMBER, loop->physics_hz, "Physics", UNIT_HZ)                \
    X(fps, NUMBER, loop->fps, "Frames a second")                               \
    X(interval_ms, NUMBER, loop->interval_ms, "Between hits", UNIT_MS)         \
    X(frame_jitter_ms, NUMBER, loop->frame_jitter_ms, "Frame jitter", UNIT_MS) \
    X(time_scale, NUMBER, loop->time_scale, "Time scale")
DECLARE_FIELDS(GAME_LOOP, GAME_LOOP_ROWS);

#define CLOCKS_ROWS(X)                                                                     \
    X(verdict, TEXT, clocks_in_words(result).text, NULL)                                   \
    X(loop, OBJECT, loop_json(&result->settings), "Loop", .inner = GAME_LOOP.rows)         \
    X(live, PART, live_json(&result->stream), NULL, .inner = LIVE.rows)                    \
    X(queue_ms, NUMBER, result->stream.queue_ms, NULL, UNIT_MS)                            \
    X(output_ms, OBJECT, output_share_json(result->output_ms), "Output",                   \
      .inner = OUTPUT_SHARE.rows)                                                          \
    X(dial_ms, NUMBER, dial_ms, "The dial", UNIT_MS, .is_main = true, .is_optional = true) \
    X(clocks, LIST, (result->split_count, clock_json(result, &result->splits[i])), NULL)
DECLARE_FIELDS(CLOCKS, CLOCKS_ROWS);

/* Who owns the delay and what to do. */
prose clock_in_words(const clock_split *split);

/* Prints it, and holds it against --max-jitter-ms. `dial_ms` is NaN where there is no dial. */
cli_exit finish_with_clocks(cli_call *call, const clocks_result *result, double dial_ms);

#endif
