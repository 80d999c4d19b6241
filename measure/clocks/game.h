/* The stand-in for a game: fixed-step physics that deals hits, frames that show them, and four
 * ways to play their sound. Time is passed in, and nothing here waits or locks. */
#ifndef MEASURE_CLOCKS_GAME_H
#define MEASURE_CLOCKS_GAME_H

#include "calib/support/random.h"
#include "measure/clocks/session.h"

/* What the game needs of its audio engine. */
typedef struct {
    /* Plays hit number `hit` at the next block, or with `at_ns` on that sample. Returns the voice,
     * or 0 if it was refused. */
    uint64_t (*play)(void *user, size_t hit, const int64_t *at_ns);
    void *user;
    int64_t lead_ns; /* the least by which a sound on an exact sample must be asked for ahead */
} game_audio;

typedef struct {
    clocks_click click;
    int64_t tick;
    int64_t aim_ns; /* due, or with vsync on the audio clock the nearest refresh */

    /* The dial, as it acts on this hit. */
    int64_t sound_shift_ns, flash_delay_ns;

    /* Each is 0 until it has happened. */
    int64_t dealt_ns, drawn_ns, shown_ns, triggered_ns, played_ns;

    int64_t handed_frame; /* for the session */
    unsigned disturbances_at_play;
} game_hit;

typedef struct {
    game_settings settings;
    game_audio audio;
    game_clock clock;
    size_t click_limit;
    bool on_screen, paused;
    int64_t dial_ns;

    /* A round lasts until the clock, the speed or the pause changes. */
    int64_t round_ns, next_tick, next_hit_tick, ticks_per_hit;
    size_t round_hits;
    double tick_ns, frame_ns;

    int64_t frame_due_ns, last_frame_ns, last_flash_ns;
    int64_t refresh_ns;
    double refresh_period_ns; /* 0: no vsync */
    double timer_left_ns;
    thock_random random;

    game_hit *hits;
    size_t hit_count, hit_capacity;
    size_t first_open; /* all before it have been played and shown, or cancelled */
} game;

void game_init(game *self, const clocks_config *config, game_audio audio, int64_t now_ns);
void game_free(game *self);

/* Cancels the hits that have not begun, and starts over with the present settings. */
void game_start_round(game *self, int64_t now_ns);

/* Runs the ticks and plays the sounds that are due. Returns when to call it next. */
int64_t game_advance(game *self, int64_t now_ns);

clocks_frame game_next_frame(const game *self);
void game_frame_presented(game *self, const clocks_frame *frame, int64_t now_ns);

/* The callback handed the hit's first sample to the mixer's output at `handed_ns`. */
void game_hit_started(game_hit *hit, int64_t handed_ns);

bool game_all_played(const game *self);

/* As clocks_recent_clicks. */
size_t game_recent_clicks(const game *self, clocks_click *clicks, size_t capacity);

#endif
