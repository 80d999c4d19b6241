/* The sound's own file, which the user may give. */
#ifndef MEASURE_WATCH_SOUND_ASSET_H
#define MEASURE_WATCH_SOUND_ASSET_H

#include "calib/support/error.h"
#include "measure/watch/sound/flatten.h"

typedef struct {
    thock_signal sound; /* mono; the caller frees it */
    double sample_rate;
} watch_asset;

/* Reads the file's first seconds. One that is silent there is an error. */
thock_status watch_read_asset(const char *path, watch_asset *asset, thock_notices *notices,
                              thock_error *error);

/* The silence before its first audible sample. */
double watch_asset_silence_ms(const watch_asset *asset);

watch_finding watch_find_asset(const watch_take *take, const watch_flattened *flat,
                               const watch_asset *asset);

#endif
