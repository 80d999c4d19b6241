/* Everything between an output and an input, computed offline, with a delay that is known. */
#ifndef TESTS_SUPPORT_SIMULATED_PATH_H
#define TESTS_SUPPORT_SIMULATED_PATH_H

#include "calib/support/random.h"
#include "measure/delay/analyze.h"
#include "measure/loopback/meter.h"

typedef struct {
    double after_ms, gain; /* against the direct sound; negative ms come earlier */
} path_echo;

enum { PATH_MAX_ECHOES = 2, PATH_CHANNELS = 2 };

typedef struct {
    double sample_rate; /* 0: 8000, which keeps a test quick */
    double delay_ms;    /* of frame 0; live, 64 frames or more */
    double gain;        /* 0: 1; negative inverts */
    bool cut;           /* nothing of the output comes back */
    double drift_ppm;
    double bend_at_s, bend_ppm; /* more drift, from then on */
    path_echo echoes[PATH_MAX_ECHOES];
    double reverb_gain;    /* of the first of some hundreds of echoes that die away in 150 ms */
    thock_signal response; /* a measured one, to pass through as well */
    double low_pass_hz;    /* one pole, which smears the pulse */
    double noise_rms;
    double hum_peak, hum_hz;
    double wake_s;                       /* swallows this much at the start */
    double jump_at_s, jump_ms;           /* a step in the delay */
    double jump_every_s;                 /* and again, so often */
    double jump_back_at_s;               /* 0: never */
    double fade_at_s, fade_gain;         /* from that long after the sound arrives */
    size_t only_channel;                 /* from 1: the other one carries noise alone */
    double second_later_ms, second_gain; /* a plain path of its own to channel 2 */
    uint64_t seed;
} simulated_path;

double path_rate(const simulated_path *path);

/* The path, a frame at a time. */
typedef struct path_simulator path_simulator;

/* For up to `frames`. Keeps the pointer. */
path_simulator *simulator_create(const simulated_path *path, int64_t frames);
void simulator_destroy(path_simulator *sim);

/* Real-time safe. Call it for each frame in turn. */
void simulator_hear(path_simulator *sim, thock_signal played, int64_t frame, float *heard,
                    size_t channels);

/* A path that delays all frequencies alike, at 15 dB under the noise to 50 dB above it; some with
 * drift, hum, an echo, clipping or a flipped polarity. */
simulated_path random_plain_path(thock_random *random);

/* One with a small loudspeaker and a room, whose loudest echo may be far above the direct sound. */
simulated_path random_room_path(thock_random *random);

/* A new signal: what the first channel records while `played` plays, and half a second more. */
thock_signal path_record(const simulated_path *path, thock_signal played);

/* A new signal: the probe, peaking at -12 dBFS. */
thock_signal new_probe(double seconds, double sample_rate, uint64_t seed);

typedef struct {
    thock_status status;
    thock_error error;
    thock_notices notices;
    delay_analysis analysis;
} offline_outcome;

offline_outcome analyze_signals(thock_signal reference, thock_signal recording, double sample_rate);

/* Records `reference` through the path, and analyses the two. */
offline_outcome analyze_through(const simulated_path *path, thock_signal reference);

typedef struct {
    thock_status status;
    thock_error error;
    thock_notices notices;
    loopback_take take;
    double seconds, first_reading_s;
    double first_peak, highest_peak; /* of the output: in its first half second, and in all */
} live_outcome;

/* Runs a meter on the path, as a stream would. Flags an xrun at the path's first jump if asked. */
live_outcome measure_through(const simulated_path *path, meter_config config, bool flag_xrun);

#endif
