/* Reading the sound's own file. It is apart from the search, which the window links, since
 * Windows' window must start with no decoder's DLL beside it. */
#ifndef MEASURE_WATCH_ASSET_FILE_H
#define MEASURE_WATCH_ASSET_FILE_H

#include "measure/effect/asset.h"

/* Reads the file's first seconds. One that is silent there is an error. */
thock_status watch_read_asset(const char *path, effect_asset *asset, thock_notices *notices,
                              thock_error *error);

#endif
