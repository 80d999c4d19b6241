/* A trace in the Chrome trace format, which ui.perfetto.dev and chrome://tracing open.
 *
 * Each of the game's threads is a track. Plans and callbacks have a track each, with an arrow
 * from one to the other. Stages with no thread overlap freely, so they are async slices. */
#include "ui/results/trace.h"

#include "calib/support/number.h"
#include "calib/trace/format.h"

#include <inttypes.h>

enum { PLAN_TRACK = 1, CALLBACK_TRACK, FIRST_THREAD_TRACK };

/* An arrow needs a slice at each end, so a moment is drawn this long. */
static const double MOMENT_MS = 0.001;

typedef struct {
    FILE *file;
    const thock_trace_result *result;
    double origin_ms; /* the viewers refuse times before zero */
} writer;

static thock_number_text microseconds(double value_ms)
{
    return thock_format_number(1000 * value_ms, 3);
}

/* Leaves the event open for more fields. */
static void begin_event(const writer *out, char phase, const char *name, size_t track, double at_ms)
{
    (void)fprintf(out->file, ",\n{\"ph\":\"%c\",\"pid\":1,\"tid\":%zu,\"ts\":%s,\"name\":", phase,
                  track, microseconds(at_ms - out->origin_ms).text);
    thock_write_json_text(out->file, name);
}

static void name_track(const writer *out, size_t track, const char *name)
{
    begin_event(out, 'M', "thread_name", track, out->origin_ms);
    (void)fputs(",\"args\":{\"name\":", out->file);
    thock_write_json_text(out->file, name);
    (void)fputs("}}", out->file);
}

/* Leaves the arguments open for more. */
static void begin_job_args(const writer *out, const thock_log_job *job)
{
    (void)fprintf(out->file, ",\"args\":{\"job\":%" PRId64 ",\"kind\":", job->id);
    thock_write_json_text(out->file, thock_log_kind_label(job));
}

static void write_stage(const writer *out, const thock_log_job *job, const thock_log_stage *stage)
{
    const char *name = stage->name->text;
    size_t slice_id = (size_t)(stage - out->result->log->stages) + 1;
    if (stage->thread) {
        begin_event(out, 'X', name, FIRST_THREAD_TRACK + stage->thread->index, stage->start_ms);
        (void)fprintf(out->file, ",\"cat\":\"stage\",\"dur\":%s",
                      microseconds(thock_log_wall_ms(stage)).text);
    } else {
        begin_event(out, 'b', name, PLAN_TRACK, stage->start_ms);
        (void)fprintf(out->file, ",\"cat\":\"wait\",\"id\":%zu", slice_id);
    }
    begin_job_args(out, job);
    if (!isnan(stage->cpu_ms))
        (void)fprintf(out->file, ",\"cpu_ms\":%s", thock_format_number(stage->cpu_ms, 3).text);
    (void)fputs("}}", out->file);
    if (!stage->thread) {
        begin_event(out, 'e', name, PLAN_TRACK, stage->end_ms);
        (void)fprintf(out->file, ",\"cat\":\"wait\",\"id\":%zu}", slice_id);
    }
}

static void write_moment(const writer *out, const thock_log_job *job, size_t track, double at_ms)
{
    double delay_ms = thock_log_delay_ms(job);
    const char *mark = job->is_sound && isnan(delay_ms)  ? " (missing)"
                       : delay_ms > out->result->late_ms ? " (late)"
                                                         : "";
    prose name = prose_of("%s%s%s", job->kind->text, mark,
                          job->estimated && track == CALLBACK_TRACK ? " (estimated)" : "");
    begin_event(out, 'X', name.text, track, at_ms);
    (void)fprintf(out->file, ",\"cat\":\"job\",\"dur\":%s", microseconds(MOMENT_MS).text);
    begin_job_args(out, job);
    if (job->is_sound)
        (void)fprintf(out->file, ",\"voice\":%" PRId64, job->voice);
    if (isnan(delay_ms)) {
        (void)fputs("}}", out->file);
        return;
    }
    (void)fprintf(out->file, ",\"callback_delay_ms\":%s}}", thock_format_number(delay_ms, 3).text);
    begin_event(out, track == PLAN_TRACK ? 's' : 'f', "plan to callback", track, at_ms);
    (void)fprintf(out->file, ",\"cat\":\"sound\",\"id\":%zu,\"bp\":\"e\"}",
                  (size_t)(job - out->result->log->jobs) + 1);
}

static void name_tracks(const writer *out)
{
    const thock_log *log = out->result->log;
    bool named[THOCK_LOG_MAX_NAMES] = {false};
    name_track(out, PLAN_TRACK, "plans");
    name_track(out, CALLBACK_TRACK, "audio callback");
    for (size_t i = 0; i < log->stage_count; i++) {
        const thock_log_name *thread = log->stages[i].thread;
        if (thread && !named[thread->index]) {
            name_track(out, FIRST_THREAD_TRACK + thread->index, thread->text);
            named[thread->index] = true;
        }
    }
}

void write_perfetto(FILE *file, const thock_trace_result *result)
{
    const thock_log *log = result->log;
    writer out = {file, result, 0};
    for (size_t i = 0; i < log->job_count; i++)
        out.origin_ms = fmin(out.origin_ms, log->jobs[i].planned_ms);
    for (size_t i = 0; i < log->stage_count; i++)
        out.origin_ms = fmin(out.origin_ms, log->stages[i].start_ms);

    (void)fprintf(file,
                  "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n"
                  "{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":\"%s\"}}",
                  log->session.simulated ? "game (simulated)" : "game");
    name_tracks(&out);
    for (size_t i = 0; i < log->job_count && !ferror(file); i++) {
        const thock_log_job *job = &log->jobs[i];
        if (job->kind)
            write_moment(&out, job, PLAN_TRACK, job->planned_ms);
        for (size_t at = 0; at < job->stage_count; at++)
            write_stage(&out, job, &job->stages[at]);
        if (job->kind && !isnan(job->started_ms))
            write_moment(&out, job, CALLBACK_TRACK, job->started_ms);
    }
    (void)fputs("\n]}\n", file);
}
