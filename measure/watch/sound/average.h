/* The presses' sounds laid on top of each other. The music, which differs each time, fades. */
#ifndef MEASURE_WATCH_SOUND_AVERAGE_H
#define MEASURE_WATCH_SOUND_AVERAGE_H

#include "measure/watch/sound/take.h"

typedef struct {
    thock_signal mean;
    thock_signal variance; /* of the mean: the power of the music that is left in it */
    size_t count;          /* of the presses in it */
} watch_average;

/* `signal` as it lies about the moment `delay` frames after a press. It shares the samples. */
static inline thock_signal watch_aligned(const watch_take *take, thock_signal signal, size_t press,
                                         double delay)
{
    return thock_signal_shifted(signal, -take->pressed[press] - (int64_t)delay);
}

/* Over the presses whose delay is not NaN, of which there are at least two; `span` counts from
 * that delay. False when memory runs out; free it in either case. */
bool watch_average_of(const watch_take *take, thock_signal signal, const double *delays,
                      thock_span span, watch_average *average);
void watch_average_free(watch_average *average);

/* The mean's power within `span`, over that of the music left in it. Music alone gives 1. */
double watch_average_clarity(const watch_average *average, thock_span span);

#endif
