/* The GDScript recorder, in Godot 3's server build. */
#include "calib/support/text.h"
#include "tests/support/notices.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"
#include "tests/support/traces.h"

#define EXAMPLE SOURCE_FOLDER "/examples/godot/godot3"

enum { OBSERVED_SOUNDS = 40, KILLED = 128 + 9, PATIENCE_S = 60 };

/* Godot 3 mixes 1,024 frames at a time, whatever its driver asks for. */
static const double MIX_BLOCK_MS = 1024 / 44.1;

static const char *run_godot(const char *project, const char *script, int exit_code)
{
    const char *path = scratch_path(script);
    char trace_flag[1024];
    thock_print_to(trace_flag, sizeof trace_flag, "--trace=%s", path);
    process godot = START("godot3-server", "--path", project, "-s", script,
                          ("--recorder=" EXAMPLE "/thock_trace.gd"), trace_flag);
    process_result run = process_wait(&godot, PATIENCE_S);
    require(run.exit_code == exit_code && !strstr(run.err, "SCRIPT ERROR"), "exit %d: %s",
            run.exit_code, run.err);
    return path;
}

static void the_demo_names_its_blocker(void **state)
{
    (void)state;
    json_t *answer = ASK_THOCK(0, "trace", run_godot(EXAMPLE, "demo.gd", 0));
    assert_near(number_at(answer, "kinds.0.started"), 12, 0);
    assert_near(number_at(answer, "kinds.0.estimated"), 12, 0);
    assert_string_equal(text_at(answer, "slowest.0.blockers.0.waiting_on"), "path_wait");
    assert_true(has_warning(answer, "estimated_start") && has_warning(answer, "dummy_driver"));
    assert_true(number_at(answer, "session.load_after") >= 0);
    assert_near(number_at(answer, "session.mix_block_ms"), MIX_BLOCK_MS, 0.01);
}

static void estimates_lie_near_the_observed_mix_and_outlive_a_crash(void **state)
{
    (void)state;
    const char *path = run_godot(SOURCE_FOLDER "/tests/live/godot", "observe_starts.gd", KILLED);
    const thock_trace_result *result = analyze_trace_file(path, THOCK_TRACE_DEFAULT_LATE_MS);
    assert_true(result->started == OBSERVED_SOUNDS && result->missing == 1);
    assert_int_equal(result->log->job_count, OBSERVED_SOUNDS + 2);
    assert_true(noticed(&result->notices, "unfinished"));

    double errors_ms[OBSERVED_SOUNDS];
    for (size_t i = 0; i < OBSERVED_SOUNDS; i++)
        errors_ms[i] = result->log->jobs[i].started_ms - result->log->jobs[i].stages->end_ms;
    thock_summary error_ms = thock_summarize(errors_ms, OBSERVED_SOUNDS);
    print_message("estimate minus observed start: min %.2f, median %.2f, max %.2f ms\n",
                  error_ms.min, error_ms.median, error_ms.max);
    assert_near(errors_ms[OBSERVED_SOUNDS / 4], 0, MIX_BLOCK_MS);
    assert_near(errors_ms[OBSERVED_SOUNDS * 3 / 4], 0, MIX_BLOCK_MS / 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_demo_names_its_blocker),
        cmocka_unit_test(estimates_lie_near_the_observed_mix_and_outlive_a_crash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
