/* A recording with its cues, and what a search of it finds. A cue is a moment that a sound effect
 * is expected to follow: a key's press, or a moment set by a flash. */
#ifndef MEASURE_EFFECT_TAKE_H
#define MEASURE_EFFECT_TAKE_H

#include "calib/support/units.h"
#include "measure/dsp/signal.h"
#include "measure/figure/agreement.h"

/* A sound starts at its first sample of this share of its peak: 30 dB below it. */
#define EFFECT_AUDIBLE_SHARE 0.0316

typedef struct {
    thock_signal sound;
    double sample_rate;
    int64_t cues[MAX_CUES]; /* the frame of each cue */
    size_t count;
    int64_t reach;  /* the frames after a cue in which its sound is sought */
    bool is_paired; /* onsets are already known to follow the cues, more often than by chance */
} effect_take;

/* From the least to the most that a search can come to. */
typedef enum {
    EFFECT_NOTHING,       /* no sound follows the cues */
    EFFECT_UNCLEAR_PLACE, /* one does, but it fits equally well at several times */
    EFFECT_UNCLEAR_START, /* one does, but its start is hidden */
    EFFECT_FOUND,
    EFFECT_NO_MEMORY
} effect_outcome;

typedef struct {
    effect_outcome outcome;
    double delays[MAX_CUES]; /* frames from each cue to its sound; NaN: none */
    double doubt_ms;         /* of the sound's start, which all cues share */
    double hidden_ms;        /* how much sooner still it may begin, covered by other sounds */
} effect_finding;

static inline int64_t effect_frames(const effect_take *take, double ms)
{
    return llround(frames_from_ms(ms, take->sample_rate));
}

#endif
