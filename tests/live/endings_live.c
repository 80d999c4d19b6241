/* Every live command ends alike: done, interrupted or lost. */
#include "calib/os/clock.h"
#include "calib/support/array.h"
#include "calib/support/units.h"
#include "tests/support/cable.h"
#include "tests/support/lab.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <signal.h>
#include <sys/stat.h>

static void plug(cable_path path)
{
    lab_start_jack(48000, 512);
    cable_plug(path);
}

static void wait_for_sound(process *thock, double longer_ms)
{
    while (cable_peak() == 0 && process_is_running(thock))
        thock_os_sleep_ms(5);
    thock_os_sleep_ms(longer_ms);
}

static json_t *answer_after(int signal_number, pid_t target, process *thock, int exit_code)
{
    assert_int_equal(kill(target, signal_number), 0);
    return answer_of(process_wait(thock, 5), exit_code);
}

static void ctrl_c_before_an_answer_gives_no_number(void **state)
{
    (void)state;
    plug((cable_path){.delay_frames = 100, .cut = true, .noise_rms = 1e-3});
    process thock = START_THOCK("measure", "--device", "cable", "--json");
    wait_for_sound(&thock, 0);
    json_t *answer = answer_after(SIGINT, thock.id, &thock, 3);
    assert_string_equal(text_at(answer, "error.code"), "cancelled");
    assert_null(json_at(answer, "round_trip_ms"));
}

static void ctrl_c_gives_the_clicks_so_far(void **state)
{
    (void)state;
    plug((cable_path){.delay_frames = 480});
    process thock = START_THOCK("clocks", "--device", "cable", "--clicks", "500", "--json");
    wait_for_sound(&thock, 500);
    json_t *answer = answer_after(SIGTERM, thock.id, &thock, 0);
    assert_true(has_warning(answer, "interrupted"));
    assert_near(number_at(answer, "clocks.0.scheduled"), 3, 1);
}

static void ctrl_c_gives_the_soak_so_far_but_passes_no_gate(void **state)
{
    (void)state;
    process plain = START_THOCK("soak", "--device", "virtual", "--seconds", "3600", "--json");
    process gated = START_THOCK("soak", "--device", "virtual", "--seconds", "3600",
                                "--max-glitches", "1000", "--json");
    thock_os_sleep_ms(2000);
    json_t *answer = answer_after(SIGINT, plain.id, &plain, 0);
    assert_true(json_is_true(json_at(answer, "ended_early")));
    assert_near(number_at(answer, "duration_s"), 1.7, 0.5);
    answer = answer_after(SIGINT, gated.id, &gated, 3);
    assert_contains(text_at(answer, "error.message"), "--max-glitches");
}

static void a_stretch_that_was_not_heard_passes_no_gate(void **state)
{
    (void)state;
    plug((cable_path){.delay_frames = 480, .noise_rms = 1e-3});
    process thock = START_THOCK("measure", "--device", "cable", "--seconds", "3.5", "--max-ms",
                                "100", "--json");
    wait_for_sound(&thock, 1500);
    cable_unplug();
    assert_contains(text_at(answer_of(process_wait(&thock, 10), 3), "error.message"), "--max-ms");
}

/* A pipe that nobody writes to stands in for a file that takes minutes. */
static void the_first_signal_stops_a_command_that_reads_a_file(void **state)
{
    (void)state;
#ifdef __SANITIZE_THREAD__
    skip(); /* ThreadSanitizer holds a signal back while its thread waits in fopen */
#endif
    const char *pipe = scratch_path("pipe");
    assert_int_equal(mkfifo(pipe, 0600), 0);
    process readers[] = {START_THOCK("trace", pipe, "--json"), START_THOCK("taps", pipe, "--json")};
    thock_os_sleep_ms(300);
    for (size_t i = 0; i < THOCK_COUNT(readers); i++)
        assert_string_equal(
            text_at(answer_after(i ? SIGINT : SIGTERM, readers[i].id, &readers[i], 3),
                    "error.code"),
            "cancelled");
}

static void a_dead_server_fails_every_command_and_gate(void **state)
{
    (void)state;
    process *server = lab_start_jack(48000, 512);
    cable_plug((cable_path){.delay_frames = 480});
    process soak = START_THOCK("soak", "--device", "cable", "--seconds", "600", "--max-glitches",
                               "1000", "--json");
    process clocks = START_THOCK("clocks", "--device", "system", "--clicks", "500", "--json");
    wait_for_sound(&soak, 1500);
    json_t *answer = answer_after(SIGKILL, server->id, &soak, 1);
    assert_contains(text_at(answer, "error.message"), "The JACK server has stopped");
    assert_string_equal(text_at(answer_of(process_wait(&clocks, 5), 1), "error.code"),
                        "device_lost");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIVE_TEST(ctrl_c_before_an_answer_gives_no_number),
        LIVE_TEST(ctrl_c_gives_the_clicks_so_far),
        LIVE_TEST(ctrl_c_gives_the_soak_so_far_but_passes_no_gate),
        LIVE_TEST(a_stretch_that_was_not_heard_passes_no_gate),
        LIVE_TEST(the_first_signal_stops_a_command_that_reads_a_file),
        LIVE_TEST(a_dead_server_fails_every_command_and_gate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
