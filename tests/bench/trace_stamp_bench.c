/* What a stamp costs the thread that makes it, while the writer is at work. */
#include "calib/os/thread.h"
#include "calib/support/array.h"
#include "calib/support/summary.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <stdio.h>
#include <thock/trace.h>

enum { BURSTS = 200, BURST_CALLS = 1000, PAUSE_MS = 4, MAX_THREADS = 2, TARGET_NS = 100 };

static void plan(thock_trace *trace, int job)
{
    thock_trace_plan(trace, job, "footstep", job);
}

static void audio_start(thock_trace *trace, int job)
{
    thock_trace_audio_start(trace, job);
}

static void stage(thock_trace *trace, int job)
{
    thock_trace_span span = thock_trace_begin(trace, job, "field_preparation", "planner");
    thock_trace_end(trace, &span);
}

static void read_clock(thock_trace *trace, int job)
{
    (void)trace, (void)job;
    (void)thock_now_ns();
}

typedef struct {
    const char *name;
    void (*call)(thock_trace *trace, int job);
    bool cpu_time;
    size_t threads;
} row;

typedef struct {
    const row *what;
    thock_trace *trace;
    int64_t first_burst_ns;
    double *call_ns;
} stamper;

/* The pauses let the writer keep up: a dropped stamp would be cheaper than a real one. */
static void stamp_in_bursts(void *user)
{
    stamper *self = user;
    for (int burst = 0; burst < BURSTS; burst++) {
        while (thock_now_ns() < self->first_burst_ns + burst * PAUSE_MS * INT64_C(1000000))
            continue; /* spins, so that the threads' bursts coincide */
        int64_t start_ns = thock_now_ns();
        for (int job = 0; job < BURST_CALLS; job++)
            self->what->call(self->trace, job);
        self->call_ns[burst] = (double)(thock_now_ns() - start_ns) / BURST_CALLS;
    }
}

static thock_summary time_row(const row *what)
{
    thock_trace *trace;
    thock_trace_config config = {.skip_cpu_time = !what->cpu_time};
    require(thock_trace_open(scratch_path("bench.jsonl"), &config, &trace, NULL) == THOCK_OK,
            "cannot open the trace");
    double call_ns[MAX_THREADS * BURSTS];
    stamper stampers[MAX_THREADS];
    thock_thread *threads[MAX_THREADS];
    int64_t now_ns = thock_now_ns();
    for (size_t i = 0; i < what->threads; i++) {
        stampers[i] = (stamper){what, trace, now_ns, call_ns + i * BURSTS};
        threads[i] = thock_os_start_thread(stamp_in_bursts, &stampers[i]);
    }
    for (size_t i = 0; i < what->threads; i++)
        thock_os_join_thread(threads[i]);
    require(thock_trace_dropped(trace) == 0, "stamps were dropped; run this on an idle machine");
    require(thock_trace_close(trace, NULL) == THOCK_OK, "cannot write the trace");
    return thock_summarize(call_ns, what->threads * BURSTS);
}

int main(void)
{
    static const row rows[] = {
        {"reading the clock, no stamp", read_clock, false, 1},
        {"plan", plan, false, 1},
        {"audio start", audio_start, false, 1},
        {"stage, begin and end", stage, false, 1},
        {"plan, two threads at once", plan, false, 2},
        {"stage with CPU time", stage, true, 1},
    };
    printf("ns a stamp, in %d bursts of %d; the target without CPU time is %d\n", BURSTS,
           BURST_CALLS, TARGET_NS);
    for (size_t i = 0; i < THOCK_COUNT(rows); i++) {
        thock_summary call_ns = time_row(&rows[i]);
        printf("%-28s median %5.0f   p95 %5.0f\n", rows[i].name, call_ns.median, call_ns.p95);
    }
    return 0;
}
