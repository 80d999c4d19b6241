/* The real window on a real X server and a real JACK stream, with a robot at the keys. */
#include "calib/os/clock.h"
#include "tests/support/cable.h"
#include "tests/support/desktop.h"
#include "tests/support/lab.h"
#include "tests/support/robot_player.h"
#include "tests/support/test.h"

enum { RATE = 48000, PERIOD_FRAMES = 1024, SOUND_DELAY_MS = 140 };
enum { READING_MS = 1500, EXIT_LIMIT_S = 15 };

static process *start_lab(void)
{
    lab_start_display(800, 600);
    process *jack = lab_start_jack(RATE, PERIOD_FRAMES);
    cable_plug((cable_path){.delay_frames = SOUND_DELAY_MS * RATE / 1000.0});
    return jack;
}

static void lost_focus_pauses_and_escape_saves_nothing(void **state)
{
    (void)state;
    start_lab();
    process thock = START_THOCK("screen", "--step", "dial", "--device", "cable", "--profile",
                                "unsaved", "--json");
    desktop_find_window();
    robot_press_on("(running)", "Right");
    desktop_set_focus(false);
    desktop_wait_for("(paused)");
    desktop_set_focus(true);
    robot_press_on("(running)", "Escape");
    json_t *answer = answer_of(process_wait(&thock, EXIT_LIMIT_S), 3);
    assert_string_equal(text_at(answer, "error.code"), "cancelled");
    ASK_THOCK(1, "profile", "show", "unsaved");
}

static void a_lost_device_pauses_the_guided_way(void **state)
{
    (void)state;
    process *jack = start_lab();
    process thock = START_THOCK("--device", "cable", "--profile", "kept");
    desktop_find_window();
    robot_press_on("Home", "Return");
    robot_press_on("Add", "Down");
    desktop_press("Return");
    robot_press_on("Output", "Return");
    robot_press_on("Microphone", "Return");
    robot_press_on("Button", "space");
    desktop_press("space");
    robot_press_on("Sound (ready)", "space");
    desktop_wait_for("(running)");
    cable_unplug();
    process_stop(jack);
    robot_press_on("Sound (paused)", "Escape");
    robot_press_on("Home", "Escape");
    assert_int_equal(process_wait(&thock, EXIT_LIMIT_S).exit_code, 0);
}

static void the_clocks_view_obeys_its_keys_and_the_mouse(void **state)
{
    (void)state;
    start_lab();
    process thock = START_THOCK("screen", "--step", "clocks", "--device", "cable", "--json");
    desktop_find_window();
    robot_press_on("Clocks", "2");
    thock_os_sleep_ms(2 * READING_MS);
    desktop_click(0.85, 0.16); /* the fourth tab */
    desktop_press("Left");
    thock_os_sleep_ms(2 * READING_MS);
    desktop_press("Return");
    json_t *answer = answer_of(process_wait(&thock, EXIT_LIMIT_S), 0);
    assert_near(number_at(answer, "dial_ms"), -1, 0);
    json_t *clocks = json_at(answer, "clocks");
    json_t *last = json_array_get(clocks, json_array_size(clocks) - 1);
    assert_string_equal(text_at(json_array_get(clocks, json_array_size(clocks) - 2), "name"),
                        "render");
    assert_string_equal(text_at(last, "name"), "audio");
    assert_near(number_at(last, "hardware_ms.median"),
                SOUND_DELAY_MS + 1000.0 * PERIOD_FRAMES / RATE, 0.1);
}

static void the_window_can_shrink_while_a_frame_is_painted(void **state)
{
    (void)state;
    enum { RESIZES = 100, LONGEST_GAP_MS = 23 };
    lab_start_display(800, 600);
    process thock = START_THOCK("screen", "--step", "dial", "--device", "virtual", "--json");
    desktop_find_window();
    desktop_wait_for("(running)");
    for (unsigned turn = 0; turn < RESIZES; turn++) {
        desktop_resize(turn % 2 ? 300 : 1600, turn % 2 ? 200 : 1000);
        thock_os_sleep_ms(1 + turn % LONGEST_GAP_MS);
    }
    desktop_press("Return");
    assert_near(number_at(answer_of(process_wait(&thock, EXIT_LIMIT_S), 0), "dial_ms"), 0, 0);
}

static void with_no_display_a_bare_thock_runs_clocks(void **state)
{
    (void)state;
    assert_string_equal(text_at(ASK_THOCK(1, "screen"), "error.code"), "no_display");
    process_result bare = RUN_THOCK("--device", "virtual", "--clicks", "2", "--json");
    assert_contains(bare.err, "no display");
    assert_string_equal(text_at(answer_of(bare, 0), "command"), "clocks");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_no_display_a_bare_thock_runs_clocks),
        DESKTOP_TEST(the_clocks_view_obeys_its_keys_and_the_mouse),
        DESKTOP_TEST(the_window_can_shrink_while_a_frame_is_painted),
        DESKTOP_TEST(lost_focus_pauses_and_escape_saves_nothing),
        DESKTOP_TEST(a_lost_device_pauses_the_guided_way),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
