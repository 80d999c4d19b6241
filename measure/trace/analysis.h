/* What a trace shows: how late each kind of sound was, and who held up the slowest. */
#ifndef MEASURE_TRACE_ANALYSIS_H
#define MEASURE_TRACE_ANALYSIS_H

#include "calib/support/summary.h"
#include "measure/figure/gate.h"
#include "measure/trace/log.h"

enum {
    THOCK_TRACE_DEFAULT_LATE_MS = 50,
    THOCK_TRACE_DEFAULT_TOP = 20,
    THOCK_TRACE_MAX_TOP = 1000,
    THOCK_TRACE_MAX_STAGE_ROWS = 20000, /* over all kinds */
    THOCK_TRACE_MAX_TIMELINE_STAGES = 64,
    THOCK_TRACE_DETAILED_BLOCKERS = 8,
    THOCK_TRACE_MAX_BLOCKERS = 200000 /* over all slow sounds; past it, each keeps its largest */
};

typedef struct {
    double late_ms; /* a sound whose callback comes more than this after its plan is late */
    size_t top;     /* how many late sounds to explain */
} thock_trace_question;

/* One stage name, over the jobs of one kind. */
typedef struct {
    const thock_log_name *name;
    const thock_log_name *within; /* its commonest parent, or NULL */
    int depth;
    thock_summary wall_ms, cpu_ms;
} thock_stage_row;

typedef struct {
    const thock_log_name *name;
    size_t jobs;
} thock_wait_count;

typedef struct {
    const thock_log_name *name;
    size_t planned; /* sounds and silent jobs alike */
    size_t silent, started, late, estimated;
    int64_t *missing_voices; /* one for each sound that had no callback, by job id */
    size_t missing;
    thock_summary callback_delay_ms;
    thock_stage_row *rows; /* in the order that jobs meet them, each parent before its waits */
    size_t row_count;
    thock_wait_count *dominant_waits; /* of the silent jobs; commonest first */
    size_t dominant_wait_count;
} thock_kind_summary;

/* A job's stages by start; of too many, the longest. */
typedef struct {
    const thock_log_stage **stages;
    size_t count;
} thock_timeline;

/* A job's time on one thread. */
typedef struct {
    const thock_log_job *job; /* NULL if there is no such job */
    double start_ms, end_ms;
    double wall_ms, cpu_ms; /* cpu_ms is NaN unless every stage has it */
} thock_hold;

/* The time that went to one wait. */
typedef struct {
    const thock_log_name *name; /* NULL if there was none */
    double ms;
} thock_named_time;

/* A job that held a thread while a sound waited for it. */
typedef struct {
    const thock_log_job *job;
    const thock_log_name *thread;
    double overlap_ms;
    thock_named_time waiting_on; /* its own longest wait within that overlap */
} thock_blocker;

typedef struct {
    thock_hold hold;
    thock_timeline timeline;
} thock_blocker_detail;

/* The kind of job that blocked a sound the longest. */
typedef struct {
    const thock_log_name *kind;
    size_t jobs;
    double overlap_ms;
    thock_named_time waiting_on;
} thock_blocking_kind;

typedef struct {
    const thock_log_job *job;
    double callback_delay_ms;
    double unaccounted_ms; /* between plan and callback, and in none of its stages */
    double waited_ms;      /* in stages that wait for a thread */
    double blocked_ms;     /* the sum of all blockers' overlaps */
    thock_timeline timeline;

    const thock_log_name *thread; /* that it waited longest for; NULL if it ran on none */
    size_t queue_depth;           /* other jobs holding or awaiting that thread when it joined */
    thock_hold preceding;

    thock_blocker *blockers; /* largest first */
    size_t listed_blockers, blocker_count;
    thock_blocker_detail details[THOCK_TRACE_DETAILED_BLOCKERS]; /* of the first blockers */
    size_t detail_count;
    thock_blocking_kind blocking_kind;

    enum {
        CAUSE_ONE_JOB,     /* the first blocker */
        CAUSE_KIND_OF_JOB, /* blocking_kind */
        CAUSE_OWN_STAGE,
        CAUSE_OWN_QUEUE,    /* a wait that no traced job explains */
        CAUSE_ORPHAN_WAITS, /* own_stage has their time, and no name */
        CAUSE_NOT_STAMPED
    } cause;
    thock_named_time own_stage, own_wait;
} thock_slow_sound;

typedef struct {
    const thock_log *log;
    double late_ms;
    size_t sounds, started, late, missing, estimated;
    thock_kind_summary *kinds; /* those with sounds first, then by name */
    size_t kind_count;
    thock_slow_sound *slowest; /* worst first */
    size_t slow_count;
    thock_notices notices;
} thock_trace_result;

/* The result points into `log`, which must outlast it. Fails with THOCK_TOO_LARGE or
 * THOCK_NO_MEMORY, and then leaves nothing to free. */
thock_status thock_analyze_trace(const thock_log *log, const thock_trace_question *question,
                                 thock_trace_result *result, thock_error *error);
/* A callback with no plan is a sound that was not checked. An estimated start within a mix block of
 * being late goes into the ±. */
gate_evidence thock_trace_evidence(const thock_trace_result *result);

void thock_free_trace_result(thock_trace_result *result);

#endif
