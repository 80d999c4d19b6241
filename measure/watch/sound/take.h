/* A recording with the presses placed in it, and what a search of it finds. */
#ifndef MEASURE_WATCH_SOUND_TAKE_H
#define MEASURE_WATCH_SOUND_TAKE_H

#include "calib/support/units.h"
#include "measure/watch/common/capture.h"

/* A sound starts at its first sample of this share of its peak: 30 dB below it. */
#define WATCH_AUDIBLE_SHARE 0.0316

typedef struct {
    thock_signal sound;
    double sample_rate;
    int64_t pressed[WATCH_MAX_PRESSES]; /* the frame of each press */
    size_t count;
    int64_t reach; /* the frames after a press in which its sound is sought */
} watch_take;

/* From the least to the most that a search can come to. */
typedef enum {
    WATCH_NOTHING,       /* no sound follows the presses */
    WATCH_UNCLEAR_PLACE, /* one does, but it fits equally well at several times */
    WATCH_UNCLEAR_START, /* one does, but its start is hidden */
    WATCH_FOUND,
    WATCH_NO_MEMORY
} watch_outcome;

typedef struct {
    watch_outcome outcome;
    double delays[WATCH_MAX_PRESSES]; /* frames from each press to its sound; NaN: none */
    double doubt_ms;                  /* of the sound's start, which all presses share */
    double hidden_ms; /* how much sooner still it may begin, covered by other sounds */
} watch_finding;

static inline int64_t watch_frames(const watch_take *take, double ms)
{
    return llround(frames_from_ms(ms, take->sample_rate));
}

#endif
