/* The glitches of a file or of a soak, as text or JSON. */
#ifndef UI_RESULTS_GLITCH_H
#define UI_RESULTS_GLITCH_H

#include "measure/glitch/result.h"
#include "ui/cli/command.h"
#include "ui/fields/fields.h"

#define WAVEFORM_ROWS(X)                                                           \
    X(start_s, NUMBER, (double)waveform->first_frame / rate, NULL, UNIT_S)         \
    X(step_s, OBJECT, json_number((double)waveform->step_frames / rate, 10), NULL) \
    X(min, LIST, (GLITCH_WAVEFORM_POINTS, json_number(waveform->min[i], 5)), NULL) \
    X(max, LIST, (GLITCH_WAVEFORM_POINTS, json_number(waveform->max[i], 5)), NULL)
DECLARE_FIELDS(WAVEFORM, WAVEFORM_ROWS);

#define GLITCH_ROWS(X)                                                                             \
    X(at_s, NUMBER, (double)found->span.first / result->sample_rate, "At", UNIT_S, .decimals = 4,  \
      .is_main = true)                                                                             \
    X(kind, TEXT, glitch_kind_name(found->kind), "Kind", .is_main = true)                          \
    X(frames, COUNT, found->frames, "Frames", .is_main = true)                                     \
    X(ms, NUMBER, ms_from_frames((double)found->frames, result->sample_rate), "Length", UNIT_MS,   \
      .decimals = 2, .is_main = true)                                                              \
    X(uncertainty_frames, OBJECT,                                                                  \
      count_if(GLITCH_BLUR_FRAMES, glitch_length_uncertainty(result, found)), "Length's ±",        \
      UNIT_FRAMES, .is_optional = true)                                                            \
    X(bytes, OBJECT, count_if(found->frames *(int64_t)result->frame_bytes, result->frame_bytes),   \
      NULL)                                                                                        \
    X(extent_s, NUMBER, (double)thock_span_frames(found->span) / result->sample_rate, NULL,        \
      UNIT_S)                                                                                      \
    X(channels, LIST, (GLITCH_MAX_CHANNELS, channel_json(found->channels, i)), "Channels",         \
      .is_main = true)                                                                             \
    X(in_source, FLAG, found->in_source, NULL)                                                     \
    X(recurs, FLAG, found->recurs, NULL)                                                           \
    X(delay_change_frames, OBJECT, count_if(found->delay_frames, found->delay_frames), "Later by", \
      UNIT_FRAMES, .is_optional = true)                                                            \
    X(cycle_frames, NUMBER, found->cycle_frames > 0 ? found->cycle_frames : NAN, NULL,             \
      .is_optional = true)                                                                         \
    X(level_dbfs, NUMBER, db_from_gain(found->peak), "Level", UNIT_DB, .is_optional = true)        \
    X(steps, OBJECT, count_if(found->count, found->kind == GLITCH_ZIPPER), "Steps",                \
      .is_optional = true)                                                                         \
    X(clipped_samples, OBJECT,                                                                     \
      count_if(found->count, found->count && found->kind == GLITCH_CLIPPING), "Samples cut",       \
      .is_optional = true)                                                                         \
    X(gain_db, NUMBER, found->gain_db != 0 ? found->gain_db : NAN, "Gain", UNIT_DB,                \
      .is_optional = true)                                                                         \
    X(causes, LIST, (2, cause_json(result, found, i)), NULL)                                       \
    X(waveform, OBJECT,                                                                            \
      found->waveform ? waveform_json(found->waveform, result->sample_rate) : NULL, NULL,          \
      .is_optional = true)
DECLARE_FIELDS(GLITCH, GLITCH_ROWS);

/* A part of both commands' results. */
#define GLITCHES_ROWS(X)                                                                   \
    X(verdict, TEXT, glitch_verdict(result).text, NULL)                                    \
    X(glitch_count, COUNT, result->log.count, "Glitches", .is_main = true)                 \
    X(duration_s, NUMBER, result->duration_s, "Length", UNIT_S, .is_main = true)           \
    X(period_s, NUMBER, result->period_s, "They recur every", UNIT_S, .decimals = 3,       \
      .is_main = true)                                                                     \
    X(recurrence, TEXT, RECURRENCES[result->recurrence], NULL)                             \
    X(sample_rate, NUMBER, result->sample_rate, NULL, UNIT_HZ)                             \
    X(channels, COUNT, result->channels, "Channels")                                       \
    X(snr_db, NUMBER, round(result->match_db), "Signal to error", UNIT_DB)                 \
    X(unmatched_s, NUMBER, result->unmatched_s, "Unmatched", UNIT_S)                       \
    X(started_at_s, NUMBER, result->started_s, "Comes in at", UNIT_S)                      \
    X(stopped_at_s, NUMBER, result->stopped_s, "Stops at", UNIT_S)                         \
    X(not_sought, LIST, (GLITCH_KIND_COUNT, kind_json(result->unsought, i)), "Not sought") \
    X(glitches, LIST, (result->log.listed, glitch_json(result, &result->log.items[i])), NULL)
DECLARE_FIELDS(GLITCHES, GLITCHES_ROWS);
json_t *glitches_json(const glitch_result *result);

#define GLITCH_REFERENCE_ROWS(X)                                                        \
    X(file, TEXT, path, "Reference")                                                    \
    X(at_s, NUMBER, result->reference_at_s, "It starts at", UNIT_S)                     \
    X(gain_db, NUMBER, db_from_gain(fabs(result->reference_gain)), "Its gain", UNIT_DB) \
    X(plays, COUNT, result->reference_plays, "Plays")
DECLARE_FIELDS(GLITCH_REFERENCE, GLITCH_REFERENCE_ROWS);

#define GLITCH_FILE_ROWS(X)                                                              \
    X(found, PART, glitches_json(result), NULL, .inner = GLITCHES.rows)                  \
    X(file, TEXT, path, "File")                                                          \
    X(mode, TEXT, MODES[result->mode], "Method")                                         \
    X(tone_hz, NUMBER, round(10 * result->tone_hz) / 10, "Tone", UNIT_HZ)                \
    X(reference, OBJECT, reference_path ? reference_json(result, reference_path) : NULL, \
      "Reference", .inner = GLITCH_REFERENCE.rows)
DECLARE_FIELDS(GLITCH_FILE, GLITCH_FILE_ROWS);
json_t *glitch_file_json(const glitch_result *result, const char *path, const char *reference_path);

/* --frame-size and --max-glitches. */
extern const cli_option glitch_options[];

/* The channel's number, counted from 1; NULL if it is not in the mask. */
json_t *channel_json(uint32_t channels, size_t channel);

/* Ends the command, held against --max-glitches. Takes `json`, whose fields are `table`. As text,
 * it first lists the glitches and their causes. */
cli_exit finish_with_glitches(cli_call *call, const glitch_result *result, json_t *json,
                              const field *table);

#endif
