/* Builds the example game against the installed library, and plays it. */
#include "calib/os/clock.h"
#include "tests/support/installed.h"
#include "tests/support/lab.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <sys/stat.h>

enum { BEAT_FRAMES = 24000, BEATS = 7, SILENCE_FRAMES = 2000, PATIENCE_MS = 60000, POLL_MS = 50 };

static void wait_for_beats(const char *sound_path, const process *game)
{
    struct stat sound = {0};
    for (int waited_ms = 0; (size_t)sound.st_size < BEATS * BEAT_FRAMES * sizeof(float);
         waited_ms += POLL_MS) {
        require(waited_ms < PATIENCE_MS && process_is_running(game), "the game makes no sound");
        thock_os_sleep_ms(POLL_MS);
        (void)stat(sound_path, &sound);
    }
}

/* A busy machine may hold the game up past a beat, so the caller cannot ask this of all. */
static size_t exact_intervals(const char *sound_path)
{
    size_t bytes, exact = 0, silent_frames = 0, last_click = 0;
    const char *sound = read_whole_file(sound_path, &bytes);
    for (size_t frame = 0; frame < bytes / sizeof(float); frame++) {
        float sample;
        memcpy(&sample, sound + frame * sizeof sample, sizeof sample);
        if (sample != 0 && silent_frames > SILENCE_FRAMES) {
            exact += frame - last_click == BEAT_FRAMES;
            last_click = frame;
        }
        silent_frames = sample == 0 ? silent_frames + 1 : 0;
    }
    return exact;
}

static void the_metronome_clicks_on_the_sample_and_judges_a_key(void **state)
{
    (void)state;
    with_installed("cmake -S $PREFIX/share/doc/thock/examples/metronome -B game -G Ninja "
                   "-DCMAKE_PREFIX_PATH=$PREFIX && cmake --build game\n"
                   "$PREFIX/bin/thock profile set desk --audio-ms 85 --video-ms 20");
    const char *sound_path = scratch_path("sound.raw");
    setenv("SDL_AUDIODRIVER", "disk", 1);
    setenv("SDL_DISKAUDIOFILE", sound_path, 1);
    setenv("SDL_RENDER_DRIVER", "software", 1);
    lab_start_display(540, 360);

    process game = START(scratch_path("game/metronome"));
    wait_for_beats(sound_path, &game);
    assert_int_equal(RUN("xdotool", "key", "space", "Escape").exit_code, 0);
    process_result played = process_wait(&game, 60);

    assert_int_equal(played.exit_code, 0);
    assert_contains(played.out, "Audio offset 85 ms, video offset 20 ms.\n");
    assert_contains(played.out, "steps of 21.3 ms");
    char *verdict;
    double error_ms = strtod(strchr(played.out, '\n'), &verdict);
    assert_near(error_ms, 0, 250);
    assert_int_equal(strncmp(verdict, " ms, ", 5), 0);
    assert_in_range(exact_intervals(sound_path), 2, SIZE_MAX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIVE_TEST(the_metronome_clicks_on_the_sample_and_judges_a_key)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
