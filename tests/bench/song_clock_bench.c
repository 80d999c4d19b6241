/* The song clock's error on simulated songs, and what a call costs. */
#include "calib/support/array.h"
#include "tests/support/song_simulation.h"

#include <stdio.h>
#include <thock/frame_clock.h>
#include <thock/time.h>

enum { SEEDS = 20, SETTLE_S = 2, SONG_S = 600, TIMED_CALLS = 2000 };
#define DRIFT_PPM 50.0

static void measure_song(const char *name, song_setup setup)
{
    double error_ms = 0, pace_error = 0, drift_error_ppm = 0, uncertainty_ppm = 0, step_ms = NAN;
    int covered = 0;
    setup.game_ahead_ppm = DRIFT_PPM;
    for (setup.seed = 1; setup.seed <= SEEDS; setup.seed++) {
        song_simulation song = start_song(setup);
        play_song(&song, SETTLE_S);
        song_errors errors = play_song(&song, SONG_S);
        thock_song_drift drift = {0};
        (void)thock_song_clock_drift(song.clock, &drift);
        (void)thock_song_clock_step(song.clock, &step_ms);
        end_song(&song);
        error_ms = fmax(error_ms, errors.worst_error_ms);
        pace_error = fmax(pace_error, errors.worst_pace_error);
        drift_error_ppm = fmax(drift_error_ppm, fabs(drift.drift_ppm - DRIFT_PPM));
        uncertainty_ppm = fmax(uncertainty_ppm, drift.uncertainty_ppm);
        covered += fabs(drift.drift_ppm - DRIFT_PPM) <= drift.uncertainty_ppm;
    }
    printf("%-36s %7.2f %8.2f %8.2f %9.2f %7.2f %5d/%d\n", name, step_ms, error_ms,
           100 * pace_error, drift_error_ppm, uncertainty_ppm, covered, SEEDS);
}

static void measure_cost(void)
{
    song_simulation song = start_song((song_setup){.step_ms = 1024 / 44.1, .fps = 144});
    int64_t start_ns = thock_now_ns();
    play_song(&song, SONG_S);
    printf("song clock update, with the simulation: %.0f ns\n",
           (double)(thock_now_ns() - start_ns) / (SONG_S * song.setup.fps));
    end_song(&song);

    thock_frame_clock *frames;
    if (thock_frame_clock_create(&frames) != THOCK_OK)
        return;
    start_ns = thock_now_ns();
    for (int frame = 0; frame < TIMED_CALLS; frame++) {
        thock_frame_timing timing;
        thock_frame_clock_presented(frames, ns_from_ms(frame * 1001 / 60.0));
        (void)thock_frame_clock_timing(frames, &timing);
    }
    printf("frame clock timing: %.0f us\n",
           (double)(thock_now_ns() - start_ns) / TIMED_CALLS / 1e3);
    thock_frame_clock_destroy(frames);
}

int main(void)
{
    static const struct {
        const char *name;
        double step_ms, fps, callback_jitter_ms;
    } songs[] = {
        {"1024 frames, 44.1 kHz, 144 fps", 1024 / 44.1, 144, 0.3},
        {"1024 frames, 44.1 kHz, 60 fps", 1024 / 44.1, 60, 0.3},
        {"1024 frames, 44.1 kHz, 30 fps", 1024 / 44.1, 30, 0.3},
        {"256 frames, 48 kHz, 60 fps", 256 / 48.0, 60, 0.3},
        {"4096 frames, 44.1 kHz, 60 fps", 4096 / 44.1, 60, 0.3},
        {"1024, 44.1 kHz, 144 fps, 15 ms late", 1024 / 44.1, 144, 15},
        {"480 frames, 48 kHz, 60 fps", 10, 60, 0.3},
        {"800 frames, 48 kHz, 60 fps", 800 / 48.0, 60, 0.3},
    };
    printf("Simulated: %d songs of %d s each, the game %.0f ppm ahead; the worst of all.\n", SEEDS,
           SONG_S, DRIFT_PPM);
    printf("%-36s %7s %8s %8s %9s %7s %8s\n", "", "step ms", "error ms", "pace %", "ppm error",
           "+- ppm", "covered");
    for (int stamped = 0; stamped <= 1; stamped++) {
        puts(stamped ? "thock_song_clock_update_stamped" : "thock_song_clock_update");
        for (size_t row = 0; row < THOCK_COUNT(songs); row++)
            measure_song(songs[row].name,
                         (song_setup){.step_ms = songs[row].step_ms,
                                      .fps = songs[row].fps,
                                      .callback_jitter_ms = songs[row].callback_jitter_ms,
                                      .frame_jitter_ms = 0.5,
                                      .stamped = stamped});
    }
    measure_cost();
    return 0;
}
