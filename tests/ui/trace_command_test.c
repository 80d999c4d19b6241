#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"
#include "tests/support/traces.h"

static void the_text_names_the_blocker_and_its_wait(void **state)
{
    (void)state;
    process_result run = RUN_THOCK("trace", save_trace(TRACE_OF_A_BLOCKED_STEP), "--details");
    assert_int_equal(run.exit_code, 0);
    assert_contains(run.out, "1 of 1 sound started more than 50 ms late");
    assert_contains(run.out, "The main wait is path_wait in 1 of 2.");
    assert_contains(run.out,
                    "hearing job 22              1118.80         |#######################");
    assert_contains(run.out, "waiting on path_wait      1118.50         |~~~~~~~~~~~~~~~~~~~~~~~");
    assert_contains(run.out, "Queue depth 2. Preceded by hearing job 23");
}

static void a_sound_on_time_at_the_mixer_is_not_cleared(void **state)
{
    (void)state;
#define SOUNDS \
    TRACE_SESSION TRACE_SOUND(1, 1, 0) TRACE_START(1, 5) TRACE_SOUND(2, 2, 0) TRACE_START(2, 20)
    json_t *answer = ASK_THOCK(0, "trace", save_trace(SOUNDS TRACE_END));
    assert_contains(text_at(answer, "verdict"), "ends at the mixer");
    assert_contains(text_at(answer, "verdict"), "thock watch");
    assert_false(has_warning(answer, "output_latency"));

    answer =
        ASK_THOCK(0, "trace",
                  save_trace(SOUNDS "{'type':'end','mix_block_ms':23.2,'output_latency_ms':36}\n"));
    assert_contains(text_at(answer, "warnings.0.message"), "1 sound that counts as on time");
    assert_true(has_warning(answer, "output_latency"));
    assert_near(number_at(answer, "session.mix_block_ms"), 23.2, 0);
}

static void perfetto_replaces_only_its_own_file(void **state)
{
    (void)state;
    const char *path = save_trace(TRACE_OF_A_BLOCKED_STEP);
    const char *notes = scratch_write_text("notes.json", "{\"mine\": 1}");
    ASK_THOCK(1, "trace", path, "--perfetto", notes);
    assert_contains(read_whole_file(notes, NULL), "mine");
    ASK_THOCK(0, "trace", path, "--perfetto", notes, "--force");
    ASK_THOCK(0, "trace", path, "--perfetto", notes);
}

static void json_carries_the_timelines(void **state)
{
    (void)state;
    const char *path = save_trace(TRACE_OF_A_BLOCKED_STEP);
    json_t *answer = ASK_THOCK(0, "trace", path);
    assert_near(number_at(answer, "kinds.0.stages.queue.median"), 1119.3, 0);
    assert_near(number_at(answer, "kinds.0.stages.acoustic.cpu_ms.max"), 0.4, 0);
    assert_string_equal(text_at(answer, "kinds.1.stages.path_wait.within"), "flood");
    assert_near(number_at(answer, "slowest.0.preceding.job"), 23, 0);
    assert_near(number_at(answer, "slowest.0.stages.1.start_ms"), 1165.8, 0);
    assert_string_equal(text_at(answer, "slowest.0.blockers.0.waiting_on"), "path_wait");
    assert_near(number_at(answer, "slowest.0.blockers.0.stages.1.end_ms"), 1165, 0);
    assert_null(json_at(ASK_THOCK(0, "trace", path, "--top", "0"), "slowest.0"));
}

static void the_gate_counts_late_and_missing_sounds(void **state)
{
    (void)state;
    const char *path = save_trace(TRACE_SESSION TRACE_SOUND(1, 1, 0) TRACE_START(1, 60)
                                      TRACE_SOUND(2, 2, 0) TRACE_END);
    ASK_THOCK(0, "trace", path, "--max-late", "2");
    assert_near(number_at(ASK_THOCK(4, "trace", path, "--max-late", "1"), "kinds.0.late"), 1, 0);
    ASK_THOCK(0, "trace", path, "--max-late", "1", "--late-ms", "60,5");
    ASK_THOCK(4, "trace", path, "--max-late", "0", "--late-ms", "60,5");
    static const char *const unchecked[] = {
        TRACE_SESSION TRACE_END, TRACE_SESSION TRACE_SOUND(1, 1, 0) TRACE_START(1, 5),
        TRACE_SESSION TRACE_SOUND(1, 1, 0) TRACE_START(1, 5) TRACE_END "{\"type\":\"pla",
        TRACE_SESSION TRACE_SOUND(1, 1, 0)
            TRACE_START(1, 5) "{\"type\":\"dropped\",\"count\":5}\n" TRACE_END,
        TRACE_SESSION TRACE_SOUND(1, 1, 0) TRACE_START(1, 5) TRACE_START(2, 900) TRACE_END};
    for (size_t i = 0; i < sizeof unchecked / sizeof *unchecked; i++)
        assert_string_equal(
            text_at(ASK_THOCK(3, "trace", save_trace(unchecked[i]), "--max-late", "0"), "gate"),
            "unchecked");
}

