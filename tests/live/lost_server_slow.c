/* A server that hangs is only known by the seconds that pass, so these are slow. */
#include "calib/os/clock.h"
#include "tests/support/lab.h"
#include "tests/support/test.h"

#include <signal.h>

static void lose(process *server, const char *device, int signal_number, const char *reason)
{
    process thock = START_THOCK("clocks", "--device", device, "--clicks", "500", "--json");
    thock_os_sleep_ms(4000);
    assert_int_equal(kill(server->id, signal_number), 0);
    json_t *answer = answer_of(process_wait(&thock, 7), 1);
    assert_string_equal(text_at(answer, "error.code"), "device_lost");
    assert_contains(text_at(answer, "error.message"), reason);
    (void)lab_stop(NULL);
}

static void a_server_that_dies_or_hangs_is_an_error_within_seconds(void **state)
{
    (void)state;
    lose(lab_start_pulseaudio(), "pulse", SIGKILL, "The sound server has stopped");
    lose(lab_start_pulseaudio(), "pulse", SIGSTOP, "has not responded");
    lose(lab_start_jack(48000, 512), "system", SIGSTOP, "has not responded");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIVE_TEST(a_server_that_dies_or_hangs_is_an_error_within_seconds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
