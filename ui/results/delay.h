/* The result of `thock analyze`, and what `measure` shares with it. */
#ifndef UI_RESULTS_DELAY_H
#define UI_RESULTS_DELAY_H

#include "measure/delay/analyze.h"
#include "ui/fields/fields.h"

#define ARRIVAL_ROWS(X)                                                                   \
    X(delay_ms, NUMBER, delay_ms_after(reading, arrival->after_frames), "Delay", UNIT_MS, \
      .is_main = true)                                                                    \
    X(level_db, NUMBER, arrival->level_db, "Level", UNIT_DB, .is_main = true)             \
    X(channel, COUNT, arrival->channel + 1, "Channel", .is_main = true)
DECLARE_FIELDS(ARRIVAL, ARRIVAL_ROWS);

#define RESPONSE_ROWS(X)                                                                       \
    X(start_ms, NUMBER, delay_ms_after(reading, plot->after_frames), NULL, UNIT_MS)            \
    X(step_ms, NUMBER, ms_from_frames(plot->step_frames, reading->sample_rate), NULL, UNIT_MS) \
    X(values, LIST, (plot->count, json_in_unit(plot->values[i], UNIT_NONE)), NULL)
DECLARE_FIELDS(RESPONSE, RESPONSE_ROWS);

/* All of a reading but its delay, which each command names in its own way. */
#define READING_ROWS(X)                                                                       \
    X(uncertainty_ms, NUMBER, reading->uncertainty_ms, NULL, UNIT_MS)                         \
    X(sample_rate, NUMBER, reading->sample_rate, NULL, UNIT_HZ)                               \
    X(drift_ppm, NUMBER, reading->drift.ppm, "Drift", UNIT_PPM,                               \
      .margin = &READING.drift_uncertainty_ppm)                                               \
    X(drift_uncertainty_ppm, NUMBER, reading->drift.uncertainty_ppm, NULL, UNIT_PPM)          \
    X(timing, TEXT, TIMINGS[reading->timing], "Timed by")                                     \
    X(polarity, TEXT, polarity_of(reading), "Polarity")                                       \
    X(input_channel, COUNT, reading->channel + 1, "Channel")                                  \
    X(gain_db, NUMBER, reading->gain_db, "Gain", UNIT_DB)                                     \
    X(snr_db, NUMBER, reading->snr_db, "Peak over noise", UNIT_DB)                            \
    X(arrivals, LIST, (reading->arrival_count, arrival_json(reading, &reading->arrivals[i])), \
      "Paths", .inner = ARRIVAL.rows)                                                         \
    X(impulse_response, OBJECT, response_json(reading, &reading->plot), NULL)
DECLARE_FIELDS(READING, READING_ROWS);
json_t *reading_json(const delay_reading *reading);

#define DELAY_STEP_ROWS(X)                                                                 \
    X(at_s, NUMBER, step->at_s, "At", UNIT_S, .margin = &DELAY_STEP.at_uncertainty_s,      \
      .is_main = true)                                                                     \
    X(at_uncertainty_s, NUMBER, step->margin_s, NULL, UNIT_S)                              \
    X(before_ms, NUMBER, step->before_ms, "From", UNIT_MS, .is_main = true)                \
    X(after_ms, NUMBER, step->after_ms, "To", UNIT_MS, .is_main = true)                    \
    X(frames, NUMBER, frames_from_ms(step->after_ms - step->before_ms, sample_rate), "By", \
      UNIT_FRAMES, .is_main = true)
DECLARE_FIELDS(DELAY_STEP, DELAY_STEP_ROWS);
json_t *delay_step_json(const delay_step *step, double sample_rate);

#define DELAY_SAMPLE_ROWS(X)                   \
    X(at_s, NUMBER, sample.at_s, NULL, UNIT_S) \
    X(delay_ms, NUMBER, sample.delay_ms, NULL, UNIT_MS)
DECLARE_FIELDS(DELAY_SAMPLE, DELAY_SAMPLE_ROWS);

#define COURSE_ROWS(X)                                                                             \
    X(step_count, COUNT, course->steps_in_all, NULL)                                               \
    X(steps, LIST, (course->step_count, delay_step_json(&course->steps[i], sample_rate)), "Steps", \
      .inner = DELAY_STEP.rows)                                                                    \
    X(track, LIST, (course->track_count, sample_json(course->track[i])), NULL)
DECLARE_FIELDS(COURSE, COURSE_ROWS);
json_t *course_json(const delay_course *course, double sample_rate);

#define ANALYSIS_ROWS(X)                                                                     \
    X(verdict, TEXT, verdict_of(analysis).text, NULL)                                        \
    X(reference, TEXT, reference, NULL)                                                      \
    X(recording, TEXT, recording, NULL)                                                      \
    X(delay_ms, NUMBER, analysis->reading.delay_ms, "Delay", UNIT_MS,                        \
      .margin = &READING.uncertainty_ms, .is_main = true)                                    \
    X(range_ms, RANGE, (analysis->course.min_ms, analysis->course.max_ms), "Range", UNIT_MS, \
      .is_main = true)                                                                       \
    X(constant, FLAG, analysis->constant, "Constant")                                        \
    X(reading, PART, reading_json(&analysis->reading), NULL, .inner = READING.rows)          \
    X(course, PART, course_json(&analysis->course, analysis->reading.sample_rate), NULL,     \
      .inner = COURSE.rows)
DECLARE_FIELDS(ANALYSIS, ANALYSIS_ROWS);
json_t *analysis_json(const delay_analysis *analysis, const char *reference, const char *recording);

/* What the figures mean, without them. */
prose analysis_meaning(const delay_analysis *analysis);

#endif
