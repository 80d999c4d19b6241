/* A smooth song time, from an audio position that moves a block at a time.
 *
 * One thread at a time may use a clock. Only create and destroy allocate. */
#ifndef THOCK_SONG_CLOCK_H
#define THOCK_SONG_CLOCK_H

#include <stddef.h>
#include <stdint.h>
#include <thock/status.h>

typedef struct thock_song_clock thock_song_clock;

/* How the game's clock (the one behind now_ns) runs against the song. */
typedef struct {
    double drift_ppm;       /* positive when the game's clock is the faster */
    double uncertainty_ppm; /* the truth lies within ± this */
    double played_s;        /* how long the song has been followed, without its pauses */
    double game_ahead_ms;   /* what the drift adds up to in that time */
    size_t interruptions;   /* pauses, seeks and underruns; none counts as drift */
} thock_song_drift;

/* A clock for a song at normal speed. The caller releases it with thock_song_clock_destroy.
 * Any thread. Errors: THOCK_BAD_ARGUMENT, THOCK_NO_MEMORY. */
THOCK_API thock_status thock_song_clock_create(thock_song_clock **clock);

/* Takes NULL. */
THOCK_API void thock_song_clock_destroy(thock_song_clock *clock);

/* Forgets every reading. Call it for a new song, a seek or a change of speed (1 is normal).
 * Real-time safe. Error: THOCK_BAD_ARGUMENT unless the speed is from 0.01 to 100. */
THOCK_API thock_status thock_song_clock_restart(thock_song_clock *clock, double speed);

/* Call it once a frame: read the position first, then the time, from any monotonic clock.
 * Returns the song time at now_ns, which equals the position at the moments when that steps.
 *
 * The result never decreases, unless the position falls back by more than 250 ms, as in a loop.
 * When the position stops, the result stops one step and 30 ms later.
 * Real-time safe. A position that is not finite is ignored. */
THOCK_API double thock_song_clock_update(thock_song_clock *clock, double position_ms,
                                         int64_t now_ns);

/* As thock_song_clock_update, for an engine that also tells when its position last stepped:
 * `stepped_ns` is when that block's callback began, on the clock of now_ns. Prefer this one.
 * Without that time, frames that keep time with the blocks can leave the clock up to a frame
 * behind. */
THOCK_API double thock_song_clock_update_stamped(thock_song_clock *clock, double position_ms,
                                                 int64_t stepped_ns, int64_t now_ns);

/* The song time, in ms, at a moment near the last update, such as a key press or the next refresh.
 * Real-time safe; changes nothing. */
THOCK_API double thock_song_clock_at(const thock_song_clock *clock, int64_t at_ns);

/* The time between the position's steps; 0 if the readings show none.
 * Real-time safe. Error: THOCK_NOT_READY until the position has moved 16 times. */
THOCK_API thock_status thock_song_clock_step(const thock_song_clock *clock, double *step_ms);

/* Real-time safe. Error: THOCK_NOT_READY before some 16 s of song. */
THOCK_API thock_status thock_song_clock_drift(const thock_song_clock *clock,
                                              thock_song_drift *drift);

/* The step and the drift in English sentences, for a log; or that the song plays at another speed
 * than the clock was told. Writes what fits; 320 bytes hold all. Not for an audio callback. */
THOCK_API void thock_song_clock_describe(const thock_song_clock *clock, char *text,
                                         size_t capacity);

#endif
