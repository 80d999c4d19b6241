/* Decodes with libsndfile. What it cannot seek in exactly is first decoded into a temporary file:
 * in version 1.2.0, a third of all seeks in Ogg Vorbis land on the wrong sample. */
#include "calib/os/files.h"
#include "measure/os/process.h"
#include "measure/source/decoder.h"
#include "measure/source/extent.h"

#include <errno.h>
#include <sndfile.h>
#include <stdlib.h>

enum { STEP_SAMPLES = 8192 };

typedef struct {
    byte_range bytes;
    SNDFILE *sound;
    SF_INFO info;
    int64_t next_frame; /* -1 if unknown */
    FILE *decoded;      /* bare floats; if it is there, it is read in place of `sound` */
} sndfile_state;

static sf_count_t size_of_range(void *range)
{
    return ((byte_range *)range)->size;
}

static sf_count_t seek_in_range(sf_count_t offset, int whence, void *range)
{
    return range_seek(range, offset, whence);
}

static sf_count_t read_from_range(void *to, sf_count_t size, void *range)
{
    return size > 0 ? (sf_count_t)range_read(range, to, (size_t)size) : 0;
}

static sf_count_t place_in_range(void *range)
{
    return ((byte_range *)range)->at;
}

/* `encoding` is that of bare samples, or zero where the bytes have their header. */
static bool open_bytes(sndfile_state *state, byte_range bytes, SF_INFO encoding)
{
    SF_VIRTUAL_IO calls = {size_of_range, seek_in_range, read_from_range, NULL, place_in_range};
    if (state->sound)
        (void)sf_close(state->sound);
    state->bytes = bytes;
    state->sound = sf_open_virtual(&calls, SFM_READ, &encoding, &state->bytes);
    if (state->sound)
        state->info = encoding;
    return state->sound != NULL;
}

static size_t read_frames(void *user, int64_t first_frame, size_t frames, float *samples)
{
    sndfile_state *state = user;
    size_t frame_bytes = (size_t)state->info.channels * sizeof *samples;
    if (state->decoded)
        return thock_os_read_at(state->decoded, first_frame * (int64_t)frame_bytes, samples,
                                frames * frame_bytes) /
               frame_bytes;
    bool is_there =
        first_frame == state->next_frame || sf_seek(state->sound, first_frame, SEEK_SET) >= 0;
    sf_count_t got = is_there ? sf_readf_float(state->sound, samples, (sf_count_t)frames) : 0;
    state->next_frame = is_there ? first_frame + got : -1;
    return (size_t)got;
}

static void close_state(void *user)
{
    sndfile_state *state = user;
    if (state->sound)
        (void)sf_close(state->sound);
    if (state->decoded)
        (void)fclose(state->decoded);
    free(state);
}

static size_t sample_bytes_of(int format)
{
    switch (format & SF_FORMAT_SUBMASK) {
    case SF_FORMAT_PCM_S8:
    case SF_FORMAT_PCM_U8:
        return 1;
    case SF_FORMAT_PCM_16:
    case SF_FORMAT_ALAC_16:
        return 2;
    case SF_FORMAT_PCM_24:
    case SF_FORMAT_ALAC_24:
        return 3;
    case SF_FORMAT_PCM_32:
    case SF_FORMAT_FLOAT:
        return 4;
    case SF_FORMAT_DOUBLE:
        return 8;
    default:
        return 0;
    }
}

static thock_status not_sound(sound_decoder *decoder, thock_error *error)
{
    decoder->is_foreign = true;
    return THOCK_FAIL(error, THOCK_BAD_FILE,
                      "%s is not a sound file, or its start is damaged: %s Save it again as WAV "
                      "or FLAC.",
                      decoder->format.path, sf_strerror(NULL));
}

/* Takes the encoding from the header, and the samples from where they really lie. */
static thock_status open_bare_samples(sndfile_state *state, byte_range bytes, sample_extent extent,
                                      sound_decoder *decoder, thock_error *error)
{
    if (!open_bytes(state, range_part(bytes, 0, extent.first), (SF_INFO){0}) &&
        !open_bytes(state, bytes, (SF_INFO){0}))
        return not_sound(decoder, error);
    int format = state->info.format, order = format & SF_FORMAT_ENDMASK;
    if (order == SF_ENDIAN_FILE)
        order = (format & SF_FORMAT_TYPEMASK) == SF_FORMAT_AIFF ? SF_ENDIAN_BIG : SF_ENDIAN_LITTLE;
    SF_INFO bare = {.samplerate = state->info.samplerate,
                    .channels = state->info.channels,
                    .format = SF_FORMAT_RAW | (format & SF_FORMAT_SUBMASK) | order};
    THOCK_NOTIFY_WITH(&decoder->notices, NOTICE_UNFINISHED_HEADER, .text = {decoder->format.path});
    if (open_bytes(state, range_part(bytes, extent.first, extent.end), bare) ||
        (extent.is_overstated && open_bytes(state, bytes, (SF_INFO){0})))
        return THOCK_OK;
    return THOCK_FAIL(error, THOCK_BAD_FILE,
                      "The header of %s does not give its true length, and its encoding cannot be "
                      "read without that. Record it again as plain (PCM) WAV.",
                      decoder->format.path);
}