static void an_estimated_start_near_the_limit_is_too_close(void **state)
{
    (void)state;
    const char *path = save_trace(TRACE_SESSION TRACE_SOUND(
        1, 1, 0) "{\"type\":\"audio_start\",\"voice\":1,\"at_ms\":45,\"estimated\":true}\n"
                 "{\"type\":\"end\",\"mix_block_ms\":10}\n");
    assert_string_equal(text_at(ASK_THOCK(3, "trace", path, "--max-late", "0"), "gate"),
                        "too_close");
    ASK_THOCK(0, "trace", path, "--max-late", "1");
    ASK_THOCK(0, "trace", path, "--max-late", "0", "--late-ms", "56");
}

/* The first event of this phase, and of this name if one is given. */
static json_t *find_event(json_t *events, const char *phase, const char *name)
{
    for (size_t i = 0; i < json_array_size(events); i++) {
        json_t *event = json_array_get(events, i);
        if (strcmp(text_at(event, "ph"), phase) == 0 &&
            (!name || strcmp(text_at(event, "name"), name) == 0))
            return event;
    }
    require(false, "no event of phase %s", phase);
    return NULL;
}

static void perfetto_has_an_arrow_from_plan_to_callback(void **state)
{
    (void)state;
    const char *out = scratch_path("timeline.json");
    ASK_THOCK(0, "trace", save_trace(TRACE_OF_A_BLOCKED_STEP), "--perfetto", out);
    json_t *root = json_load_file(out, 0, NULL), *events = json_at(root, "traceEvents");
    json_t *tail = find_event(events, "s", NULL), *head = find_event(events, "f", NULL);
    assert_near(number_at(tail, "ts"), 46500, 0);
    assert_near(number_at(head, "ts"), 1166500, 0);
    assert_near(number_at(head, "id"), number_at(tail, "id"), 0);
    assert_near(number_at(find_event(events, "X", "step (late)"), "tid"), number_at(tail, "tid"),
                0);
    assert_near(number_at(find_event(events, "X", "path_wait"), "dur"), 1137600, 0);
    assert_near(number_at(find_event(events, "e", "queue"), "ts"), 1165800, 0);
    json_decref(root);
}

static void perfetto_never_costs_the_trace(void **state)
{
    (void)state;
    const char *path = save_trace(TRACE_OF_A_BLOCKED_STEP);
    ASK_THOCK(2, "trace", path, "--perfetto", scratch_path("./trace.jsonl"));
    ASK_THOCK(1, "trace", path, "--perfetto", scratch_path(""));
    assert_contains(
        text_at(ASK_THOCK(1, "trace", path, "--perfetto", "/dev/full"), "error.message"), "space");
    ASK_THOCK(0, "trace", path);
}

static void names_stay_text_and_doubts_are_shown(void **state)
{
    (void)state;
    const char *out = scratch_path("odd.json");
    const char *path =
        save_trace("{'type':'session','format':1,'simulated':true,'args':['\\u001b[2J']}\n"
                   "{'type':'planned','job':1,'kind':'a\\n\\u001b\\'%s','voice':1,'at_ms':-5}\n"
                   "{'type':'audio_start','voice':1,'at_ms':90,'estimated':true}\n");
    process_result run = RUN_THOCK("trace", path, "--perfetto", out);
    assert_null(strchr(run.out, '\x1b'));
    assert_contains(run.out, "a??\"%s job 1 started an estimated 95.0 ms");
    assert_contains(run.out, "simulated");
    assert_string_equal(text_at(ASK_THOCK(0, "trace", path), "kinds.0.kind"), "a\n\x1b\"%s");

    json_t *root = json_load_file(out, 0, NULL);
    assert_near(number_at(find_event(json_at(root, "traceEvents"), "s", NULL), "ts"), 0, 0);
    json_decref(root);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_text_names_the_blocker_and_its_wait),
        cmocka_unit_test(a_sound_on_time_at_the_mixer_is_not_cleared),
        cmocka_unit_test(perfetto_replaces_only_its_own_file),
        cmocka_unit_test(json_carries_the_timelines),
        cmocka_unit_test(the_gate_counts_late_and_missing_sounds),
        cmocka_unit_test(an_estimated_start_near_the_limit_is_too_close),
        cmocka_unit_test(perfetto_has_an_arrow_from_plan_to_callback),
        cmocka_unit_test(perfetto_never_costs_the_trace),
        cmocka_unit_test(names_stay_text_and_doubts_are_shown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
