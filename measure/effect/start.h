/* Where a sound that was learned under music starts. */
#ifndef MEASURE_EFFECT_START_H
#define MEASURE_EFFECT_START_H

#include "measure/effect/flatten.h"

/* The finding's delays lead to one and the same place in the sound, whose start lies in `span`
 * about it. Moves them to the start and sets the doubt and what may be hidden, or lowers the
 * outcome. */
void effect_move_to_start(const effect_take *take, const effect_flattened *flat, thock_span span,
                          effect_finding *finding);

#endif
