#include "tests/support/notices.h"
#include "tests/support/test.h"
#include "tests/support/traces.h"
#include "ui/results/trace.h"

static const thock_trace_result *analyze(const char *text)
{
    return analyze_trace_file(save_trace(text), THOCK_TRACE_DEFAULT_LATE_MS);
}

static const thock_slow_sound *worst_of(const char *text)
{
    const thock_trace_result *result = analyze(text);
    require(result->slow_count > 0, "no sound is late");
    return result->slowest;
}

static void expect_blocker(const thock_slow_sound *slow, size_t index, int64_t job,
                           double overlap_ms)
{
    require(index < slow->listed_blockers, "only %zu blockers", slow->listed_blockers);
    assert_int_equal(slow->blockers[index].job->id, job);
    assert_near(slow->blockers[index].overlap_ms, overlap_ms, 1e-6);
}

/* The traces below keep one event to a line. */
/* clang-format off */

static void the_job_just_before_is_not_the_blocker(void **state)
{
    (void)state;
    const thock_trace_result *result = analyze(TRACE_OF_A_BLOCKED_STEP);
    const thock_slow_sound *slow = result->slowest;
    assert_near(slow->callback_delay_ms, 1120, 0);
    assert_near(slow->unaccounted_ms, 0.3, 1e-6);
    assert_int_equal(slow->queue_depth, 2);
    assert_int_equal(slow->preceding.job->id, 23);
    assert_near(slow->preceding.wall_ms, 0.5, 1e-6);
    expect_blocker(slow, 0, 22, 1118.8);
    expect_blocker(slow, 1, 23, 0.5);
    assert_near(slow->details[0].hold.wall_ms, 1165.3, 1e-6); /* its nested wait is not added */
    assert_near(slow->details[0].hold.cpu_ms, 0.4, 0);
    assert_contains(trace_in_words(result).text, "hearing job 22 held thread planner for 1118.8 ms, and spent "
                                     "1118.5 ms of that waiting on path_wait");
    assert_int_equal(result->notices.count, 0);
}

static void a_reused_voice_joins_its_latest_plan(void **state)
{
    (void)state;
    const thock_trace_result *result = analyze(
        TRACE_SESSION
        TRACE_START(7, -1)
        TRACE_SOUND(1, 7, 0) /* never starts */
        TRACE_SOUND(2, 7, 1000.1) TRACE_START(7, 1050.1) TRACE_START(7, 1900)
        TRACE_SOUND(3, 7, 2000) TRACE_START(7, 2000)
        TRACE_SOUND(4, 8, 0) TRACE_START(9, 5)
        TRACE_END);
    const thock_kind_summary *kind = result->kinds;
    assert_true(kind->planned == 4 && kind->started == 2 && kind->missing == 2);
    assert_true(kind->missing_voices[0] == 7 && kind->missing_voices[1] == 8);
    assert_int_equal(kind->late, 0); /* exactly 50 ms is on time */
    assert_near(kind->callback_delay_ms.median, 25, 0);
    assert_int_equal(result->log->stray_callbacks, 3);
    assert_true(noticed(&result->notices, "missing_callback"));
    assert_true(noticed(&result->notices, "stray_callback"));
    assert_contains(trace_in_words(result).text, "2 never started");
}

static void time_in_no_stage_is_blamed_on_no_one(void **state)
{
    (void)state;
    const thock_slow_sound *slow = worst_of(
        TRACE_SESSION
        TRACE_JOB(1, "hearing", 0) TRACE_STAGE(1, "flood", 0, 100, ON_PLANNER)
        TRACE_SOUND(2, 2, 10)
        TRACE_STAGE(2, "queue", 90, 100, "")
        TRACE_STAGE(2, "acoustic", 100, 101, ON_PLANNER)
        TRACE_STAGE(2, "cleanup", 104, 200, ON_PLANNER)
        TRACE_START(2, 105));
    assert_near(slow->unaccounted_ms, 83, 0);
    expect_blocker(slow, 0, 1, 10);
    assert_contains(slow_sound_in_words(slow).text, "no stage covers 83.0 ms");
}

