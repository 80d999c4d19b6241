/* The analysis of a trace, as text, as JSON and as a timeline for Perfetto. */
#ifndef UI_RESULTS_TRACE_H
#define UI_RESULTS_TRACE_H

#include "measure/trace/analysis.h"
#include "ui/fields/fields.h"

#define TRACED_RUN_ROWS(X)                                                                         \
    X(args, LIST, (session->arg_count, json_text(session->args[i])), "The game's arguments")       \
    X(driver, TEXT, session->driver, "The game's driver")                                          \
    X(cores, OBJECT, whole_or_null(session->cores), NULL)                                          \
    X(load_before, NUMBER, session->load_before, "The game's load before")                         \
    X(load_after, NUMBER, session->load_after, "The game's load after")                            \
    X(mix_block_ms, NUMBER, session->mix_block_ms, "The game's mix block", UNIT_MS)                \
    X(output_latency_ms, NUMBER, session->output_latency_ms, "The game's output latency", UNIT_MS) \
    X(dropped, COUNT, session->dropped_stamps, NULL)
DECLARE_FIELDS(TRACED_RUN, TRACED_RUN_ROWS);

/* One stage name over the jobs of a kind. A summary's own keys stand in it for the wall time. */
#define STAGE_TIMES_ROWS(X)                                                                   \
    X(name, TEXT, row->name->text, "Stage", .is_main = true)                                  \
    X(within, TEXT, thock_log_text(row->within), "Within", .is_main = true)                   \
    X(n, COUNT, row->wall_ms.n, "Times", .is_main = true)                                     \
    X(min, NUMBER, row->wall_ms.min, NULL, UNIT_MS)                                           \
    X(median, NUMBER, row->wall_ms.median, "Median", UNIT_MS, .decimals = 2, .is_main = true) \
    X(p95, NUMBER, row->wall_ms.p95, "p95", UNIT_MS, .decimals = 2, .is_main = true)          \
    X(max, NUMBER, row->wall_ms.max, "Most", UNIT_MS, .decimals = 2, .is_main = true)         \
    X(sd, NUMBER, row->wall_ms.sd, NULL, UNIT_MS)                                             \
    X(cpu_ms, SUMMARY, row->cpu_ms, "CPU", UNIT_MS, .decimals = 2, .is_main = true)
DECLARE_FIELDS(STAGE_TIMES, STAGE_TIMES_ROWS);

#define MAIN_WAIT_ROWS(X)                 \
    X(name, TEXT, wait->name->text, NULL) \
    X(jobs, COUNT, wait->jobs, NULL)
DECLARE_FIELDS(MAIN_WAIT, MAIN_WAIT_ROWS);

#define JOB_KIND_ROWS(X)                                                                          \
    X(kind, TEXT, kind->name->text, "Kind", .is_main = true)                                      \
    X(planned, COUNT, kind->planned, "Planned", .is_main = true)                                  \
    X(started, COUNT, kind->started, "Started", .is_main = true)                                  \
    X(late, COUNT, kind->late, "Late", .is_main = true)                                           \
    X(estimated, COUNT, kind->estimated, "Estimated")                                             \
    X(silent, COUNT, kind->silent, "With no sound")                                               \
    X(missing_voices, LIST, (kind->missing, json_integer(kind->missing_voices[i])),               \
      "Voices with no callback")                                                                  \
    X(callback_delay_ms, SUMMARY, kind->callback_delay_ms, "Delay", UNIT_MS, .with_spread = true, \
      .is_main = true)                                                                            \
    X(stages, OBJECT, stages_json(kind), NULL)                                                    \
    X(dominant_waits, LIST, (kind->dominant_wait_count, wait_json(&kind->dominant_waits[i])), NULL)
DECLARE_FIELDS(JOB_KIND, JOB_KIND_ROWS);

#define STAGE_ROWS(X)                                    \
    X(name, TEXT, stage->name->text, NULL)               \
    X(thread, TEXT, thock_log_text(stage->thread), NULL) \
    X(within, TEXT, thock_log_text(stage->within), NULL) \
    X(start_ms, NUMBER, stage->start_ms, NULL, UNIT_MS)  \
    X(end_ms, NUMBER, stage->end_ms, NULL, UNIT_MS)      \
    X(cpu_ms, NUMBER, stage->cpu_ms, NULL, UNIT_MS)
DECLARE_FIELDS(STAGE, STAGE_ROWS);

