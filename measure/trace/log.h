/* A trace file in memory: its jobs, each with its stages and its callback. */
#ifndef MEASURE_TRACE_LOG_H
#define MEASURE_TRACE_LOG_H

#include "calib/support/error.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>

enum {
    THOCK_LOG_MAX_LINES = 20000000,
    THOCK_LOG_MAX_NAMES = 10000,
    THOCK_LOG_MAX_NAME_BYTES = 255,
    THOCK_LOG_MAX_DEPTH = 8 /* deeper stages are kept, at this depth */
};

/* A kind, a stage or a thread. Each is stored once, so equal names are equal pointers. */
typedef struct {
    size_t index;                             /* below the log's name_count */
    bool is_queue;                            /* the text holds "queue" */
    char label[THOCK_LOG_MAX_NAME_BYTES + 1]; /* for people: one line, no control characters */
    char text[];
} thock_log_name;

typedef struct {
    int64_t job;
    const thock_log_name *name;
    const thock_log_name *thread; /* or NULL. A nested stage that names none has its parent's. */
    const thock_log_name *within; /* or NULL */
    double start_ms, end_ms;
    double cpu_ms; /* NaN if not measured */
    int depth;     /* 0 unless it is nested */
} thock_log_stage;

typedef struct {
    int64_t id;
    const thock_log_name *kind; /* NULL for a job that has stages and no plan */
    int64_t voice;              /* if is_sound */
    double planned_ms;          /* with no plan, the start of its first stage */
    double started_ms;          /* its callback; NaN if it had none */
    thock_log_stage *stages;    /* by start, a parent before what it holds */
    uint32_t stage_count;
    uint32_t line;
    bool is_sound;
    bool estimated; /* started_ms was not stamped by the callback itself */
} thock_log_job;

typedef struct {
    int64_t voice;
    double at_ms;
    bool estimated;
} thock_log_callback;

/* A number that the file does not give is NaN, and a text NULL. */
typedef struct {
    char **args;
    size_t arg_count;
    char *driver;
    double cores, load_before, load_after;
    double mix_block_ms, output_latency_ms; /* as the engine reports them */
    bool simulated;
    bool ended;      /* it has its last line */
    size_t cut_line; /* the number of a last line that is cut short, or 0 */
    double dropped_stamps;
} thock_log_session;

typedef struct {
    thock_log_session session;
    thock_log_job *jobs; /* by id, then those with no plan */
    size_t job_count, unplanned_jobs;
    thock_log_stage *stages;
    size_t stage_count;
    thock_log_callback *callbacks;
    size_t callback_count;
    size_t stray_callbacks; /* with no plan before them, or not their plan's first */
    thock_log_name **names;
    size_t name_count;
} thock_log;

/* `path` names the stream in errors, which also give the line. Fails with THOCK_BAD_FILE,
 * THOCK_TOO_LARGE, THOCK_NEWER_VERSION, THOCK_IO_ERROR or THOCK_NO_MEMORY, and then leaves nothing
 * to free. */
thock_status thock_log_read(FILE *file, const char *path, thock_log *log, thock_error *error);
thock_status thock_log_read_file(const char *path, thock_log *log, thock_error *error);
void thock_log_free(thock_log *log);

static inline const char *thock_log_text(const thock_log_name *name)
{
    return name ? name->text : NULL;
}

static inline const char *thock_log_kind_label(const thock_log_job *job)
{
    return job->kind ? job->kind->label : "unplanned";
}

/* To the nanosecond, so that 1050.1 - 1000.1 is neither above nor below a limit of 50. */
static inline double thock_log_span_ms(double from_ms, double to_ms)
{
    return round((to_ms - from_ms) * 1e6) / 1e6;
}

static inline double thock_log_wall_ms(const thock_log_stage *stage)
{
    return thock_log_span_ms(stage->start_ms, stage->end_ms);
}

/* NaN for a job that did not start a sound. */
static inline double thock_log_delay_ms(const thock_log_job *job)
{
    return thock_log_span_ms(job->planned_ms, job->started_ms);
}

#endif