static void only_the_queue_is_blamed_on_the_thread(void **state)
{
    (void)state;
    const thock_slow_sound *slow = worst_of(
        TRACE_SESSION
        TRACE_JOB(1, "hearing", 0) TRACE_STAGE(1, "flood", 0, 305, ON_PLANNER)
        TRACE_JOB(3, "render", 0) TRACE_STAGE(3, "draw", 0, 400, ",'thread':'main'")
        TRACE_SOUND(2, 2, 0)
        TRACE_STAGE(2, "geometry", 0, 300, "")
        TRACE_STAGE(2, "disk", 10, 290, ",'within':'geometry'")
        TRACE_STAGE(2, "queue", 300, 305, "")
        TRACE_STAGE(2, "acoustic", 305, 306, ON_PLANNER)
        TRACE_START(2, 306));
    assert_int_equal(slow->blocker_count, 1);
    expect_blocker(slow, 0, 1, 5);
    assert_contains(slow_sound_in_words(slow).text, "its own stage geometry took 300.0 ms, and spent 280.0 ms of "
                                   "that waiting on disk");
}

static void each_wait_is_held_against_its_own_thread(void **state)
{
    (void)state;
    const thock_slow_sound *slow = worst_of(
        TRACE_SESSION
        TRACE_JOB(1, "load", 0) TRACE_STAGE(1, "read", 0, 20, ",'thread':'disk'")
        TRACE_STAGE(3, "flood", 0, 90, ON_PLANNER) /* its plan was lost */
        TRACE_STAGE(3, "search", 5, 85, ",'within':'flood'")
        TRACE_STAGE(3, "lock", 10, 80, ",'within':'search'")
        TRACE_SOUND(2, 2, 0)
        TRACE_STAGE(2, "pending", 0, 20, "") TRACE_STAGE(2, "fetch", 20, 30, ",'thread':'disk'")
        TRACE_STAGE(2, "pending", 30, 90, "") TRACE_STAGE(2, "acoustic", 90, 91, ON_PLANNER)
        TRACE_START(2, 91));
    assert_string_equal(slow->thread->text, "planner");
    expect_blocker(slow, 0, 3, 60);
    expect_blocker(slow, 1, 1, 20);
    assert_string_equal(slow->blockers[0].waiting_on.name->text, "lock");
    assert_near(slow->blockers[0].waiting_on.ms, 50, 0);
    assert_true(isnan(slow->preceding.cpu_ms));
}

static void an_idle_thread_has_no_blocker(void **state)
{
    (void)state;
    const thock_slow_sound *slow = worst_of(
        TRACE_SESSION TRACE_SOUND(1, 1, 0)
        TRACE_STAGE(1, "queue", 0, 99, "") TRACE_STAGE(1, "acoustic", 99, 100, ON_PLANNER)
        TRACE_START(1, 100));
    assert_true(slow->blocker_count == 0 && slow->queue_depth == 0 && !slow->preceding.job);
    assert_contains(slow_sound_in_words(slow).text, "held thread planner for only 0.0 ms");

    slow = worst_of(TRACE_SESSION TRACE_SOUND(1, 1, 0) TRACE_STAGE(1, "queue", 0, 99, "")
                    TRACE_START(1, 100));
    assert_null(slow->thread);
    assert_contains(slow_sound_in_words(slow).text, "Name the thread");
}

static void many_small_blockers_are_named_by_kind(void **state)
{
    (void)state;
    const thock_slow_sound *slow = worst_of(
        TRACE_SESSION
        TRACE_JOB(1, "hearing", 0) TRACE_STAGE(1, "flood", 0, 30, ON_PLANNER)
        TRACE_JOB(2, "hearing", 0) TRACE_STAGE(2, "flood", 30, 70, ON_PLANNER)
        TRACE_JOB(3, "hearing", 0) TRACE_STAGE(3, "flood", 70, 100, ON_PLANNER)
        TRACE_SOUND(4, 4, 0)
        TRACE_STAGE(4, "queue", 0, 100, "") TRACE_STAGE(4, "acoustic", 100, 101, ON_PLANNER)
        TRACE_START(4, 101));
    assert_contains(slow_sound_in_words(slow).text, "3 hearing jobs held its thread for 100.0 ms");
    assert_contains(slow_sound_in_words(slow).text, "hearing job 2, with 40.0 ms");
}