/* `timeline` may be NULL. */
#define JOB_ROWS(X)                                \
    X(job, COUNT, job->id, NULL)                   \
    X(kind, TEXT, thock_log_text(job->kind), NULL) \
    X(stages, OBJECT, timeline_json(timeline), NULL, .is_optional = true)
DECLARE_FIELDS(JOB, JOB_ROWS);

#define HOLD_ROWS(X)                                   \
    X(job, PART, job_json(hold->job, timeline), NULL)  \
    X(start_ms, NUMBER, hold->start_ms, NULL, UNIT_MS) \
    X(end_ms, NUMBER, hold->end_ms, NULL, UNIT_MS)     \
    X(wall_ms, NUMBER, hold->wall_ms, NULL, UNIT_MS)   \
    X(cpu_ms, NUMBER, hold->cpu_ms, NULL, UNIT_MS)
DECLARE_FIELDS(HOLD, HOLD_ROWS);

/* Only the first few have a `detail`. */
#define BLOCKER_ROWS(X)                                                                          \
    X(job, PART,                                                                                 \
      detail ? hold_json(&detail->hold, &detail->timeline) : job_json(blocker->job, NULL), NULL) \
    X(overlap_ms, NUMBER, blocker->overlap_ms, NULL, UNIT_MS)                                    \
    X(waiting_on, TEXT, thock_log_text(blocker->waiting_on.name), NULL)                          \
    X(waiting_ms, NUMBER, blocker->waiting_on.ms, NULL, UNIT_MS)                                 \
    X(thread, TEXT, detail ? blocker->thread->text : NULL, NULL, .is_optional = true)
DECLARE_FIELDS(BLOCKER, BLOCKER_ROWS);

#define SLOW_SOUND_ROWS(X)                                                                      \
    X(job, PART, job_json(slow->job, &slow->timeline), NULL)                                    \
    X(voice, COUNT, slow->job->voice, NULL)                                                     \
    X(verdict, TEXT, slow_sound_in_words(slow).text, NULL)                                      \
    X(planned_ms, NUMBER, slow->job->planned_ms, NULL, UNIT_MS)                                 \
    X(started_ms, NUMBER, slow->job->started_ms, NULL, UNIT_MS)                                 \
    X(estimated, FLAG, slow->job->estimated, NULL)                                              \
    X(callback_delay_ms, NUMBER, slow->callback_delay_ms, "The latest sound", UNIT_MS)          \
    X(unaccounted_ms, NUMBER, slow->unaccounted_ms, NULL, UNIT_MS)                              \
    X(thread, TEXT, thock_log_text(slow->thread), NULL)                                         \
    X(queue_depth, OBJECT, whole_or_null(slow->thread ? (double)slow->queue_depth : NAN), NULL) \
    X(preceding, OBJECT, slow->preceding.job ? hold_json(&slow->preceding, NULL) : NULL, NULL)  \
    X(stage_count, COUNT, slow->job->stage_count, NULL)                                         \
    X(blocker_count, COUNT, slow->blocker_count, NULL)                                          \
    X(blockers, LIST,                                                                           \
      (slow->listed_blockers,                                                                   \
       blocker_json(&slow->blockers[i], i < slow->detail_count ? &slow->details[i] : NULL)),    \
      NULL)
DECLARE_FIELDS(SLOW_SOUND, SLOW_SOUND_ROWS);

#define TRACE_ROWS(X)                                                                        \
    X(verdict, TEXT, trace_in_words(result).text, NULL)                                      \
    X(file, TEXT, path, NULL)                                                                \
    X(simulated, FLAG, result->log->session.simulated, NULL)                                 \
    X(late_ms, NUMBER, result->late_ms, "Late from", UNIT_MS)                                \
    X(session, OBJECT, session_json(&result->log->session), "Run", .inner = TRACED_RUN.rows) \
    X(kinds, LIST, (result->kind_count, kind_json(&result->kinds[i])), NULL)                 \
    X(slowest, LIST, (result->slow_count, slow_json(&result->slowest[i])), NULL)
DECLARE_FIELDS(TRACE, TRACE_ROWS);
json_t *trace_json(const thock_trace_result *result, const char *path);

/* A kind's stages as a new list of STAGE_TIMES. */
json_t *stages_of_kind(const json_t *kind);

prose slow_sound_in_words(const thock_slow_sound *slow);
prose trace_in_words(const thock_trace_result *result);

/* Draws each slow sound above the jobs that blocked it. */
void print_slow_sounds(const thock_trace_result *result);

/* The Chrome trace format. Failed writes are left in the stream's error flag. */
void write_perfetto(FILE *file, const thock_trace_result *result);

#endif
