/* The sound's own file, which the user may give. */
#ifndef MEASURE_EFFECT_ASSET_H
#define MEASURE_EFFECT_ASSET_H

#include "calib/support/error.h"
#include "measure/effect/flatten.h"

typedef struct {
    thock_signal sound; /* mono; the caller frees it */
    double sample_rate;
} effect_asset;

/* The silence before its first audible sample. */
double effect_asset_silence_ms(const effect_asset *asset);

effect_finding effect_find_asset(const effect_take *take, const effect_flattened *flat,
                                 const effect_asset *asset);

#endif
