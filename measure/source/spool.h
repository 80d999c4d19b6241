/* Reading at any place from a decoder that only goes onwards. A first pass finds the length and the
 * faults, and keeps a short sound in a temporary file. A long one is decoded again as it is read,
 * and is kept only if its reader goes back often. */
#ifndef MEASURE_SOURCE_SPOOL_H
#define MEASURE_SOURCE_SPOOL_H

#include "measure/source/decoder.h"

typedef struct {
    FILE *kept;         /* bare floats, or NULL */
    int64_t next_frame; /* of the decoder */
    int rewinds;
} sound_spool;

/* Sets the decoder's frames and faults. */
thock_status spool_open(sound_spool *spool, sound_decoder *decoder, thock_error *error);
size_t spool_read(sound_spool *spool, sound_decoder *decoder, int64_t first_frame, size_t frames,
                  float *samples);
void spool_close(sound_spool *spool);

#endif
