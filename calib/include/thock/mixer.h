/* A voice pool that starts each sound at the next block or on an exact sample, and tells when.
 *
 * A voice is one playing of a sound. One control thread plays, stops and takes receipts; one audio
 * thread renders. Only create and destroy allocate, and no call locks or blocks. Frames count from
 * 0 at the first render. */
#ifndef THOCK_MIXER_H
#define THOCK_MIXER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <thock/status.h>

typedef struct thock_mixer thock_mixer;

/* {0} is valid. */
typedef struct {
    double sample_rate;  /* 0: 48000 */
    size_t voices;       /* sounds that can wait or play at once; 0: 32 */
    double lookahead_ms; /* of a peak limiter, which delays all sound by it; 0: no limiter */
    float ceiling;       /* the limiter's; 0: 1 */
} thock_mixer_config;

/* Mono, at the mixer's rate. The samples stay the caller's, who may free them once
 * thock_mixer_has_ended says so. */
typedef struct {
    const float *samples;
    size_t frames;
} thock_sound;

typedef enum {
    THOCK_VOICE_STARTED,
    THOCK_VOICE_STARTED_LATE, /* its frame had passed, so it started with the next block */
    THOCK_VOICE_POOL_FULL,    /* never started */
    THOCK_VOICE_CANCELLED     /* by a pause or a stop, before it started */
} thock_voice_outcome;

/* What the audio callback did with a voice. There is one for each voice. */
typedef struct {
    uint64_t voice;
    thock_voice_outcome outcome;
    int64_t frame;     /* of its first sample, before the limiter's delay */
    int64_t handed_ns; /* that block's `block_ns`, plus the sample's place in it */
} thock_receipt;

/* Voices so far; `started` includes the late ones. */
typedef struct {
    uint64_t started, late, pool_full, cancelled;
    uint64_t lost_receipts; /* because they were not taken */
} thock_mixer_counts;

/* The latest block that was rendered; all zero before the first. */
typedef struct {
    int64_t frame;      /* of its first sample */
    int64_t next_frame; /* of the next block's: a sound played for an earlier frame is late */
    int64_t block_ns;   /* as given to thock_mixer_render */
} thock_mixer_position;

/* In place of a voice's id: every voice that has been played so far. */
#define THOCK_ALL_VOICES UINT64_MAX

/* For thock_mixer_play_at: as play() does in an engine. */
#define THOCK_NEXT_BLOCK INT64_MIN

/* `config` may be NULL. The caller destroys *mixer. THOCK_BAD_ARGUMENT for a rate outside 1 to
 * 768 kHz, over 4,096 voices or a lookahead outside 0 to 100 ms; THOCK_NO_MEMORY. */
THOCK_API thock_status thock_mixer_create(const thock_mixer_config *config, thock_mixer **mixer);

/* Any thread, once rendering has stopped. Takes NULL. */
THOCK_API void thock_mixer_destroy(thock_mixer *mixer);

/* Control thread. Starts `sound` at `frame`, or THOCK_NEXT_BLOCK, and gives its id (from 1) in
 * *voice, which may be NULL. A gain of 1 leaves it as it is, and 0 is silence. THOCK_BAD_ARGUMENT
 * unless the gain is finite; THOCK_NOT_READY while paused; THOCK_FULL, counted as pool_full, if far
 * more were played than rendered. */
THOCK_API thock_status thock_mixer_play_at(thock_mixer *mixer, const thock_sound *sound,
                                           int64_t frame, float gain, uint64_t *voice);

/* Any thread. The frame that is handed to the driver at `at_ns`, on the clock of `block_ns`: the
 * one at which to play a sound that is due then. A song clock takes out the callbacks' jitter.
 * THOCK_NOT_READY before the first render. */
THOCK_API thock_status thock_mixer_frame_at(const thock_mixer *mixer, int64_t at_ns,
                                            int64_t *frame);

/* Control thread. From the next block, the voice glides to `gain` within 5 ms, so that it does not
 * click. At 0 it plays on in silence. A voice that has ended or been stopped is left alone.
 * THOCK_BAD_ARGUMENT unless the gain is finite; THOCK_FULL if some hundreds of calls already wait
 * for the next render. */
THOCK_API thock_status thock_mixer_set_gain(thock_mixer *mixer, uint64_t voice, float gain);

/* Control thread. From the next block, the voice fades out within 5 ms and ends. One that still
 * waits is cancelled. THOCK_FULL as above. */
THOCK_API thock_status thock_mixer_stop(thock_mixer *mixer, uint64_t voice);

/* Control thread. True once the mixer will never read the voice's samples again: it has played
 * out, or was stopped, cancelled or refused. Only a render ends a voice. */
THOCK_API bool thock_mixer_has_ended(const thock_mixer *mixer, uint64_t voice);

/* Control thread. A pause cancels the voices that wait, and lets those that sound finish. */
THOCK_API void thock_mixer_set_paused(thock_mixer *mixer, bool paused);

/* Control thread. False when there is none. */
THOCK_API bool thock_mixer_take_receipt(thock_mixer *mixer, thock_receipt *receipt);

/* Audio thread; real-time safe. Overwrites `output` with the next `frames` mono samples.
 * `block_ns` is when this callback began. */
THOCK_API void thock_mixer_render(thock_mixer *mixer, float *output, size_t frames,
                                  int64_t block_ns);

/* Any thread. */
THOCK_API thock_mixer_counts thock_mixer_get_counts(const thock_mixer *mixer);

/* Any thread. */
THOCK_API thock_mixer_position thock_mixer_get_position(const thock_mixer *mixer);

/* Any thread. The limiter's delay. */
THOCK_API size_t thock_mixer_delay_frames(const thock_mixer *mixer);

/* Any thread. Writes a click that starts sharply, has its peak at 1 and dies away within
 * `frames`; 25 ms is a good length. `pitch_hz` colours it; each `seed` gives another grain, so
 * that a recording can tell one click from the next. */
THOCK_API void thock_make_click(float *samples, size_t frames, double sample_rate, double pitch_hz,
                                uint64_t seed);

#endif