/* Adds the open stream to the temporary file. Returns 0 or an errno value. */
static int append_decoded(sndfile_state *state, sound_decoder *decoder)
{
    sound_format *format = &decoder->format;
    int64_t first_frame = format->frames;
    float samples[STEP_SAMPLES];
    size_t frame_bytes = format->channels * sizeof *samples;
    sf_count_t step = STEP_SAMPLES / state->info.channels;
    for (sf_count_t got; (got = sf_readf_float(state->sound, samples, step)) > 0;) {
        format->frames += got;
        if (format->frames * (int64_t)frame_bytes > MAX_DECODED_BYTES)
            return EFBIG;
        if (fwrite(samples, frame_bytes, (size_t)got, state->decoded) != (size_t)got)
            return errno;
    }
    decoder->is_damaged |=
        state->info.frames != SF_COUNT_MAX && format->frames - first_frame < state->info.frames;
    return fflush(state->decoded) == 0 ? 0 : errno;
}

/* The first stream is open, and the others follow it in `bytes` from `end` on. */
static thock_status decode_streams(sndfile_state *state, byte_range bytes, int64_t end,
                                   sound_decoder *decoder, thock_error *error)
{
    sound_format *format = &decoder->format;
    format->frames = 0;
    state->decoded = thock_os_nameless_file();
    int failure = state->decoded ? append_decoded(state, decoder) : errno;
    for (int64_t first = end; first < bytes.size && !failure; first = end) {
        end = find_stream_end(bytes, first, &decoder->truncated);
        if (!open_bytes(state, range_part(bytes, first, end), (SF_INFO){0}))
            decoder->truncated = true;
        else if (state->info.samplerate == (int)format->sample_rate &&
                 (size_t)state->info.channels == format->channels)
            failure = append_decoded(state, decoder);
        else
            return THOCK_FAIL(error, THOCK_BAD_FILE,
                              "%s joins recordings of different kinds: after %.1f s its sample "
                              "rate or its number of channels changes. Give thock one recording "
                              "at a time.",
                              format->path, (double)format->frames / format->sample_rate);
    }
    return failure ? temporary_file_error(format->path, failure, error) : THOCK_OK;
}

static thock_status start(sndfile_state *state, byte_range bytes, sound_decoder *decoder,
                          thock_error *error)
{
    sample_extent extent = find_sample_extent(bytes);
    decoder->truncated = extent.kind == EXTENT_CUT;
    int64_t end = find_stream_end(bytes, 0, &decoder->truncated);
    thock_status status = THOCK_OK;
    if (extent.kind == EXTENT_UNSTATED)
        status = open_bare_samples(state, bytes, extent, decoder, error);
    else if (!open_bytes(state, range_part(bytes, 0, end), (SF_INFO){0}))
        status = not_sound(decoder, error);
    if (status != THOCK_OK)
        return status;

    const SF_INFO *info = &state->info;
    decoder->format = (sound_format){decoder->format.path, info->samplerate, (size_t)info->channels,
                                     info->frames, sample_bytes_of(info->format)};
    /* A FLAC that was written to a pipe does not know its length. */
    bool is_ready = info->seekable && info->frames != SF_COUNT_MAX &&
                    (info->format & SF_FORMAT_TYPEMASK) != SF_FORMAT_OGG;
    return is_ready ? THOCK_OK : decode_streams(state, bytes, end, decoder, error);
}

thock_status decode_with_sndfile(byte_range bytes, sound_decoder *decoder, thock_error *error)
{
    sndfile_state *state = calloc(1, sizeof *state);
    if (!state)
        return THOCK_OUT_OF_MEMORY(error);
    thock_status status = start(state, bytes, decoder, error);
    if (status != THOCK_OK) {
        close_state(state);
        return status;
    }
    decoder->state = state;
    decoder->read = read_frames;
    decoder->close = close_state;
    return THOCK_OK;
}
