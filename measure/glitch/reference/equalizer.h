/* A recording as it would be without the filters that it has passed through. */
#ifndef MEASURE_GLITCH_REFERENCE_EQUALIZER_H
#define MEASURE_GLITCH_REFERENCE_EQUALIZER_H

#include "measure/glitch/reference/path_filter.h"

typedef struct equalizer equalizer;

/* Keeps `recording`. NULL when memory runs out. Nothing else allocates. */
equalizer *equalizer_create(const glitch_audio *recording);
void equalizer_destroy(equalizer *undoer);

/* The recording with these filters undone, until the next call. With none it is the recording. */
const glitch_audio *equalizer_undo(equalizer *undoer, const path_filter *filters, size_t count);

#endif
