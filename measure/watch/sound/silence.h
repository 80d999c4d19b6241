/* Sounds that rise out of silence. They need not be alike. */
#ifndef MEASURE_WATCH_SOUND_SILENCE_H
#define MEASURE_WATCH_SOUND_SILENCE_H

#include "measure/watch/sound/take.h"

watch_finding watch_find_in_silence(const watch_take *take);

/* The frame at which a sound that has nothing under it starts. */
int64_t watch_first_audible(thock_signal sound);

#endif
