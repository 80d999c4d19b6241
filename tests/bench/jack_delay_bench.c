/* `thock measure` beside jack_delay (Debian's jack-delay), on the same simulated paths of a real
 * JACK server: jack_delay_bench [RESPONSE...]
 * With sound files of impulse responses, it tries those instead of its own paths. */
#include "calib/os/clock.h"
#include "calib/support/array.h"
#include "measure/dsp/resample.h"
#include "measure/source/sound_file.h"
#include "tests/support/lab.h"
#include "tests/support/scratch.h"
#include "tests/support/simulated_path.h"
#include "tests/support/test.h"

#include <jack/jack.h>
#include <stdio.h>

enum { RATE = 48000, PERIOD = 256, MAX_SECONDS = 20, RESPONSE_TAPS = 4096, LEAD_TAPS = 96 };
static const double PEER_SECONDS = 2.5; /* that jack_delay gets, once its sound is back */

/* A JACK client named "path", whose time starts with the first sound. */
typedef struct {
    jack_client_t *client;
    jack_port_t *in, *out;
    path_simulator *simulator;
    thock_signal played;
    int64_t now;
} path_client;

static int on_period(jack_nframes_t frames, void *user)
{
    path_client *self = user;
    thock_signal block = {jack_port_get_buffer(self->in, frames), self->now, frames};
    float *heard = jack_port_get_buffer(self->out, frames);
    memset(heard, 0, frames * sizeof *heard);
    if ((!self->now && thock_signal_peak(block) == 0) ||
        (size_t)self->now + frames > self->played.count)
        return 0;
    thock_signal_add(self->played, block, 1);
    for (jack_nframes_t i = 0; i < frames; i++)
        simulator_hear(self->simulator, self->played, self->now++, heard + i, 1);
    return 0;
}

static void plug(path_client *self, const simulated_path *path)
{
    *self = (path_client){
        .client = jack_client_open("path", JackNoStartServer, NULL),
        .simulator = simulator_create(path, (int64_t)MAX_SECONDS * RATE),
        .played = thock_signal_new((thock_span){0, (int64_t)MAX_SECONDS * RATE}),
    };
    require(self->client && self->played.samples, "no JACK server");
    self->in = jack_port_register(self->client, "in", JACK_DEFAULT_AUDIO_TYPE, JackPortIsInput, 0);
    self->out =
        jack_port_register(self->client, "out", JACK_DEFAULT_AUDIO_TYPE, JackPortIsOutput, 0);
    jack_set_process_callback(self->client, on_period, self);
    require(jack_activate(self->client) == 0, "JACK refused the path");
}

static void unplug(path_client *self)
{
    jack_client_close(self->client);
    simulator_destroy(self->simulator);
    thock_signal_free(&self->played);
}

static void try_thock(double truth_frames)
{
    process_result run = RUN_THOCK("measure", "--device", "path", "--json");
    printf(" %+10.4f %8.4f %6.2f |", number_at(run.json, "round_trip_frames") - truth_frames,
           frames_from_ms(number_at(run.json, "uncertainty_ms"), RATE), run.seconds);
}

/* Its last whole line: "1234.567 frames 25.720 ms", with "??" when it doubts that. NaN then. */
static double last_reading(const char *text, bool *doubted)
{
    const char *end = strrchr(text, '\n'), *line = end;
    while (line && line > text && line[-1] != '\n')
        line--;
    *doubted = !line || !strstr(line, "frames") || strstr(line, "??");
    return *doubted ? NAN : strtod(line, NULL);
}

static void try_jack_delay(double truth_frames)
{
    int64_t start_ns = thock_now_ns();
    process peer = START("stdbuf", "-oL", "jack_delay", "-O", "path:in", "-I", "path:out");
    double seconds = 0, first_s = NAN, frames = NAN;
    bool doubted = true;
    while (seconds < PEER_SECONDS + truth_frames / RATE) {
        thock_os_sleep_ms(10);
        seconds = s_from_ns(thock_now_ns() - start_ns);
        frames = last_reading(read_whole_file(peer.out_path, NULL), &doubted);
        if (!doubted && isnan(first_s))
            first_s = seconds;
    }
    process_stop(&peer);
    printf(" %+11.3f %8s %6.2f\n", frames - truth_frames, doubted ? "doubted" : "", first_s);
}

static void compare(const char *name, simulated_path path, double onset_frames)
{
    path.sample_rate = RATE;
    double truth_frames = frames_from_ms(path.delay_ms, RATE) + PERIOD + onset_frames;
    path_client client;
    printf("%-30s", name);
    plug(&client, &path);
    try_thock(truth_frames);
    unplug(&client);
    plug(&client, &path);
    try_jack_delay(truth_frames);
    unplug(&client);
    (void)fflush(stdout);
}

/* The truth is taken to be where the response first comes within 12 dB of its peak. */
static void compare_response(const char *file_path)
{
    sound_file *file;
    sound_format format;
    thock_error error;
    require(sound_open(file_path, &file, &format, &error) == THOCK_OK, "%s", error.message);
    thock_signal all = thock_signal_new((thock_span){0, RATE * (int64_t)format.channels});
    sound_read(file, 0, RATE, all.samples);
    sound_close(file);
    for (all.count = 0; all.count < RATE; all.count++)
        all.samples[all.count] = all.samples[all.count * format.channels];
    thock_signal_replace(&all, thock_resample(all, RATE / format.sample_rate));

    int64_t onset = 0;
    for (double peak = thock_signal_peak(all); fabsf(thock_signal_at(all, onset)) < peak / 4;)
        onset++;
    thock_signal_replace(
        &all,
        thock_signal_copy(all, (thock_span){onset - LEAD_TAPS, onset - LEAD_TAPS + RESPONSE_TAPS}));
    const char *slash = strrchr(file_path, '/');
    compare(slash ? slash + 1 : file_path,
            (simulated_path){.delay_ms = 50,
                             .response = all,
                             .noise_rms = 3e-3,
                             .gain = 0.3 / sqrt(thock_signal_energy(all))},
            LEAD_TAPS);
    thock_signal_free(&all);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        simulated_path path;
    } rows[] = {
        {"cable", {.delay_ms = 25.0137, .noise_rms = 1e-4}},
        {"1.9 s", {.delay_ms = 1900.0137, .noise_rms = 1e-3}},
        {"60 dB down", {.delay_ms = 25.0137, .gain = 1e-3, .noise_rms = 3e-5}},
        {"20 dB under the noise", {.delay_ms = 25.0137, .gain = 0.035, .noise_rms = 0.1}},
        {"overdriven", {.delay_ms = 25.0137, .gain = 300, .noise_rms = 1e-3}},
        {"room with a louder echo",
         {.delay_ms = 25.0137,
          .gain = 0.1,
          .reverb_gain = 0.5,
          .echoes = {{25, 2}},
          .noise_rms = 1e-3}},
    };
    lab_start_jack(RATE, PERIOD);
    printf("%-30s %-26s | jack_delay\n", "Simulated paths, in frames", " thock measure");
    printf("%-30s %10s %9s %6s | %11s %15s\n", "", "error", "±", "s", "last error", "s to trust");
    for (size_t row = 0; argc == 1 && row < THOCK_COUNT(rows); row++)
        compare(rows[row].name, rows[row].path, 0);
    for (int i = 1; i < argc; i++)
        compare_response(argv[i]);
    return lab_stop(NULL);
}
