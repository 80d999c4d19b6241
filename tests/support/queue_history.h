/* A made-up run whose true history is known: threads take footsteps and slow hearing jobs in
 * order. Times are whole microseconds. */
#ifndef TESTS_SUPPORT_QUEUE_HISTORY_H
#define TESTS_SUPPORT_QUEUE_HISTORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { HISTORY_MAX_THREADS = 3, HISTORY_LINES_PER_JOB = 4 };

typedef struct {
    bool is_step;
    size_t thread;
    int64_t planned_us, begun_us, ended_us, started_us;
} history_job;

typedef struct {
    uint64_t seed;
    size_t job_count, thread_count;
    double mean_gap_ms; /* between plans; one thread keeps up with 76 or more */
    bool shuffled;
} history_config;

/* Writes the trace. A job's id is its index in the result, which the caller frees. */
history_job *write_queue_history(const char *path, const history_config *config);

#endif
