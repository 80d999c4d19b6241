/* Builds the example game against the installed library. A robot that hears it through a delay
 * calibrates, and then plays. */
#include "calib/os/clock.h"
#include "calib/support/summary.h"
#include "calib/support/units.h"
#include "tests/support/installed.h"
#include "tests/support/lab.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <X11/extensions/XTest.h>
#include <X11/keysym.h>

enum { RATE = 48000, SILENCE_FRAMES = 2000, CHUNK_FRAMES = 256, NOTES = 15, PATIENCE_S = 120 };
static const double DELAY_MS = 150;

/* The file is written a block or two after the mix, and a frame passes before the key is read. */
static const double MOST_HANDLING_MS = 45;

typedef struct {
    const process *game;
    FILE *sound;
    size_t silent_frames;
    int64_t deadline_ns;
    Display *display;
} game_robot;

static void press(game_robot *robot, KeySym key)
{
    XTestFakeKeyEvent(robot->display, XKeysymToKeycode(robot->display, key), True, 0);
    XTestFakeKeyEvent(robot->display, XKeysymToKeycode(robot->display, key), False, 0);
    XFlush(robot->display);
}

/* Listens to one more chunk, and taps if a click starts in it. */
static bool tap_along(game_robot *robot)
{
    require(thock_now_ns() < robot->deadline_ns && process_is_running(robot->game),
            "the game has stopped");
    float chunk[CHUNK_FRAMES];
    clearerr(robot->sound);
    size_t frames = fread(chunk, sizeof *chunk, CHUNK_FRAMES, robot->sound);
    if (frames == 0)
        thock_os_sleep_ms(1);
    bool has_click = false;
    for (size_t i = 0; i < frames; i++) {
        has_click |= chunk[i] != 0 && robot->silent_frames > SILENCE_FRAMES;
        robot->silent_frames = chunk[i] == 0 ? robot->silent_frames + 1 : 0;
    }
    if (has_click) {
        thock_os_sleep_ms(DELAY_MS);
        press(robot, XK_space);
    }
    return has_click;
}

static void a_robot_150_ms_late_calibrates_and_is_then_on_time(void **state)
{
    (void)state;
    with_installed("cmake -S $PREFIX/share/doc/thock/examples/rhythm -B game -G Ninja "
                   "-DCMAKE_PREFIX_PATH=$PREFIX && cmake --build game && touch sound.raw out.txt");
    const char *out_path = scratch_path("out.txt");
    setenv("SDL_AUDIODRIVER", "disk", 1);
    setenv("SDL_DISKAUDIOFILE", scratch_path("sound.raw"), 1);
    setenv("SDL_RENDER_DRIVER", "software", 1);
    setenv("SDL_FRAMEBUFFER_ACCELERATION", "0", 1);
    setenv("XDG_DATA_HOME", scratch_path("data"), 1);
    lab_start_display(640, 400);

    process game =
        START("sh", "-c", "exec stdbuf -oL \"$0\" >\"$1\"", scratch_path("game/rhythm"), out_path);
    game_robot robot = {&game, fopen(scratch_path("sound.raw"), "rb"), 0,
                        thock_now_ns() + PATIENCE_S * NS_PER_S, XOpenDisplay(NULL)};
    FILE *out = fopen(out_path, "r");
    assert_true(robot.sound && robot.display && out);
    char line[1024];
    for (; !fgets(line, sizeof line, out); clearerr(out))
        tap_along(&robot);
    assert_contains(line, "Sound: +");
    double offset_ms = strtod(strchr(line, '+'), NULL);

    press(&robot, XK_Escape); /* past the step for the eye */
    double errors_ms[NOTES];
    for (size_t hits = 0; hits < NOTES; clearerr(out)) {
        tap_along(&robot);
        if (fgets(line, sizeof line, out) && strstr(line, " ms"))
            errors_ms[hits++] = strtod(strchr(line, ' '), NULL);
    }
    press(&robot, XK_Escape);
    assert_int_equal(process_wait(&game, PATIENCE_S).exit_code, 0);
    XCloseDisplay(robot.display);
    (void)fclose(robot.sound);
    (void)fclose(out);

    double error_ms = thock_median(errors_ms, NOTES);
    print_message("offset %.0f ms, median hit %+.0f ms\n", offset_ms, error_ms);
    assert_near(offset_ms, DELAY_MS + MOST_HANDLING_MS / 2 - 10, MOST_HANDLING_MS / 2 + 10);
    assert_near(error_ms, 0, 15);
    assert_near(strtod(read_whole_file(scratch_path("data/thock/rhythm/offsets.txt"), NULL), NULL),
                offset_ms, 0.55);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIVE_TEST(a_robot_150_ms_late_calibrates_and_is_then_on_time)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
