/* A soak on a real stream. */
#ifndef MEASURE_SOAK_SESSION_H
#define MEASURE_SOAK_SESSION_H

#include "measure/device/stream.h"
#include "measure/soak/analysis.h"

typedef struct {
    audio_route route;
    double seconds;
    double stall_ms;        /* the callback blocks this long once, half-way */
    bool stress;            /* busy threads compete with it */
    bool ordinary_priority; /* do not ask for real-time priority */
    bool needs_realtime;    /* warn if it is refused */
    bool pinned;
    int cpu; /* if pinned; the busy threads go there too */
    /* Called many times a second. May be NULL. */
    void (*progress)(void *user, double elapsed_s, size_t glitch_count);
    void *user;
} soak_config;

typedef struct {
    soak_result result;
    audio_stream_info stream;
    bool realtime_granted, cpu_granted;
    double stalled_at_s; /* NaN if it did not stall */
    int stress_threads;
    bool ended_early;
} soak_outcome;

/* After THOCK_OK, release outcome->result. Ctrl-C gives the result so far. A lost device is an
 * error, whose words tell what was found until then. Warns `interrupted`, `not_granted` and
 * `stall_unheard`, and as soak_conclude. */
thock_status soak_run(const soak_config *config, soak_outcome *outcome, thock_notices *notices,
                      thock_error *error);

#endif
