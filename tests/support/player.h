/* A simulated player at a simulated machine, who plays a calibration flow faster than real time. */
#ifndef TESTS_SUPPORT_PLAYER_H
#define TESTS_SUPPORT_PLAYER_H

#include "calib/support/random.h"
#include "measure/calibration/flow.h"

/* What the microphone picks up. With no rate there is none. Levels are peaks. */
typedef struct {
    double sample_rate;
    double latency_ms, drift_ppm;
    double click_level, press_level, release_level, noise_rms;
    double overdrive;  /* above 1, the loudspeaker clips */
    const float *room; /* the click's impulse response, at that rate; NULL: none */
    size_t room_frames;
} simulated_microphone;

typedef struct {
    uint64_t seed;

    /* The machine. */
    double sound_ms, display_ms, key_ms;
    double key_polling_ms; /* spreads key_ms evenly over this much */
    double refresh_hz;     /* 0: a frame can be shown at any moment */
    simulated_microphone microphone;

    /* The person. */
    double bias_ms, sd_ms;
    double correlation;  /* of one tap's error with the last */
    double miss_share;   /* of beats with no tap */
    double slip_share;   /* of taps that come 180 ms late */
    double double_share; /* of taps that are followed by another */
    int beats_before_joining;
    bool taps_in_rests, taps_after_the_end;
    double pause_at_s, pause_s;
} simulated_player;

/* Runs a tapping step to its end, and returns how many seconds that took. */
double play_step(calibration_flow *flow, calibration_step step, const simulated_player *player);

/* The next of a person's errors, which correlate as theirs do. Start *error_ms from 0. */
double next_tap_error(thock_random *random, double sd_ms, double correlation, double *error_ms);

#endif
