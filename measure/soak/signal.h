/* What a soak plays: a chord of unrelated sines.
 *
 * A sine stays a sine through any cable, filter or room, so the chord can be learnt from what comes
 * back. It repeats only after 2.7 s, so the loss of a whole period shows, and can be counted. */
#ifndef MEASURE_SOAK_SIGNAL_H
#define MEASURE_SOAK_SIGNAL_H

#include "measure/glitch/tone.h"

steady_tone soak_chord(double sample_rate);

/* New: one cycle of the chord, to be played in a loop. */
thock_signal soak_signal(double sample_rate);

#endif
