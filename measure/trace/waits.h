/* When a sound was waiting for a thread, and for which.
 *
 * A stage with no thread waits for the thread of the job's next stage that has one. Where several
 * lead up to it and one is named for a queue, the wait begins there: before that, the job was not
 * yet in line. Time in no stage is not a wait for anything. */
#ifndef MEASURE_TRACE_WAITS_H
#define MEASURE_TRACE_WAITS_H

#include "measure/trace/log.h"

typedef struct {
    const thock_log_name *thread;
    double from_ms, to_ms;
    double earlier_ms; /* the length of all the waits before it in the list */
} thock_wait;

typedef struct {
    thock_wait *items; /* by thread, then time; none overlap. The caller frees them. */
    size_t count;
    double from_ms, to_ms, total_ms; /* over all of them */

    const thock_log_stage *awaited; /* the stage that it waited longest to begin, or NULL */
    double joined_ms;               /* when that wait began */
} thock_waits;

/* The waits between a sound's plan and its callback. False when memory runs out. */
bool thock_find_waits(const thock_log_job *sound, thock_waits *waits);

/* How much of a stretch of time the sound spent waiting for `thread`. */
double thock_waited_ms(const thock_waits *waits, const thock_log_name *thread, double from_ms,
                       double to_ms);

/* Whether a job was holding `thread` at a moment, or in line for it. */
bool thock_is_in_line(const thock_log_job *job, const thock_log_name *thread, double at_ms);

#endif
