/* Finds a sound under music without being given it, from its being the same after each cue. */
#ifndef MEASURE_EFFECT_LEARN_H
#define MEASURE_EFFECT_LEARN_H

#include "measure/effect/flatten.h"

effect_finding effect_learn(const effect_take *take, const effect_flattened *flat);

#endif
