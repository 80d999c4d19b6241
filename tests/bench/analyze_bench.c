/* The time and memory of `thock analyze` on long recordings, with a probe that drifts, and
 * how much longer a reference takes that is not in them. */
#include "measure/delay/probe.h"
#include "measure/source/sound_file.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/simulated_path.h"
#include "tests/support/test.h"

#include <sndfile.h>
#include <stdio.h>

enum { RATE = 48000, MAX_CHANNELS = 2, PROBE_BEFORE_END_S = 30 };
static const simulated_path PATH = {.sample_rate = RATE, .gain = 0.1, .drift_ppm = 200};

/* Written a second at a time: a child's peak memory starts from its parent's. */
static const char *write_recording(thock_signal heard, int64_t seconds, int channels)
{
    static float samples[RATE * MAX_CHANNELS];
    const char *path = scratch_path("recording.wav");
    SF_INFO format = {
        .samplerate = RATE, .channels = channels, .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16};
    SNDFILE *file = sf_open(path, SFM_WRITE, &format);
    require(file, "cannot write %s", path);
    thock_random random = {1};
    heard.first = (seconds - PROBE_BEFORE_END_S) * RATE;
    for (int64_t second = 0; second < seconds; second++) {
        for (int i = 0; i < RATE * channels; i++)
            samples[i] = thock_signal_at(heard, second * RATE + i / channels) +
                         (float)thock_random_between(&random, -0.02, 0.02);
        require(sf_writef_float(file, samples, RATE) == RATE, "cannot write %s", path);
    }
    sf_close(file);
    return path;
}

static const char *write_other_probe(const char *name, double seconds)
{
    const char *path = scratch_path(name);
    thock_signal other = new_probe(seconds, RATE, 2);
    require(sound_write(path, other.samples, other.count, 1, RATE, NULL) == THOCK_OK,
            "cannot write %s", path);
    thock_signal_free(&other);
    return path;
}

int main(void)
{
    static const struct {
        int minutes, channels;
    } rows[] = {{1, 1}, {10, 1}, {10, 2}};
    const char *probe = scratch_path("probe.wav");
    ASK_THOCK(0, "probe", probe);
    thock_signal heard = probe_for_file(RATE);
    thock_signal_replace(&heard, path_record(&PATH, heard));

    const char *wrong[] = {write_other_probe("short.wav", 5), write_other_probe("long.wav", 40)};

    printf("minutes  channels  CPU s  × real time  MB  error ms  wrong 5 s, ×  wrong 40 s, ×\n");
    for (size_t row = 0; row < sizeof rows / sizeof *rows; row++) {
        int seconds = 60 * rows[row].minutes;
        const char *recording = write_recording(heard, seconds, rows[row].channels);
        process_result run = RUN_THOCK("analyze", probe, recording, "--json");
        printf("%7d %9d %6.2f %12.0f %3.0f %9.5f", rows[row].minutes, rows[row].channels,
               run.cpu_seconds, seconds / run.cpu_seconds, run.peak_megabytes,
               number_at(answer_of(run, 0), "delay_ms") - 1000 * (seconds - PROBE_BEFORE_END_S));
        for (size_t i = 0; i < 2; i++) {
            process_result refused = RUN_THOCK("analyze", wrong[i], recording, "--json");
            answer_of(refused, 3);
            printf("%14.1f", refused.cpu_seconds / run.cpu_seconds);
        }
        printf("\n");
    }
    thock_signal_free(&heard);
    return 0;
}
