#include "calib/os/clock.h"
#include "calib/os/thread.h"
#include "calib/support/units.h"
#include "measure/trace/log.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <thock/trace.h>
#include <unistd.h>

#define PATH scratch_path("run.jsonl")

static thock_trace *open_trace(thock_trace_config config)
{
    thock_trace *trace;
    thock_error error;
    require(thock_trace_open(PATH, &config, &trace, &error) == THOCK_OK, "%s", error.message);
    return trace;
}

static thock_log read_back(void)
{
    thock_log log;
    thock_error error;
    require(thock_log_read_file(PATH, &log, &error) == THOCK_OK, "%s", error.message);
    return log;
}

static thock_log close_and_read(thock_trace *trace)
{
    assert_int_equal(thock_trace_close(trace, NULL), THOCK_OK);
    return read_back();
}

static void given_times_come_back(void **state)
{
    (void)state;
    const char *args[] = {"--level", "a \"b\"\n"};
    thock_trace *trace = open_trace(
        (thock_trace_config){.args = args, .arg_count = 2, .driver = "JACK", .simulated = true});
    int64_t plan_ns = thock_now_ns() - 5 * NS_PER_S; /* before the trace was opened */
    thock_trace_audio_start_at(trace, -3, plan_ns + ns_from_ms(1120.25));
    thock_trace_plan_at(trace, INT64_MAX, "step", -3, plan_ns);
    thock_trace_add_stage(trace, &(thock_trace_stage){.job = INT64_MAX,
                                                      .name = "acoustic",
                                                      .thread = "planner",
                                                      .start_ns = plan_ns + NS_PER_MS,
                                                      .end_ns = plan_ns + 3 * NS_PER_MS,
                                                      .cpu_ns = ns_from_ms(0.4),
                                                      .has_cpu_time = true});
    thock_log log = close_and_read(trace);

    assert_string_equal(log.session.args[1], args[1]);
    assert_string_equal(log.session.driver, "JACK");
    assert_near(log.session.cores, thock_os_core_count(), 0);
    assert_true(log.session.load_before >= 0 && log.session.load_after >= 0);
    assert_true(log.session.simulated && log.session.ended);
    assert_true(log.job_count == 1 && log.jobs->id == INT64_MAX && log.jobs->stage_count == 1);
    assert_near(thock_log_delay_ms(log.jobs), 1120.25, 0.0011);
    assert_near(thock_log_wall_ms(log.stages), 2, 0.0011);
    assert_near(log.stages->cpu_ms, 0.4, 0);
    assert_string_equal(log.stages->thread->text, "planner");
    thock_log_free(&log);
}

static void a_wait_takes_wall_time_and_work_takes_cpu_time(void **state)
{
    (void)state;
    thock_trace *trace = open_trace((thock_trace_config){0});
    thock_trace_plan(trace, 1, "hearing", THOCK_TRACE_NO_VOICE);
    thock_trace_span queue = thock_trace_begin(trace, 1, "queue", NULL);
    thock_trace_end(trace, &queue);
    thock_trace_span flood = thock_trace_begin(trace, 1, "flood", "planner");
    for (int64_t until_ns = thock_os_thread_cpu_ns() + 20 * NS_PER_MS;
         thock_os_thread_cpu_ns() < until_ns;)
        continue;
    thock_trace_span wait = thock_trace_begin_wait(trace, &flood, "path_wait");
    thock_os_sleep_ms(60);
    thock_trace_end(trace, &wait);
    thock_trace_end(trace, &flood);
    thock_log log = close_and_read(trace);

    assert_true(log.stage_count == 3 && !log.jobs->is_sound);
    assert_true(isnan(log.stages[0].cpu_ms) && !log.stages[0].thread);
    assert_true(log.stages[1].cpu_ms >= 20 && thock_log_wall_ms(&log.stages[1]) >= 80);
    assert_true(log.stages[2].cpu_ms < 20 && thock_log_wall_ms(&log.stages[2]) >= 59.99);
    assert_ptr_equal(log.stages[2].within, log.stages[1].name);
    assert_ptr_equal(log.stages[2].thread, log.stages[1].thread);
    thock_log_free(&log);
}

static void any_name_leaves_a_readable_file(void **state)
{
    (void)state;
    static const struct {
        const char *given, *kept;
    } cases[] = {
        {"\"\\\n\x01", "\"\\\n\x01"},
        {"caf\xe9", "caf\xc3\xa9"},
        {NULL, "unnamed"},
        {"", "unnamed"},
        {"0123456789012345678901234567890123456789012345\xc3\xa9",
         "0123456789012345678901234567890123456789012345"},
    };
    size_t count = sizeof cases / sizeof *cases;
    thock_trace *trace = open_trace((thock_trace_config){0});
    for (size_t i = 0; i < count; i++)
        thock_trace_plan(trace, (int64_t)i, cases[i].given, 1);
    thock_trace_add_stage(trace, &(thock_trace_stage){.start_ns = 9000000, .end_ns = 1});
    thock_log log = close_and_read(trace);
    for (size_t i = 0; i < count; i++)
        assert_string_equal(log.jobs[i].kind->text, cases[i].kept);
    assert_near(thock_log_wall_ms(log.stages), 0, 0);
    thock_log_free(&log);
}

static void every_stamp_is_written_or_counted(void **state)
{
    (void)state;
    enum { STAMPS = 20000 };
    thock_trace *trace = open_trace((thock_trace_config){.capacity_stamps = 1});
    for (int job = 0; job < STAMPS; job++)
        thock_trace_plan(trace, job, "step", job);
    size_t dropped = thock_trace_dropped(trace);
    thock_log log = close_and_read(trace);
    assert_true(dropped > 0);
    assert_near(log.session.dropped_stamps, dropped, 0);
    assert_int_equal(log.job_count + dropped, STAMPS);
    thock_log_free(&log);
}

