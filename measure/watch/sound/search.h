/* Finds the sound that answers each press, by the best means that the recording allows. */
#ifndef MEASURE_WATCH_SOUND_SEARCH_H
#define MEASURE_WATCH_SOUND_SEARCH_H

#include "measure/watch/sound/asset.h"

typedef enum { WATCH_BY_FILE, WATCH_BY_SILENCE, WATCH_BY_LEARNING } watch_method;

typedef struct {
    watch_finding finding;
    watch_method method;
} watch_sounds;

/* `keys` gives each press's key. `asset` may be NULL. */
watch_sounds watch_find_sounds(const watch_take *take, const size_t *keys,
                               const watch_asset *asset);

#endif
