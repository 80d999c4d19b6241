/* The steps of effect_find. For this folder alone. */
#ifndef MEASURE_EFFECT_STEPS_H
#define MEASURE_EFFECT_STEPS_H

#include "measure/dsp/predictor.h"
#include "measure/effect/effect.h"

/* Makes music as like steady white noise as it can be, so that a plain correlation is the best way
 * to find a sound under it. */
typedef struct {
    predictor filter;
    thock_signal white;   /* the recording with a flat spectrum; no sound starts earlier in it */
    thock_signal limited; /* that again, with its loud moments turned down to the usual level */
} effect_whitened;

/* False when memory runs out; free it in either case. */
bool effect_whiten(const effect_take *take, effect_whitened *whitened);
void effect_whitened_free(effect_whitened *whitened);

/* The frames `span` of another sound, through the same filter. A new signal. */
thock_signal effect_whiten_alike(const effect_whitened *whitened, thock_signal sound,
                                 thock_span span);

/* The event-locked average of the cues' sounds. The music, which differs each time, fades. */
typedef struct {
    thock_signal mean;
    thock_signal variance; /* of the mean: the power of the music that is left in it */
    size_t count;          /* of the cues in it */
} effect_average;

/* `signal` as it lies about the moment `delay` frames after a cue. It shares the samples. */
static inline thock_signal effect_aligned(const effect_take *take, thock_signal signal, size_t cue,
                                          double delay)
{
    return thock_signal_shifted(signal, -take->cues[cue] - (int64_t)delay);
}

/* Over the cues whose delay is not NaN, of which there are at least two; `span` counts from
 * that delay. False when memory runs out; free it in either case. */
bool effect_average_of(const effect_take *take, thock_signal signal, const double *delays,
                       thock_span span, effect_average *average);
void effect_average_free(effect_average *average);

/* The mean's power within `span`, over that of the music left in it. Music alone gives 1. */
double effect_average_snr(const effect_average *average, thock_span span);

/* This much of a sound is matched. A game may cut it short, or play it anew, later on. */
enum { EFFECT_PATTERN_MS = 250 };

/* Turns `pattern`, a copy of the common one, into the one to use for this cue. */
typedef void effect_pattern_change(void *user, size_t cue, thock_signal pattern);

/* Finds `pattern` after each cue in the limited recording. `best_delays` gets every cue's best fit,
 * sure or not. `change` may be NULL. */
effect_finding effect_match_pattern(const effect_take *take, thock_signal limited,
                                    thock_signal pattern, effect_pattern_change *change, void *user,
                                    double *best_delays);

/* Sounds that rise out of silence. They need not be alike. */
effect_finding effect_find_in_silence(const effect_take *take);

/* Finds a sound under music without being given it, from its being the same after each cue. */
effect_finding effect_learn(const effect_take *take, const effect_whitened *whitened);

/* The finding's delays lead to one and the same place in the sound, whose start lies in `span`
 * about it. Moves them to the start and sets the error and the masked time, or lowers the
 * outcome. */
void effect_move_to_start(const effect_take *take, const effect_whitened *whitened, thock_span span,
                          effect_finding *finding);

#endif