static void a_trace_that_is_off_stamps_nothing(void **state)
{
    (void)state;
    thock_trace_plan(NULL, 1, "step", 1);
    thock_trace_span span = thock_trace_begin(NULL, 1, "acoustic", "planner");
    thock_trace_span wait = thock_trace_begin_wait(NULL, &span, "lock");
    thock_trace_end(NULL, &wait);
    thock_trace_audio_start(NULL, 1);
    assert_int_equal(thock_trace_dropped(NULL), 0);
    assert_int_equal(thock_trace_close(NULL, NULL), THOCK_OK);

    thock_trace *trace = open_trace((thock_trace_config){0});
    thock_trace_end(trace, &span);
    thock_log log = close_and_read(trace);
    assert_int_equal(log.stage_count, 0);
    thock_log_free(&log);
}

static int status_of_child(void (*run)(const char *path))
{
    const char *path = PATH;
    pid_t child = fork();
    require(child >= 0, "cannot fork");
    if (child == 0)
        run(path);
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

static void stamp_and_crash(const char *path)
{
    thock_trace *trace;
    if (thock_trace_open(path, NULL, &trace, NULL) != THOCK_OK)
        _exit(1);
    thock_trace_plan(trace, 1, "step", 7);
    thock_trace_audio_start(trace, 7);
    for (int poll = 0; poll < 1000 && !strstr(read_whole_file(path, NULL), "audio_start"); poll++)
        thock_os_sleep_ms(10);
    (void)raise(SIGKILL);
}

static void a_crash_leaves_a_readable_trace(void **state)
{
    (void)state;
    int status = status_of_child(stamp_and_crash);
    assert_true(WIFSIGNALED(status));
    thock_log log = read_back();
    assert_true(log.job_count == 1 && thock_log_delay_ms(log.jobs) >= 0 && !log.session.ended);
    thock_log_free(&log);
}

static void run_out_of_room(const char *path)
{
    enum { ROOM_BYTES = 1000 };
    thock_trace *trace;
    thock_error error;
    (void)signal(SIGXFSZ, SIG_IGN);
    if (setrlimit(RLIMIT_FSIZE, &(struct rlimit){ROOM_BYTES, ROOM_BYTES}) != 0 ||
        thock_trace_open(path, NULL, &trace, NULL) != THOCK_OK)
        _exit(1);
    for (int job = 0; job < ROOM_BYTES; job++)
        thock_trace_plan(trace, job, "step", job);
    bool told = thock_trace_close(trace, &error) == THOCK_IO_ERROR &&
                strstr(error.message, "Free some space");
    _exit(told ? 0 : 1);
}

static void a_file_that_cannot_be_written_is_an_error(void **state)
{
    (void)state;
    thock_trace *trace;
    thock_error error;
    assert_int_equal(thock_trace_open("/dev/full", NULL, &trace, &error), THOCK_IO_ERROR);
    assert_null(trace);
    assert_int_equal(thock_trace_open(scratch_path(""), NULL, &trace, &error), THOCK_IO_ERROR);
    assert_contains(error.message, "folder");
    assert_int_equal(
        thock_trace_open(PATH, &(thock_trace_config){.capacity_stamps = SIZE_MAX}, &trace, NULL),
        THOCK_BAD_ARGUMENT);
    assert_int_equal(status_of_child(run_out_of_room), 0);
}

static void cpu_time_is_left_out_unless_it_was_measured(void **state)
{
    (void)state;
    thock_trace *trace = open_trace((thock_trace_config){.skip_cpu_time = true});
    thock_trace_plan(trace, 1, "step", 1);
    thock_trace_span span = thock_trace_begin(trace, 1, "skipped", "planner");
    thock_trace_end(trace, &span);
    thock_trace_add_stage(
        trace,
        &(thock_trace_stage){.job = 1, .name = "unread", .thread = "planner", .cpu_ns = NS_PER_S});
    thock_log log = close_and_read(trace);
    assert_true(log.stage_count == 2 && isnan(log.stages[0].cpu_ms) && isnan(log.stages[1].cpu_ms));
    thock_log_free(&log);
}

static void the_default_buffer_takes_a_burst_and_the_header_dates_the_trace(void **state)
{
    (void)state;
    int64_t before_ns = thock_now_ns();
    thock_trace *trace = open_trace((thock_trace_config){0});
    int64_t after_ns = thock_now_ns();
    for (int job = 0; job < 16384; job++)
        thock_trace_plan(trace, job, "step", job);
    assert_int_equal(thock_trace_dropped(trace), 0);
    assert_int_equal(thock_trace_close(trace, NULL), THOCK_OK);

    const char *key = "\"origin_s\":", *text = read_whole_file(PATH, &(size_t){0});
    assert_contains(text, key);
    assert_near(strtod(strstr(text, key) + strlen(key), NULL), s_from_ns(before_ns),
                s_from_ns(after_ns - before_ns) + 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(given_times_come_back),
        cmocka_unit_test(a_wait_takes_wall_time_and_work_takes_cpu_time),
        cmocka_unit_test(any_name_leaves_a_readable_file),
        cmocka_unit_test(every_stamp_is_written_or_counted),
        cmocka_unit_test(a_trace_that_is_off_stamps_nothing),
        cmocka_unit_test(a_crash_leaves_a_readable_trace),
        cmocka_unit_test(a_file_that_cannot_be_written_is_an_error),
        cmocka_unit_test(cpu_time_is_left_out_unless_it_was_measured),
        cmocka_unit_test(the_default_buffer_takes_a_burst_and_the_header_dates_the_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
