/* The planner example, playing through PortAudio on JACK. */
#include "tests/support/cable.h"
#include "tests/support/lab.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#define PLANNER (BUILD_FOLDER "/examples/planner/planner")

/* Far above a stall of a shared machine, and far below the example's wait for a path. */
#define LATE_MS "500"

static void require_success(process_result run)
{
    require(run.exit_code == 0, "exit %d: %s", run.exit_code, run.err);
}

static void a_worker_of_their_own_ends_the_footsteps_delay(void **state)
{
    (void)state;
    lab_start_jack(48000, 256);
    cable_plug((cable_path){.delay_frames = 100});
    const char *shared = scratch_path("shared.jsonl"), *own = scratch_path("own.jsonl");
    require_success(RUN(PLANNER, shared, "--device", "cable"));
    assert_true(cable_peak() > 0.05);
    require_success(RUN(PLANNER, own, "--device", "cable", "--own-worker"));

    json_t *before = ASK_THOCK(4, "trace", shared, "--late-ms", LATE_MS, "--max-late", "0");
    json_t *blocker = json_at(before, "slowest.0.blockers.0");
    assert_near(number_at(before, "kinds.0.started"), 20, 0);
    assert_contains(text_at(before, "session.driver"), "JACK");
    assert_string_equal(text_at(blocker, "kind"), "hearing");
    assert_string_equal(text_at(blocker, "waiting_on"), "path_wait");
    assert_true(number_at(blocker, "waiting_ms") > 900 && number_at(blocker, "cpu_ms") < 50);

    json_t *after = ASK_THOCK(0, "trace", own, "--late-ms", LATE_MS, "--max-late", "0");
    assert_true(number_at(after, "kinds.0.callback_delay_ms.median") < 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {LIVE_TEST(a_worker_of_their_own_ends_the_footsteps_delay)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
