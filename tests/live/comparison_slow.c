/* The comparison without taps, in a real window on a desktop's PipeWire. */
#include "calib/os/clock.h"
#include "calib/support/units.h"
#include "tests/support/desktop.h"
#include "tests/support/lab.h"
#include "tests/support/robot_player.h"
#include "tests/support/test.h"

#include <thock/time.h>

enum { BLOCK_FRAMES = 1024, PROMISED_S = 30, LOOK_EVERY_MS = 50, EXIT_LIMIT_S = 15 };

static void measure_the_output_in_focus(void)
{
    robot_press_on("Compare: output", "Return");
    robot_press_on("Compare: listen", "Return");
    int64_t began_ns = thock_now_ns();
    for (; desktop_shows("Compare: listen"); thock_os_sleep_ms(LOOK_EVERY_MS))
        require(thock_now_ns() - began_ns < PROMISED_S * NS_PER_S, "no result within the time");
}

static void earbuds_that_come_later_are_saved_with_their_true_difference(void **state)
{
    (void)state;
    lab_start_display(800, 600);
    lab_start_pipewire(BLOCK_FRAMES);
    process thock = START_THOCK("--json");
    desktop_find_window();
    desktop_wait_for("Home");
    lab_connect_earbuds();
    robot_press_on("Home", "Return");
    robot_press_on("Add", "Return");
    robot_press_on("Compare: microphone", "Return");
    robot_press_on("Compare: output", "Down");
    measure_the_output_in_focus();
    measure_the_output_in_focus();
    robot_press_on("Compare: result", "Return");
    robot_press_on("Switch", "Escape");
    robot_press_on("Follow", "Escape");
    robot_press_on("Home", "Escape");
    answer_of(process_wait(&thock, EXIT_LIMIT_S), 0);

    json_t *earbuds = ASK_THOCK(0, "profile", "show", LAB_EARBUDS);
    json_t *speakers = ASK_THOCK(0, "profile", "show", LAB_SPEAKERS);
    double margin_ms =
        number_at(earbuds, "round_trip_margin_ms") + number_at(speakers, "round_trip_margin_ms");
    double found_ms = number_at(earbuds, "round_trip_ms") - number_at(speakers, "round_trip_ms");
    print_message("%.2f ms, give or take %.2f\n", found_ms, margin_ms);
    assert_near(found_ms, LAB_EARBUDS_LATER_MS, margin_ms);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DESKTOP_TEST(earbuds_that_come_later_are_saved_with_their_true_difference)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
