/* How true the microphone method is, on simulated players and keys: microphone_bench [ROOM...]
 * Each ROOM is a sound file with an impulse response that the clicks pass through. */
#include "measure/source/sound_file.h"
#include "tests/support/player.h"
#include "tests/support/test.h"

#include <stdio.h>

enum { RUNS = 40 };
static const double ROOM_S = 0.5, DIRECT_OF_LOUDEST = 0.25;

static simulated_player draw_player(thock_random *random, simulated_microphone microphone)
{
    microphone.latency_ms = thock_random_between(random, 5, 80);
    microphone.drift_ppm = thock_random_between(random, -100, 100);
    microphone.click_level = gain_from_db(thock_random_between(random, -35, -10));
    microphone.press_level = gain_from_db(thock_random_between(random, -35, -10));
    microphone.release_level = microphone.press_level * thock_random_between(random, 0, 1.5);
    microphone.noise_rms = gain_from_db(-60);
    return (simulated_player){.seed = thock_random_bits(random),
                              .sound_ms = thock_random_between(random, 10, 400),
                              .key_ms = thock_random_between(random, 5, 30),
                              .key_polling_ms = thock_random_between(random, 0, 10),
                              .microphone = microphone,
                              .bias_ms = thock_random_between(random, -80, 0),
                              .sd_ms = thock_random_between(random, 15, 35),
                              .correlation = 0.45};
}

static void try_room(const char *name, simulated_microphone microphone, double direct_ms)
{
    calibration_flow *flow = &(calibration_flow){0};
    require(flow, "out of memory");
    thock_random random = {1};
    int used = 0, covered = 0;
    double sum_ms = 0, worst_ms = 0, margins_ms = 0;
    for (int run = 0; run < RUNS; run++) {
        simulated_player player = draw_player(&random, microphone);
        play_step(flow, STEP_SOUND, &player);
        thock_figure audio = flow->result.figure;
        if (audio.method != THOCK_METHOD_MICROPHONE)
            continue;
        double error_ms = audio.ms - player.sound_ms - player.key_ms - direct_ms;
        used++;
        covered += fabs(error_ms) <= audio.margin_ms;
        sum_ms += error_ms;
        margins_ms += audio.margin_ms;
        worst_ms = fmax(worst_ms, fabs(error_ms));
    }
    printf("%s: by microphone %d of %d, covered %d, mean error %+.2f ms, worst %.2f, margin %.1f\n",
           name, used, RUNS, covered, sum_ms / used, worst_ms, margins_ms / used);
    flow_leave(flow);
}

static void try_file(const char *path)
{
    sound_file *file;
    sound_format format;
    thock_error error;
    require(sound_open(path, &file, &format, &error) == THOCK_OK, "%s", error.message);
    size_t frames = (size_t)(ROOM_S * format.sample_rate), direct = 0;
    float *room = calloc(frames * format.channels, sizeof *room), peak = 0;
    require(room, "out of memory");
    sound_read(file, 0, frames, room);
    sound_close(file);
    for (size_t i = 0; i < frames; i++) {
        room[i] = room[i * format.channels];
        peak = fmaxf(peak, fabsf(room[i]));
    }
    while (fabsf(room[direct]) < DIRECT_OF_LOUDEST * peak)
        direct++;
    try_room(path,
             (simulated_microphone){
                 .sample_rate = format.sample_rate, .room = room, .room_frames = frames},
             ms_from_frames((double)direct, format.sample_rate));
    free(room);
}

int main(int argc, char **argv)
{
    try_room("no room", (simulated_microphone){.sample_rate = 48000}, 0);
    for (int i = 1; i < argc; i++)
        try_file(argv[i]);
    return 0;
}
