/* Sounds that rise out of silence. They need not be alike. */
#ifndef MEASURE_EFFECT_SILENCE_H
#define MEASURE_EFFECT_SILENCE_H

#include "measure/effect/take.h"

effect_finding effect_find_in_silence(const effect_take *take);

/* Whether nothing reaches `audible` for a while before the first cue: no music is playing. */
bool effect_opens_quietly(const effect_take *take, double audible);

/* The frame at which a sound that has nothing under it starts. */
int64_t effect_first_audible(thock_signal sound);

#endif
