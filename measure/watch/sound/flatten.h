/* Makes music as like steady white noise as it can be, so that a plain correlation is the best way
 * to find a sound under it. */
#ifndef MEASURE_WATCH_SOUND_FLATTEN_H
#define MEASURE_WATCH_SOUND_FLATTEN_H

#include "measure/dsp/predictor.h"
#include "measure/watch/sound/take.h"

typedef struct {
    predictor filter;
    thock_signal white; /* the recording with a flat spectrum; no sound starts earlier in it */
    thock_signal level; /* that again, with every loud moment turned down to the usual level */
} watch_flattened;

/* False when memory runs out; free it in either case. */
bool watch_flatten(const watch_take *take, watch_flattened *flat);
void watch_flattened_free(watch_flattened *flat);

/* The frames `span` of another sound, through the same filter. A new signal. */
thock_signal watch_whiten_alike(const watch_flattened *flat, thock_signal sound, thock_span span);

#endif
