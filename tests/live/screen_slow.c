/* The whole calibration in a real window, played by a robot that hears a real JACK stream. */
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

static void read_and_go_on(const char *page)
{
    desktop_wait_for(page);
    thock_os_sleep_ms(READING_MS);
    desktop_press("Return");
}

static void walk_through_the_steps(void)
{
    robot_press_on("Button", "space");
    desktop_press("space");
    robot_press_on("Sound (ready)", "space");
    robot_tap_to_clicks();
    read_and_go_on("Sound (finished)");
    robot_press_on("Sight (ready)", "space");
    robot_tap_to_marker(SIGHT_DELAY_MS);
    read_and_go_on("Sight (finished)");
    robot_press_on("Check (ready)", "Tab");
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
    robot_press_on("thock - Home", "Return");
    robot_press_on("Add", "Down");
    desktop_press("Return");
    robot_press_on("Output", "Return");
    robot_press_on("Microphone", "Return");
    walk_through_the_steps();
    robot_press_on("Result", "Return");
    read_and_go_on("Switch");
    desktop_press("Escape");
    robot_press_on("Home", "Escape");
    assert_string_equal(text_at(answer_of(process_wait(&thock, EXIT_LIMIT_S), 0), "name"), "cable");

    json_t *saved = ASK_THOCK(0, "profile", "show", "cable");
    assert_near(number_at(saved, "audio_ms"), SOUND_DELAY_MS, ROBOT_MS);
    assert_near(number_at(saved, "video_ms"), SIGHT_DELAY_MS, ROBOT_MS);
    assert_contains(read_whole_file(game, NULL), "GlobalOffsetSeconds=-0.1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {DESKTOP_TEST(the_whole_way_leads_from_home_to_a_game)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
