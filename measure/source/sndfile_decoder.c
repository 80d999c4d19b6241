/* Decodes with libsndfile. Ogg is only read onwards: in version 1.2.0, a third of all seeks in
 * Vorbis land on the wrong sample. */
#include "measure/source/container.h"
#include "measure/source/decoder.h"

#include <sndfile.h>
#include <stdlib.h>

typedef struct {
    byte_range bytes;
    SNDFILE *sound;
    SF_INFO info;
    int64_t next_frame; /* in the open stream; -1 if unknown */
    byte_range file;    /* an Ogg file may be several streams in a row */
    int64_t stream_end;
    bool stream_is_cut, changes_kind;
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

static size_t read_frames(sound_decoder *decoder, int64_t first_frame, size_t frames,
                          float *samples)
{
    sndfile_state *state = decoder->state;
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
    decoder->faults.has_unfinished_header = true;
    if (open_bytes(state, range_part(bytes, extent.first, extent.end), bare) ||
        (extent.is_overstated && open_bytes(state, bytes, (SF_INFO){0})))
        return THOCK_OK;
    return THOCK_FAIL(error, THOCK_BAD_FILE,
                      "The header of %s does not give its true length, and its encoding cannot be "
                      "read without that. Record it again as plain (PCM) WAV.",
                      decoder->format.path);
}

static bool open_stream_at(sndfile_state *state, int64_t first)
{
    state->next_frame = 0;
    state->stream_is_cut = false;
    state->stream_end = find_stream_end(state->file, first, &state->stream_is_cut);
    return open_bytes(state, range_part(state->file, first, state->stream_end), (SF_INFO){0});
}

static bool go_to_next_stream(sndfile_state *state, sound_decoder *decoder)
{
    bool is_last = state->stream_end >= state->file.size;
    bool is_short = state->info.frames != SF_COUNT_MAX && state->next_frame < state->info.frames;
    decoder->faults.is_cut |= state->stream_is_cut;
    decoder->faults.has_lost_time |= is_short || (state->stream_is_cut && !is_last);
    if (is_last)
        return false;
    if (!open_stream_at(state, state->stream_end)) {
        decoder->faults.is_cut = true;
        return false;
    }
    state->changes_kind = state->info.samplerate != (int)decoder->format.sample_rate ||
                          (size_t)state->info.channels != decoder->format.channels;
    return !state->changes_kind;
}

static size_t read_onwards(sound_decoder *decoder, int64_t first_frame, size_t frames,
                           float *samples)
{
    (void)first_frame;
    sndfile_state *state = decoder->state;
    size_t done = 0;
    while (done < frames && state->sound && !state->changes_kind) {
        sf_count_t got = sf_readf_float(state->sound, samples + done * decoder->format.channels,
                                        (sf_count_t)(frames - done));
        state->next_frame += got;
        done += (size_t)got;
        if (got == 0 && !go_to_next_stream(state, decoder))
            break;
    }
    return done;
}

static thock_status rewind_streams(sound_decoder *decoder, thock_error *error)
{
    return open_stream_at(decoder->state, 0) ? THOCK_OK : not_sound(decoder, error);
}

static thock_status finish_streams(sound_decoder *decoder, thock_error *error)
{
    if (!((sndfile_state *)decoder->state)->changes_kind)
        return THOCK_OK;
    return THOCK_FAIL(error, THOCK_BAD_FILE,
                      "%s joins recordings of different kinds: after %.1f s its sample rate or its "
                      "number of channels changes. Give thock one recording at a time.",
                      decoder->format.path,
                      (double)decoder->format.frames / decoder->format.sample_rate);
}

thock_status decode_with_sndfile(byte_range bytes, sound_decoder *decoder, thock_error *error)
{
    sndfile_state *state = decoder->state = calloc(1, sizeof *state);
    if (!state)
        return THOCK_OUT_OF_MEMORY(error);
    decoder->close = close_state;
    sample_extent extent = find_sample_extent(bytes);
    decoder->faults.is_cut = extent.kind == EXTENT_CUT;
    state->file = bytes;
    thock_status status = THOCK_OK;
    if (extent.kind == EXTENT_UNSTATED)
        status = open_bare_samples(state, bytes, extent, decoder, error);
    else if (!open_stream_at(state, 0))
        status = not_sound(decoder, error);
    if (status != THOCK_OK)
        return status;

    const SF_INFO *info = &state->info;
    decoder->format = (sound_format){decoder->format.path, info->samplerate, (size_t)info->channels,
                                     info->frames, sample_bytes_of(info->format)};
    /* A FLAC that was written to a pipe does not know its length. */
    bool can_seek = info->seekable && info->frames != SF_COUNT_MAX &&
                    (info->format & SF_FORMAT_TYPEMASK) != SF_FORMAT_OGG;
    decoder->read = can_seek ? read_frames : read_onwards;
    decoder->rewind = can_seek ? NULL : rewind_streams;
    decoder->finish = finish_streams;
    return THOCK_OK;
}
