/* Random runs, held against the history that they were written from. */
#include "tests/support/notices.h"
#include "tests/support/queue_history.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"
#include "tests/support/traces.h"

enum { LATE_US = 50000 };

static double overlap_ms(const history_job *other, const history_job *step)
{
    int64_t from_us = other->begun_us > step->planned_us ? other->begun_us : step->planned_us;
    bool in_its_way = other < step && other->thread == step->thread && other->ended_us > from_us;
    return in_its_way ? (double)(other->ended_us - from_us) / 1000 : 0;
}

static void check_sound(const thock_slow_sound *slow, const history_job *jobs)
{
    const history_job *step = &jobs[slow->job->id], *preceding = NULL;
    size_t ahead = 0;
    for (const history_job *other = jobs; other < step; other++) {
        ahead += overlap_ms(other, step) > 0;
        if (other->thread == step->thread)
            preceding = other;
    }
    assert_near(1000 * slow->callback_delay_ms, step->started_us - step->planned_us, 1e-3);
    assert_near(1000 * slow->unaccounted_ms, step->started_us - step->ended_us, 1e-3);
    assert_ptr_equal(slow->preceding.job ? &jobs[slow->preceding.job->id] : NULL, preceding);
    assert_int_equal(slow->queue_depth, ahead);
    assert_int_equal(slow->blocker_count, ahead);
    for (size_t i = 0; i < slow->listed_blockers; i++) {
        const thock_blocker *blocker = &slow->blockers[i];
        const history_job *other = &jobs[blocker->job->id];
        assert_near(blocker->overlap_ms, overlap_ms(other, step), 1e-6);
        assert_near(blocker->waiting_on.ms, other->is_step ? 0 : blocker->overlap_ms, 1e-6);
        assert_true(i == 0 || blocker->overlap_ms <= blocker[-1].overlap_ms);
    }
}

static const thock_trace_result *check_history(history_config config)
{
    const char *path = scratch_path("history.jsonl");
    const history_job *jobs = keep_until_exit(write_queue_history(path, &config), free);
    const thock_trace_result *result = analyze_trace_file(path, LATE_US / 1000.0);
    size_t steps = 0, late = 0;
    for (const history_job *job = jobs; job < jobs + config.job_count; job++) {
        steps += job->is_step;
        late += job->is_step && job->started_us - job->planned_us > LATE_US;
    }
    require(late > 0 && result->late == late && result->started == steps,
            "seed %d: %zu late, of a true %zu", (int)config.seed, result->late, late);
    for (size_t i = 0; i < result->slow_count; i++) {
        const thock_slow_sound *slow = &result->slowest[i];
        check_sound(slow, jobs);
        assert_true(i == 0 || slow->callback_delay_ms <= slow[-1].callback_delay_ms);
    }
    return result;
}

static void every_late_sound_is_explained_as_it_happened(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 24; seed++) {
        size_t threads = 1 + seed % HISTORY_MAX_THREADS;
        const thock_trace_result *result = check_history((history_config){
            seed, 200, threads, .mean_gap_ms = 90.0 / (double)threads, .shuffled = true});
        assert_int_equal(result->slow_count, result->late);
        assert_int_equal(result->notices.count, 0);
    }
}

static void too_many_blockers_are_counted_but_not_all_listed(void **state)
{
    (void)state;
    const thock_trace_result *result = check_history((history_config){1, 1000, 1, 1, false});
    const thock_slow_sound *worst = result->slowest, *middle = worst + result->slow_count / 2;
    assert_int_equal(worst->listed_blockers, worst->blocker_count);
    assert_int_equal(middle->listed_blockers, THOCK_TRACE_DETAILED_BLOCKERS);
    assert_true(noticed(&result->notices, "blockers_cut"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_late_sound_is_explained_as_it_happened),
        cmocka_unit_test(too_many_blockers_are_counted_but_not_all_listed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
