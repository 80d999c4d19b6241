/* A game loop that plays a click for each hit, and finds it again in the loopback.
 *
 * Physics ticks and the search of the loopback run on threads of the session's own. The caller
 * draws the frames, and makes every call from that one thread:
 *
 *     clocks_frame frame = clocks_next_frame(session);
 *     draw, with the flash if frame.shows_hit; wait until frame.due_ns; present;
 *     clocks_frame_presented(session, &frame, thock_now_ns());
 */
#ifndef MEASURE_CLOCKS_SESSION_H
#define MEASURE_CLOCKS_SESSION_H

#include "measure/clocks/result.h"

enum { CLOCKS_MAX_DIAL_MS = 1000, CLOCKS_MAX_CLICKS = 100000 };

typedef struct {
    audio_route route;
    size_t input_channel; /* from 1; 0: find it */
    game_settings settings;
    game_clock clock;
    size_t click_limit; /* hits after each choice of a clock; 0: no end */
    /* For a window. Hits are kept to three a second, and a hit gets a frame of its own where the
     * dial needs one: on the audio clock, and when the flash is delayed. */
    bool on_screen;
    const char *trace_path; /* NULL: none */
    int argument_count;     /* for the trace's header */
    char **arguments;
} clocks_config;

typedef struct {
    int64_t due_ns; /* when to present it */
    bool shows_hit; /* the flash starts with this frame */
    /* How far the next hit is, from 0 at the last to 1, for an animation. */
    double hit_phase;
} clocks_frame;

typedef struct clocks_session clocks_session;

/* Returns once the stream has settled and the loop runs. */
thock_status clocks_start(const clocks_config *config, clocks_session **session,
                          thock_error *error);
void clocks_stop(clocks_session *session);

/* Changes nothing, so it may be asked again after a key. */
clocks_frame clocks_next_frame(clocks_session *session);
void clocks_frame_presented(clocks_session *session, const clocks_frame *frame, int64_t now_ns);

/* With real vsync, after each present: frames and the audio clock's hits keep to this grid. */
void clocks_set_refresh(clocks_session *session, int64_t last_refresh_ns, double period_ns);

/* Gives the endings of live.h. */
thock_status clocks_check(clocks_session *session, thock_error *error);

void clocks_set_clock(clocks_session *session, game_clock clock);
void clocks_set_time_scale(clocks_session *session, double time_scale);
void clocks_set_paused(clocks_session *session, bool paused);
/* Positive makes the sound earlier against the flash. */
void clocks_set_dial(clocks_session *session, double dial_ms);
/* From 0 to 1. */
void clocks_set_volume(clocks_session *session, double volume);

audio_stream_info clocks_stream_info(const clocks_session *session);
const thock_notices *clocks_warnings(const clocks_session *session);

/* Copies the latest clicks that have started or were dropped, oldest first; returns how many. */
size_t clocks_recent_clicks(clocks_session *session, clocks_click *clicks, size_t capacity);

/* Whether all hits up to `click_limit` have been shown and played. */
bool clocks_all_played(clocks_session *session);

/* Pauses, waits for the last clicks to come back, and gives the result, which the caller frees.
 * After Ctrl-C it does not wait, and warns `interrupted`. THOCK_CANCELLED if no click was played.
 */
thock_status clocks_finish(clocks_session *session, clocks_result *result, thock_error *error);

typedef void clocks_progress(game_clock clock, const clocks_click *latest);

/* The loop with no window, whose frames draw nothing. Runs `config->clock` and those after it up to
 * `last_clock`. Ctrl-C gives the result so far, with the warning `interrupted`. `on_click` is told
 * of each click as it starts. */
thock_status clocks_run(const clocks_config *config, game_clock last_clock,
                        clocks_progress *on_click, clocks_result *result, thock_error *error);

#endif
