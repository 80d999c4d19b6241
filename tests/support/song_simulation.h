/* A game that reads a stepwise song position once a frame, and knows the true song time. */
#ifndef TESTS_SUPPORT_SONG_SIMULATION_H
#define TESTS_SUPPORT_SONG_SIMULATION_H

#include "calib/support/random.h"

#include <stdbool.h>
#include <thock/song_clock.h>

typedef struct {
    double step_ms; /* 0: the position moves freely */
    double fps;
    double game_ahead_ppm;
    double callback_jitter_ms; /* each step comes up to this late */
    double frame_jitter_ms;    /* and so does each reading */
    double speed;              /* 0: 1 */
    bool whole_ms;             /* the position is rounded down to whole ms */
    bool stamped;              /* the game tells the clock when each step came */
    double first_frame_ms;     /* 0: at random */
    uint64_t seed;
} song_setup;

typedef struct {
    song_setup setup;
    thock_song_clock *clock;
    thock_random random;
    double frame_ms;  /* when the next frame is due, on the game's clock */
    double lost_ms;   /* song time that did not pass: add to it for an underrun or a seek back */
    double smooth_ms; /* the latest result */
} song_simulation;

typedef struct {
    double worst_error_ms;
    double worst_pace_error; /* of one frame's advance, as a share */
    bool ran_backwards;
} song_errors;

song_simulation start_song(song_setup setup);
void end_song(song_simulation *song);
song_errors play_song(song_simulation *song, double duration_s);

/* Frames go on while the position stands still. */
song_errors pause_song(song_simulation *song, double duration_s);

#endif
