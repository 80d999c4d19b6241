#include "tests/support/song_simulation.h"

#include <stdlib.h>

/* Days after boot, so that a clock which counts from zero in floats would show it. */
#define BOOT_NS INT64_C(900000000000000)

song_simulation start_song(song_setup setup)
{
    if (setup.speed == 0)
        setup.speed = 1;
    song_simulation song = {.setup = setup, .random = {setup.seed}, .smooth_ms = -INFINITY};
    song.frame_ms = thock_random_between(&song.random, 0, 1000 / setup.fps);
    if (setup.first_frame_ms > 0)
        song.frame_ms = setup.first_frame_ms;
    if (thock_song_clock_create(&song.clock) != THOCK_OK ||
        thock_song_clock_restart(song.clock, setup.speed) != THOCK_OK)
        abort();
    return song;
}

void end_song(song_simulation *song)
{
    thock_song_clock_destroy(song->clock);
}

static double played_ms(const song_simulation *song, double now_ms)
{
    return now_ms / (1 + song->setup.game_ahead_ppm / 1e6) - song->lost_ms;
}

/* Sets *age_ms to the time since the position stepped. */
static double reported_ms(const song_setup *setup, double true_ms, double *age_ms)
{
    double position_ms = true_ms;
    *age_ms = 0;
    if (setup->step_ms > 0) {
        double step = floor(true_ms / setup->step_ms);
        for (;; step--) {
            thock_random lateness = {setup->seed + (uint64_t)(int64_t)step * 7919};
            double late_ms = thock_random_between(&lateness, 0, setup->callback_jitter_ms);
            *age_ms = true_ms - (step * setup->step_ms + late_ms);
            if (*age_ms >= 0)
                break;
        }
        position_ms = step * setup->step_ms;
    }
    position_ms *= setup->speed;
    return setup->whole_ms ? floor(position_ms) : position_ms;
}

static song_errors run_frames(song_simulation *song, double duration_s, bool is_paused)
{
    const song_setup *setup = &song->setup;
    song_errors errors = {0};
    double start_ms = song->frame_ms;
    double last_true_ms = NAN;
    while (song->frame_ms < start_ms + duration_s * 1000) {
        double now_ms =
            song->frame_ms + thock_random_between(&song->random, 0, setup->frame_jitter_ms);
        double true_ms = played_ms(song, is_paused ? start_ms : now_ms);
        double age_ms, position_ms = reported_ms(setup, true_ms, &age_ms);
        int64_t now_ns = BOOT_NS + ns_from_ms(now_ms);
        double smooth_ms =
            setup->stamped ? thock_song_clock_update_stamped(song->clock, position_ms,
                                                             now_ns - ns_from_ms(age_ms), now_ns)
                           : thock_song_clock_update(song->clock, position_ms, now_ns);
        true_ms *= setup->speed;
        double pace = (smooth_ms - song->smooth_ms) / (true_ms - last_true_ms);
        errors.worst_pace_error = fmax(errors.worst_pace_error, fabs(pace - 1));
        errors.worst_error_ms = fmax(errors.worst_error_ms, fabs(smooth_ms - true_ms));
        errors.ran_backwards |= !(smooth_ms >= song->smooth_ms);
        song->smooth_ms = smooth_ms;
        last_true_ms = true_ms;
        song->frame_ms += 1000 / setup->fps;
    }
    if (is_paused)
        song->lost_ms += song->frame_ms - start_ms;
    return errors;
}

song_errors play_song(song_simulation *song, double duration_s)
{
    return run_frames(song, duration_s, false);
}

song_errors pause_song(song_simulation *song, double duration_s)
{
    return run_frames(song, duration_s, true);
}
