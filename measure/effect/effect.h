/* A recording with its cues, and what a search of it finds. A cue is a moment that a sound effect
 * is expected to follow: a key's press, or a moment set by a flash. */
#ifndef MEASURE_EFFECT_EFFECT_H
#define MEASURE_EFFECT_EFFECT_H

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

/* In order: of two outcomes, the later one is reported. */
typedef enum {
    EFFECT_NOTHING,       /* no sound follows the cues */
    EFFECT_UNCLEAR_PLACE, /* one does, but it fits equally well at several times */
    EFFECT_UNCLEAR_START, /* one does, but its start is hidden */
    EFFECT_FOUND,
    EFFECT_NO_MEMORY
} effect_outcome;

typedef enum { EFFECT_BY_FILE, EFFECT_BY_SILENCE, EFFECT_BY_LEARNING } effect_method;

/* "file", "silence" or "learned". */
const char *effect_method_name(effect_method method);

typedef struct {
    effect_outcome outcome;
    effect_method method;
    double delays[MAX_CUES]; /* frames from each cue to its sound; NaN: none */
    double error_ms;         /* systematic, of the sound's start */
    double masked_ms;        /* how much sooner still it may begin, masked by other sounds */
} effect_finding;

static inline int64_t effect_frames(const effect_take *take, double ms)
{
    return llround(frames_from_ms(ms, take->sample_rate));
}

/* The sound's own file, which the user may give. */
typedef struct {
    thock_signal sound; /* mono; the caller frees it */
    double sample_rate;
} effect_asset;

/* The silence before its first audible sample. */
double effect_asset_silence_ms(const effect_asset *asset);

/* Whether nothing reaches `audible` for a while before the first cue: no music is playing. */
bool effect_opens_quietly(const effect_take *take, double audible);

/* The frame at which a sound that has nothing under it starts. */
int64_t effect_first_audible(thock_signal sound);

/* Finds the sound that answers each cue, by the best means that the recording allows. `keys`
 * numbers each cue's key, which may have a sound of its own. It and `asset` may be NULL. */
effect_finding effect_find(const effect_take *recorded, const size_t *keys,
                           const effect_asset *asset);

/* The mean of the sounds that were found, from their start. Empty when memory runs out. */
effect_asset effect_mean_sound(const effect_take *take, const effect_finding *finding);

#endif
