/* The cues' sounds laid on top of each other. The music, which differs each time, fades. */
#ifndef MEASURE_EFFECT_AVERAGE_H
#define MEASURE_EFFECT_AVERAGE_H

#include "measure/effect/take.h"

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
double effect_average_clarity(const effect_average *average, thock_span span);

#endif
