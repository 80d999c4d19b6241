/* What sound_file.c asks of each way to decode a file. */
#ifndef MEASURE_SOURCE_DECODER_H
#define MEASURE_SOURCE_DECODER_H

#include "calib/support/error.h"
#include "measure/source/byte_range.h"
#include "measure/source/container.h"
#include "measure/source/sound_format.h"

typedef struct {
    sound_format format; /* its path is set beforehand */
    bool is_foreign;     /* it failed because libsndfile does not know the content */
    bool truncated;
    bool is_damaged;      /* a part of the sound is missing from its middle */
    bool has_codec_delay; /* the file does not say how much silence its encoder put first */
    thock_notices notices;

    void *state;
    /* Reads within the format's frames, and returns how many it could decode. */
    size_t (*read)(void *state, int64_t first_frame, size_t frames, float *samples);
    void (*close)(void *state);
} sound_decoder;

/* Each keeps the stream of `bytes` in use until the decoder is closed, and on failure leaves
 * nothing to close. */
thock_status decode_with_sndfile(byte_range bytes, sound_decoder *decoder, thock_error *error);
thock_status decode_with_mpg123(byte_range bytes, sound_decoder *decoder, thock_error *error);

#define MAX_DECODED_BYTES (INT64_C(32) << 30) /* in a temporary file */

/* Puts an errno value from writing such a file into words. EFBIG stands for that limit. */
thock_status temporary_file_error(const char *path, int error_number, thock_error *error);

/* Has the ffmpeg program decode the first sound track into a temporary WAV file, which the caller
 * closes. Sets what only the original tells: `sample_bytes` to 0 or not, and the warnings. */
thock_status convert_with_ffmpeg(const sound_container *container, sound_decoder *decoder,
                                 FILE **converted, thock_error *error);

#endif
