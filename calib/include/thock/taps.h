/* Calibration by tapping: a whole run for a game's own screen, or the statistics alone.
 *
 * Offsets are positive when the taps come late. They hold the player's own habit as well as the
 * hardware's delay: most people tap tens of ms early. Times are on any one clock. A run belongs
 * to one thread at a time, and not the audio callback's. `error` may be NULL. */
#ifndef THOCK_TAPS_H
#define THOCK_TAPS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <thock/status.h>

/* What the taps showed. */
typedef struct {
    double offset_ms;
    double margin_ms; /* half of the 95% interval for the player's long-run mean */
    double sd_ms;     /* of the taps that were used */
    size_t used, rejected;
} thock_tap_result;

/* From each tap's time less its beat's, in the order tapped. `used` is NULL, or receives a flag
 * for each. Any thread; keeps no pointer. THOCK_NO_RHYTHM if the taps are too few or could be
 * chance, THOCK_BAD_ARGUMENT if one is not finite, THOCK_NO_MEMORY; *result is then left alone. */
THOCK_API thock_status thock_tap_estimate(const double *asynchronies_ms, size_t count, bool *used,
                                          thock_tap_result *result, thock_error *error);

/* A run plays bars of three beats and a rest, and the player taps the beats. The rests show which
 * beat a tap belongs to, from half a beat early to three and a half late. */
typedef struct thock_taps thock_taps;

/* {0} is valid. */
typedef struct {
    double tempo_bpm;    /* 60 to 160. 0: 100, at which the interval was checked against people */
    double lookahead_ms; /* beats this near are never called off. 0: 250 */
    uint32_t min_taps;   /* before it may stop by itself, at least 8. 0: 18 */
    uint32_t max_bars;   /* after which it gives up, at most 32. 0: 15 */
} thock_taps_config;

/* A beat for the game to play. */
typedef struct {
    int64_t due_ns;
    uint32_t place; /* in its bar, from 0; stress the first */
} thock_beat;

typedef enum {
    THOCK_TAPS_RUNNING,
    THOCK_TAPS_PAUSED,
    THOCK_TAPS_ENDING, /* the last beat is fixed; keep passing keys, to show that the taps stop */
    THOCK_TAPS_DONE
} thock_taps_state;

/* How far a run has come. */
typedef struct {
    thock_taps_state state;
    double fraction; /* 0 to 1, and never less than before */
    size_t taps;
    bool taps_in_rests; /* remind the player to rest with the beat */
} thock_taps_progress;

/* `config` may be NULL. THOCK_BAD_ARGUMENT or THOCK_NO_MEMORY. The caller destroys *taps. */
THOCK_API thock_status thock_taps_create(const thock_taps_config *config, int64_t first_beat_ns,
                                         thock_taps **taps, thock_error *error);
THOCK_API void thock_taps_destroy(thock_taps *taps);

/* The first beat due after `after_ns`. False when there is none, or while paused. */
THOCK_API bool thock_taps_next_beat(const thock_taps *taps, int64_t after_ns, thock_beat *beat);

/* Optional: when the beat due at `due_ns` really went to the driver or the display. */
THOCK_API void thock_taps_played(thock_taps *taps, int64_t due_ns, int64_t played_ns);

/* Pass every press and release; `key` is any number that tells keys apart. True if it counts as a
 * tap, which key repeat, switch bounce and the second of a double tap do not. */
THOCK_API bool thock_taps_key(thock_taps *taps, int key, bool down, int64_t at_ns);

/* Call at least once a frame. */
THOCK_API thock_taps_progress thock_taps_update(thock_taps *taps, int64_t now_ns);

/* The taps so far are kept, and the beat resumes with a new bar. */
THOCK_API void thock_taps_pause(thock_taps *taps, int64_t now_ns);
THOCK_API void thock_taps_resume(thock_taps *taps, int64_t first_beat_ns);

/* THOCK_NOT_READY until the run is done. Then THOCK_NO_RHYTHM, or THOCK_AMBIGUOUS if the taps could
 * belong to another beat or bar; each leaves *result alone, and has advice for the player. */
THOCK_API thock_status thock_taps_result(const thock_taps *taps, thock_tap_result *result,
                                         thock_error *error);

/* Tap number `index`, from 0, as matched by the last update. False past the last. */
THOCK_API bool thock_taps_asynchrony(const thock_taps *taps, size_t index, double *asynchrony_ms,
                                     bool *used);

#endif
