/* Where a sound that was learned under music starts. */
#ifndef MEASURE_WATCH_SOUND_START_H
#define MEASURE_WATCH_SOUND_START_H

#include "measure/watch/sound/flatten.h"

/* The finding's delays lead to one and the same place in the sound, whose start lies in `span`
 * about it. Moves them to the start and sets the doubt and what may be hidden, or lowers the
 * outcome. */
void watch_move_to_start(const watch_take *take, const watch_flattened *flat, thock_span span,
                         watch_finding *finding);

#endif
