/* Finds the sound that answers each cue, by the best means that the recording allows. */
#ifndef MEASURE_EFFECT_SEARCH_H
#define MEASURE_EFFECT_SEARCH_H

#include "measure/effect/asset.h"

typedef enum { EFFECT_BY_FILE, EFFECT_BY_SILENCE, EFFECT_BY_LEARNING } effect_method;

/* "file", "silence" or "learned". */
const char *effect_method_name(effect_method method);

typedef struct {
    effect_finding finding;
    effect_method method;
} effect_search;

/* `keys` numbers each cue's key, which may have a sound of its own. It and `asset` may be NULL. */
effect_search effect_find(const effect_take *recorded, const size_t *keys,
                          const effect_asset *asset);

#endif
