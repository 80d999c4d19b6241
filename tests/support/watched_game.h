/* A simulated game as thock watch would capture it, with the truth of each press. */
#ifndef TESTS_SUPPORT_WATCHED_GAME_H
#define TESTS_SUPPORT_WATCHED_GAME_H

#include "measure/capture/capture.h"

typedef enum {
    EFFECT_HIT,         /* noise that dies away */
    EFFECT_COIN,        /* two pure notes */
    EFFECT_THUMP,       /* a low note that falls */
    EFFECT_SWELL,       /* noise that rises for 120 ms */
    EFFECT_WHISPER_HIT, /* a hit, after 40 ms of noise at a sixth of its level */
    EFFECT_HUM_HIT,     /* a hit, after 40 ms of a low note */
    EFFECT_KINDS
} effect_kind;

typedef enum { MUSIC_BAND, MUSIC_TICKS } music_kind;

/* Each is a new signal. An effect peaks near 0.3, and music has an RMS of 1. */
thock_signal make_effect(effect_kind kind, double sample_rate, uint64_t seed);
thock_signal make_music(music_kind kind, double sample_rate, uint64_t seed);

typedef enum {
    SCENE_NONE,         /* the window cannot be read */
    SCENE_STILL,        /* nothing ever changes */
    SCENE_BAR,          /* a bar sweeps, and the key shows nothing */
    SCENE_BAR_AND_LAMP, /* the key lights a square that the bar passes over */
    SCENE_GRAIN,        /* that square, where every cell flickers a little */
    SCENE_MENU,         /* the key moves a mark on to the next of three rows */
    SCENE_TOOLTIP,      /* that menu, where a box comes up after half a second, every other time */
    SCENE_JUMP,         /* the key starts a slow movement */
    SCENE_LEAP /* a square leaps for half a second, and so lands just before the next press */
} scene_kind;

typedef struct {
    uint64_t seed;
    double sample_rate;
    size_t presses;         /* 0: 24 */
    size_t keys;            /* 0: 1 */
    thock_signal sounds[2]; /* of each key; {0} is silent */
    thock_signal music;     /* looped */
    double music_gain;
    double pitch_spread; /* each sound is played faster or slower by up to this share */
    bool sounds_on_release;
    double frame_ms;  /* 0: 60 frames a second */
    double block_ms;  /* 0: 10 */
    double queue_ms;  /* which the server tells */
    double hidden_ms; /* a delay which it does not */
    double spike_ms;  /* every fourth sound is this much later */
    double beat_s;    /* not 0: the presses are by hand, about this far apart in step with the
                         recording */
    double drift_ppm;
    double server_block_ms;    /* not 0: the stamps come by block */
    double lost_at_s, lost_ms; /* the recording lacks a piece */
    double stamps_late_ms;     /* a busy server dates each stamp up to this much late */
    scene_kind scene;
    int picture_frames; /* by which the picture is late */
} watched_game;

typedef struct {
    double sound_ms[MAX_CUES], picture_ms[MAX_CUES];
} watched_truth;

void capture_watched_game(const watched_game *game, game_capture *capture, watched_truth *truth);

#endif
