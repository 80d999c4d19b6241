/* The comparison without taps in a real window, on two cables of known delay. */
#include "calib/os/clock.h"
#include "calib/support/units.h"
#include "tests/support/cable.h"
#include "tests/support/desktop.h"
#include "tests/support/lab.h"
#include "tests/support/robot_player.h"
#include "tests/support/test.h"

#include <thock/time.h>

enum { RATE = 48000, PERIOD_FRAMES = 1024, EARBUDS_MS = 187, SPEAKERS_MS = 12 };
enum { PROMISED_S = 30, LOOK_EVERY_MS = 50, EXIT_LIMIT_S = 15 };

static void measure_through(double delay_ms)
{
    desktop_wait_for("Compare: listen");
    cable_unplug();
    cable_plug((cable_path){.delay_frames = frames_from_ms(delay_ms, RATE), .noise_rms = 1e-3});
    desktop_press("Return");
    int64_t began_ns = thock_now_ns();
    for (; desktop_shows("Compare: listen"); thock_os_sleep_ms(LOOK_EVERY_MS))
        require(thock_now_ns() - began_ns < PROMISED_S * NS_PER_S, "no result within the time");
}

static void two_outputs_are_saved_with_their_true_difference(void **state)
{
    (void)state;
    lab_start_display(800, 600);
    lab_start_jack(RATE, PERIOD_FRAMES);
    cable_plug((cable_path){.delay_frames = PERIOD_FRAMES});
    process thock = START_THOCK("--device", "cable", "--json");
    desktop_find_window();
    robot_press_on("Home", "Up");
    desktop_press("Return");
    robot_press_on("Compare: microphone", "Return");
    robot_press_on("Compare: output", "Return");
    measure_through(EARBUDS_MS);
    robot_press_on("Compare: output", "Up"); /* it suggests the output after the first */
    desktop_press("Return");
    measure_through(SPEAKERS_MS);
    robot_press_on("Compare: result", "Return");
    robot_press_on("Switch", "Escape");
    robot_press_on("Home", "Escape");
    answer_of(process_wait(&thock, EXIT_LIMIT_S), 0);

    assert_near(number_at(ASK_THOCK(0, "profile", "show", "Earbuds"), "round_trip_ms") -
                    number_at(ASK_THOCK(0, "profile", "show", "Speakers"), "round_trip_ms"),
                EARBUDS_MS - SPEAKERS_MS, 0.1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DESKTOP_TEST(two_outputs_are_saved_with_their_true_difference)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