static void silent_jobs_count_their_dominant_wait(void **state)
{
    (void)state;
    const thock_trace_result *result = analyze(
        TRACE_SESSION
        TRACE_JOB(1, "hearing", 0)
        TRACE_STAGE(1, "queue", 0, 500, "")
        TRACE_STAGE(1, "flood", 500, 600, ON_PLANNER ",'cpu_ms':2")
        TRACE_STAGE(1, "lock", 500, 540, ",'within':'flood'")
        TRACE_STAGE(1, "path", 540, 565, ",'within':'flood'")
        TRACE_STAGE(1, "path", 570, 595, ",'within':'flood'")
        TRACE_JOB(2, "hearing", 0)
        TRACE_STAGE(2, "flood", 600, 610, ON_PLANNER)
        TRACE_STAGE(2, "path", 601, 609, ",'within':'flood'")
        TRACE_JOB(3, "hearing", 0)
        TRACE_STAGE(3, "queue", 0, 610, "") TRACE_STAGE(3, "flood", 610, 611, ON_PLANNER));
    const thock_kind_summary *kind = result->kinds;
    assert_true(kind->silent == 3 && kind->missing == 0 && kind->dominant_wait_count == 2);
    assert_string_equal(kind->dominant_waits[0].name->text, "path");
    assert_int_equal(kind->dominant_waits[0].jobs, 2);
    assert_string_equal(kind->dominant_waits[1].name->text, "queue");

    assert_int_equal(kind->row_count, 4);
    const thock_stage_row *flood = &kind->rows[1];
    assert_string_equal(flood->name->text, "flood");
    assert_true(flood->wall_ms.n == 3 && flood->cpu_ms.n == 1);
    assert_near(flood->wall_ms.max, 100, 0);
    assert_true(kind->rows[2].depth == 1 && kind->rows[2].within == flood->name);
}

static void doubtful_runs_are_warned_of(void **state)
{
    (void)state;
    static const struct {
        const char *code, *trace;
    } cases[] = {
        {"busy_machine", "{'type':'session','format':1,'cores':2,'load':2.1}\n" TRACE_END},
        {"busy_machine", TRACE_SESSION "{'type':'end','load':9}"},
        {"dummy_driver", "{'type':'session','format':1,'driver':'DUMMY'}\n" TRACE_END},
        {"truncated", TRACE_SESSION "{'ty"},
        {"unfinished", TRACE_SESSION},
        {"dropped_stamps", TRACE_SESSION "{'type':'dropped','count':3}\n" TRACE_END},
        {"unplanned_job", TRACE_SESSION TRACE_STAGE(1, "a", 0, 1, "") TRACE_END},
        {"estimated_start", TRACE_SESSION TRACE_SOUND(1, 1, 0)
                            "{'type':'audio_start','voice':1,'at_ms':5,'estimated':true}\n"
                            TRACE_END},
        {"shared_thread_name", TRACE_SESSION
                               TRACE_JOB(1, "a", 0) TRACE_STAGE(1, "a", 0, 99, ON_PLANNER)
                               TRACE_JOB(2, "a", 0) TRACE_STAGE(2, "a", 0, 99, ON_PLANNER)
                               TRACE_SOUND(3, 3, 0) TRACE_STAGE(3, "queue", 0, 99, "")
                               TRACE_STAGE(3, "a", 99, 99, ON_PLANNER) TRACE_START(3, 99)
                               TRACE_END},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const thock_notices *notices = &analyze(cases[i].trace)->notices;
        require(notices->count == 1 && noticed(notices, cases[i].code),
                "%s: %zu warnings", cases[i].code, notices->count);
    }
}

/* clang-format on */

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_job_just_before_is_not_the_blocker),
        cmocka_unit_test(a_reused_voice_joins_its_latest_plan),
        cmocka_unit_test(time_in_no_stage_is_blamed_on_no_one),
        cmocka_unit_test(only_the_queue_is_blamed_on_the_thread),
        cmocka_unit_test(each_wait_is_held_against_its_own_thread),
        cmocka_unit_test(an_idle_thread_has_no_blocker),
        cmocka_unit_test(many_small_blockers_are_named_by_kind),
        cmocka_unit_test(silent_jobs_count_their_dominant_wait),
        cmocka_unit_test(doubtful_runs_are_warned_of),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
