/* The real window on a real X server, played by a robot that hears a real JACK stream. */
#include "calib/os/clock.h"
#include "tests/support/cable.h"
#include "tests/support/desktop.h"
#include "tests/support/lab.h"
#include "tests/support/robot_player.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

enum { RATE = 48000, PERIOD_FRAMES = 1024, SOUND_DELAY_MS = 140, SIGHT_DELAY_MS = 60 };
enum { READING_MS = 1500, EXIT_LIMIT_S = 15 };

/* A loaded machine makes the robot a little late, never early. */
static const double ROBOT_MS = 8;

static process *start_lab(void)
{
    lab_start_display(800, 600);
    process *jack = lab_start_jack(RATE, PERIOD_FRAMES);
    cable_plug((cable_path){.delay_frames = SOUND_DELAY_MS * RATE / 1000.0});
    return jack;
}

static void press_on(const char *page, const char *key)
{
    desktop_wait_for(page);
    desktop_press(key);
}

static void read_and_go_on(const char *page)
{
    desktop_wait_for(page);
    thock_os_sleep_ms(READING_MS);
    desktop_press("Return");
}

static void walk_through_the_steps(void)
{
    press_on("Sound (ready)", "space");
    robot_tap_to_clicks();
    read_and_go_on("Sound (finished)");
    press_on("Sight (ready)", "space");
    robot_tap_to_marker(SIGHT_DELAY_MS);
    read_and_go_on("Sight (finished)");
    for (int turn = 0; turn < 5; turn++)
        press_on("Dial (running)", "Right");
    desktop_press("Return");
    press_on("Check (ready)", "space");
    robot_tap_to_clicks();
    read_and_go_on("Check (finished)");
}

static void the_whole_way_leads_from_home_to_a_game(void **state)
{
    (void)state;
    const char *game = scratch_write_text(".itgmania/Save/Preferences.ini",
                                          "[Options]\nGlobalOffsetSeconds=0.000000\n"
                                          "VisualDelaySeconds=0.000000\nTheme=default\n");
    start_lab();
    process thock = START_THOCK("--device", "cable", "--marker", "--json");
    desktop_find_window();
    press_on("thock - Home", "Return");
    press_on("Output", "Return");
    press_on("Microphone", "Return");
    walk_through_the_steps();
    press_on("Result", "Return");
    press_on("Name", "d");
    desktop_press("e");
    desktop_press("n");
    desktop_press("Return");
    press_on("Games", "Return");
    read_and_go_on("Change");
    desktop_press("Escape");
    press_on("Games", "Escape");
    press_on("Home", "Escape");
    assert_string_equal(text_at(answer_of(process_wait(&thock, EXIT_LIMIT_S), 0), "name"), "den");

    json_t *saved = ASK_THOCK(0, "profile", "show", "den");
    assert_near(number_at(saved, "audio_ms"), SOUND_DELAY_MS, ROBOT_MS);
    assert_near(number_at(saved, "video_ms"), SIGHT_DELAY_MS - 5, ROBOT_MS);
    assert_string_equal(text_at(saved, "video_method"), "dial");
    assert_contains(read_whole_file(game, NULL), "GlobalOffsetSeconds=-0.1");
}

static void lost_focus_pauses_and_escape_saves_nothing(void **state)
{
    (void)state;
    start_lab();
    process thock = START_THOCK("screen", "--step", "dial", "--device", "cable", "--profile",
                                "unsaved", "--json");
    desktop_find_window();
    press_on("(running)", "Right");
    desktop_set_focus(false);
    desktop_wait_for("(paused)");
    desktop_set_focus(true);
    press_on("(running)", "Escape");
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
    press_on("Home", "Return");
    press_on("Output", "Return");
    press_on("Microphone", "Return");
    press_on("Sound (ready)", "space");
    desktop_wait_for("(running)");
    cable_unplug();
    process_stop(jack);
    press_on("Sound (paused)", "Escape");
    press_on("Home", "Escape");
    assert_int_equal(process_wait(&thock, EXIT_LIMIT_S).exit_code, 0);
}

static void the_clocks_view_obeys_its_keys_and_the_mouse(void **state)
{
    (void)state;
    start_lab();
    process thock = START_THOCK("screen", "--step", "clocks", "--device", "cable", "--json");
    desktop_find_window();
    press_on("Clocks", "2");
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
        DESKTOP_TEST(the_whole_way_leads_from_home_to_a_game),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
