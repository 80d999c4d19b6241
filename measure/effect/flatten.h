/* Makes music as like steady white noise as it can be, so that a plain correlation is the best way
 * to find a sound under it. */
#ifndef MEASURE_EFFECT_FLATTEN_H
#define MEASURE_EFFECT_FLATTEN_H

#include "measure/dsp/predictor.h"
#include "measure/effect/take.h"

typedef struct {
    predictor filter;
    thock_signal white; /* the recording with a flat spectrum; no sound starts earlier in it */
    thock_signal level; /* that again, with every loud moment turned down to the usual level */
} effect_flattened;

/* False when memory runs out; free it in either case. */
bool effect_flatten(const effect_take *take, effect_flattened *flat);
void effect_flattened_free(effect_flattened *flat);

/* The frames `span` of another sound, through the same filter. A new signal. */
thock_signal effect_whiten_alike(const effect_flattened *flat, thock_signal sound, thock_span span);

#endif
