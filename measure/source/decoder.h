/* What sound_file.c asks of each way to decode a file. */
#ifndef MEASURE_SOURCE_DECODER_H
#define MEASURE_SOURCE_DECODER_H

#include "measure/source/container.h"
#include "measure/source/sound_file.h"

typedef struct sound_decoder sound_decoder;

struct sound_decoder {
    sound_format format; /* its path is set beforehand */
    sound_faults faults;
    bool is_foreign; /* it failed because libsndfile does not know the content */

    void *state;
    /* Returns how many frames it could decode. */
    size_t (*read)(sound_decoder *decoder, int64_t first_frame, size_t frames, float *samples);
    /* Set if it can only read on from where it is, and does not know its length. `finish` follows
     * a short read. */
    thock_status (*rewind)(sound_decoder *decoder, thock_error *error);
    thock_status (*finish)(sound_decoder *decoder, thock_error *error);
    void (*close)(void *state);
};

/* Each keeps the stream of `bytes` in use. Close a decoder that has state, even if it failed. */
thock_status decode_with_sndfile(byte_range bytes, sound_decoder *decoder, thock_error *error);
thock_status decode_with_mpg123(byte_range bytes, sound_decoder *decoder, thock_error *error);

/* Reading at any place from a decoder that only goes onwards. A first pass finds the length and the
 * faults, and keeps a short sound in a temporary file. A long one is decoded again as it is read,
 * and is kept only if its reader goes back often. */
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
