/* A mixer starts sounds only where a block starts, so the gaps between them are whole blocks. */
#ifndef MEASURE_WATCH_BLOCK_H
#define MEASURE_WATCH_BLOCK_H

#include <stddef.h>

/* The block that nearly all the gaps are a multiple of, or NaN. `starts_ms` is in order,
 * with NaN for a sound that was not found, and has at most MAX_CUES. */
double watch_find_block_ms(const double *starts_ms, size_t count);

#endif
