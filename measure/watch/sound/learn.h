/* Finds a sound under music without being given it, from its being the same after each press. */
#ifndef MEASURE_WATCH_SOUND_LEARN_H
#define MEASURE_WATCH_SOUND_LEARN_H

#include "measure/watch/sound/flatten.h"

watch_finding watch_learn_sound(const watch_take *take, const watch_flattened *flat);

#endif
