/* Many threads stamp into a buffer that wraps and fills while the writer drains it. */
#include "calib/os/clock.h"
#include "calib/os/thread.h"
#include "calib/support/units.h"
#include "measure/trace/log.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <thock/trace.h>

enum { THREADS = 4, STAGES_EACH = 6000, STAGES_PER_PAUSE = 100, LENGTHS = 97 };

static const char *const NAMES[THREADS] = {"a", "the second", "third thread's name", "no. 4"};

typedef struct {
    thock_trace *trace;
    int index;
} stamper;

/* Every field follows from the job's id, so that a torn stamp shows. */
static void stamp(void *user)
{
    const stamper *self = user;
    for (int64_t i = 0; i < STAGES_EACH; i++) {
        int64_t job = i * THREADS + self->index, now_ns = thock_now_ns();
        thock_trace_add_stage(self->trace,
                              &(thock_trace_stage){.job = job,
                                                   .name = NAMES[self->index],
                                                   .thread = NAMES[self->index],
                                                   .start_ns = now_ns,
                                                   .end_ns = now_ns + job % LENGTHS * NS_PER_MS,
                                                   .cpu_ns = job * NS_PER_MS,
                                                   .has_cpu_time = true});
        if (i % STAGES_PER_PAUSE == 0)
            thock_os_sleep_ms(2);
    }
}

/* Returns how many stamps were dropped. */
static size_t stamp_from_all(size_t capacity_stamps)
{
    const char *path = scratch_path("threads.jsonl");
    thock_trace *trace;
    thock_trace_config config = {.capacity_stamps = capacity_stamps};
    assert_int_equal(thock_trace_open(path, &config, &trace, NULL), THOCK_OK);
    stamper stampers[THREADS];
    thock_thread *threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        stampers[i] = (stamper){trace, i};
        threads[i] = thock_os_start_thread(stamp, &stampers[i]);
        assert_non_null(threads[i]);
    }
    for (int i = 0; i < THREADS; i++)
        thock_os_join_thread(threads[i]);
    assert_int_equal(thock_trace_close(trace, NULL), THOCK_OK);

    thock_log log;
    thock_error error;
    require(thock_log_read_file(path, &log, &error) == THOCK_OK, "%s", error.message);
    size_t dropped = (size_t)log.session.dropped_stamps;
    assert_int_equal(log.stage_count + dropped, THREADS * STAGES_EACH);
    assert_int_equal(log.job_count, log.stage_count); /* none was written twice */
    for (const thock_log_stage *stage = log.stages; stage < log.stages + log.stage_count; stage++) {
        assert_string_equal(stage->name->text, NAMES[stage->job % THREADS]);
        assert_ptr_equal(stage->thread, stage->name);
        assert_near(stage->cpu_ms, stage->job, 0);
        assert_near(thock_log_wall_ms(stage), stage->job % LENGTHS, 0.0011);
    }
    thock_log_free(&log);
    return dropped;
}

static void a_large_buffer_loses_nothing(void **state)
{
    (void)state;
    assert_int_equal(stamp_from_all(THREADS * STAGES_EACH), 0);
}

static void a_small_buffer_counts_what_it_loses(void **state)
{
    (void)state;
    assert_true(stamp_from_all(32) > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_large_buffer_loses_nothing),
        cmocka_unit_test(a_small_buffer_counts_what_it_loses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
