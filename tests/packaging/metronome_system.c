/* Builds the example game against the installed library, and plays it. */
#include "calib/os/clock.h"
#include "calib/support/units.h"
#include "tests/support/installed.h"
#include "tests/support/lab.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <sys/stat.h>

enum { RATE = 48000, BEAT_FRAMES = 24000, BLOCK_FRAMES = 1024, SILENCE_FRAMES = 2000 };
enum { AUDIO_OFFSET_MS = 170, PRESSES = 9, PRESS_GAP_FRAMES = 9000, HANDLING_MS = 25 };
enum { PATIENCE_MS = 60000, POLL_MS = 5 };

/* Until the game has written so many frames. Returns how many it has. */
static size_t wait_for_frames(const char *sound_path, const process *game, size_t frames)
{
    for (int waited_ms = 0;; waited_ms += POLL_MS) {
        struct stat sound;
        if (stat(sound_path, &sound) == 0 && (size_t)sound.st_size >= frames * sizeof(float))
            return (size_t)sound.st_size / sizeof(float);
        require(waited_ms < PATIENCE_MS && process_is_running(game), "the game makes no sound");
        thock_os_sleep_ms(POLL_MS);
    }
}

/* A click that came exactly a beat after the one before. A busy machine may hold the game up past
 * a beat, so the caller cannot ask this of all. */
static size_t frame_of_a_beat(const char *sound_path)
{
    size_t bytes, silent_frames = 0, last_click = 0;
    const char *sound = read_whole_file(sound_path, &bytes);
    for (size_t frame = 0; frame < bytes / sizeof(float); frame++) {
        float sample;
        memcpy(&sample, sound + frame * sizeof sample, sizeof sample);
        if (sample != 0 && silent_frames > SILENCE_FRAMES) {
            if (last_click > 0 && frame - last_click == BEAT_FRAMES)
                return frame;
            last_click = frame;
        }
        silent_frames = sample == 0 ? silent_frames + 1 : 0;
    }
    fail_msg("no two clicks are a beat apart");
    return 0;
}

/* The length of the sound before and after a key was pressed. */
typedef struct {
    size_t before, after;
} press_frames;

static bool is_judged_rightly(press_frames press, size_t beat_frame, double error_ms)
{
    double middle = (double)(press.before + press.after) / 2 - (double)beat_frame;
    double reach = (double)(press.after - press.before) / 2 + BLOCK_FRAMES;
    double truth_ms = ms_from_frames(middle, RATE) - AUDIO_OFFSET_MS;
    return fabs(remainder(error_ms - truth_ms, ms_from_frames(BEAT_FRAMES, RATE))) <=
           ms_from_frames(reach, RATE) + HANDLING_MS;
}

static void the_metronome_clicks_on_the_sample_and_judges_a_key(void **state)
{
    (void)state;
    with_installed("cmake -S $PREFIX/share/doc/thock/examples/metronome -B game -G Ninja "
                   "-DCMAKE_PREFIX_PATH=$PREFIX && cmake --build game\n"
                   "$PREFIX/bin/thock profile set desk --audio-ms 170 --video-ms 20");
    const char *sound_path = scratch_path("sound.raw");
    setenv("SDL_AUDIODRIVER", "disk", 1);
    setenv("SDL_DISKAUDIOFILE", sound_path, 1);
    setenv("SDL_RENDER_DRIVER", "software", 1);
    lab_start_display(540, 360);

    process game = START(scratch_path("game/metronome"));
    press_frames presses[PRESSES];
    for (size_t i = 0; i < PRESSES; i++) {
        presses[i].before =
            wait_for_frames(sound_path, &game, 2 * BEAT_FRAMES + i * PRESS_GAP_FRAMES);
        assert_int_equal(RUN("xdotool", "key", "--delay", "0", "space").exit_code, 0);
        presses[i].after = wait_for_frames(sound_path, &game, 0);
    }
    assert_int_equal(RUN("xdotool", "key", "Escape").exit_code, 0);
    process_result played = process_wait(&game, 60);

    assert_int_equal(played.exit_code, 0);
    assert_contains(played.out, "Audio offset 170 ms, video offset 20 ms.\n");
    assert_contains(played.out, "steps of 21.3 ms");

    /* The presses fall all over the beat. A busy machine may hold up a few of them. */
    size_t beat_frame = frame_of_a_beat(sound_path), right = 0;
    const char *line = played.out;
    for (size_t i = 0; i < PRESSES; i++) {
        line = strchr(line, '\n') + 1;
        char *verdict;
        double error_ms = strtod(line, &verdict);
        require(strncmp(verdict, " ms, ", 5) == 0, "press %zu was not judged:\n%s", i, played.out);
        right += is_judged_rightly(presses[i], beat_frame, error_ms);
    }
    require(right > PRESSES / 2, "only %zu presses were judged rightly:\n%s", right, played.out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIVE_TEST(the_metronome_clicks_on_the_sample_and_judges_a_key)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
