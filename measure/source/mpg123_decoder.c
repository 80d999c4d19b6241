/* Decodes MP3 with mpg123. Through libsndfile, a file with no length tag would end at a length
 * guessed from its first frame, and joined files at the end of the first. */
/* Where off_t is 32 bits wide unless asked, it counts only twelve hours of samples. */
#define _FILE_OFFSET_BITS 64 /* NOLINT: the name is the system's */

#include "calib/support/units.h"
#include "measure/source/decoder.h"

#include <mpg123.h>
#include <stdlib.h>

/* A frame draws on up to 511 bytes of earlier ones, which at the lowest rates is this many. */
enum { FRAMES_BEFORE_SEEK = 24, INDEX_STEP = 1000 };

typedef struct {
    mpg123_handle *handle;
    byte_range bytes;
    size_t frame_bytes;
    int64_t lead_frames; /* what the encoder and the decoder put before the sound */
    int64_t next_frame;  /* -1 if unknown */
} mpg123_state;

static ssize_t read_from_range(void *range, void *to, size_t size)
{
    return (ssize_t)range_read(range, to, size);
}

static off_t seek_in_range(void *range, off_t offset, int whence)
{
    return (off_t)range_seek(range, offset, whence);
}

static size_t read_frames(sound_decoder *decoder, int64_t first_frame, size_t frames,
                          float *samples)
{
    mpg123_state *state = decoder->state;
    if (first_frame != state->next_frame &&
        mpg123_seek(state->handle, (off_t)(first_frame + state->lead_frames), SEEK_SET) < 0)
        return 0;
    size_t done = 0, size = frames * state->frame_bytes;
    for (int status = MPG123_NEW_FORMAT; status == MPG123_NEW_FORMAT;) {
        size_t got = 0;
        status = mpg123_read(state->handle, (unsigned char *)samples + done, size - done, &got);
        done += got;
    }
    state->next_frame = done == size ? first_frame + (int64_t)frames : -1;
    return done / state->frame_bytes;
}

static void close_state(void *user)
{
    mpg123_state *state = user;
    mpg123_delete(state->handle);
    free(state);
}

static bool open_stream(mpg123_state *state)
{
    return range_seek(&state->bytes, 0, SEEK_SET) == 0 &&
           mpg123_open_handle(state->handle, &state->bytes) == MPG123_OK;
}

/* Opens twice: once to learn the first frame's rate and channels, and once to hold all frames to
 * those. The lead is cut here, since mpg123 would leave it in a file that is cut short. */
static bool start(mpg123_state *state, sound_format *format)
{
    mpg123_handle *handle = state->handle;
    long rate;
    int channels, encoding;
    (void)mpg123_param(handle, MPG123_REMOVE_FLAGS, MPG123_GAPLESS, 0);
    (void)mpg123_param(handle, MPG123_ADD_FLAGS, MPG123_QUIET | MPG123_SKIP_ID3V2, 0);
    (void)mpg123_param(handle, MPG123_PREFRAMES, FRAMES_BEFORE_SEEK, 0);
    (void)mpg123_param(handle, MPG123_INDEX_SIZE, -INDEX_STEP, 0);
    if (mpg123_replace_reader_handle(handle, read_from_range, seek_in_range, NULL) != MPG123_OK ||
        !open_stream(state) || mpg123_getformat(handle, &rate, &channels, &encoding) != MPG123_OK)
        return false;
    *format = (sound_format){format->path, (double)rate, (size_t)channels, 0, 0};
    state->frame_bytes = format->channels * sizeof(float);
    (void)mpg123_param(handle, MPG123_RESYNC_LIMIT, -1, 0);
    return mpg123_format_none(handle) == MPG123_OK &&
           mpg123_format(handle, rate, channels, MPG123_ENC_FLOAT_32) == MPG123_OK &&
           open_stream(state) && mpg123_getformat(handle, &rate, &channels, &encoding) == MPG123_OK;
}

static long state_of(mpg123_handle *handle, enum mpg123_state key)
{
    long value = -1;
    (void)mpg123_getstate(handle, key, &value, NULL);
    return value;
}

/* Whether junk lies between two frames. Tags there, as in joined files, are no junk. */
static bool loses_sync(mpg123_state *state, int64_t found)
{
    (void)mpg123_param(state->handle, MPG123_ADD_FLAGS, MPG123_NO_RESYNC, 0);
    int64_t unbroken = 0;
    if (open_stream(state))
        for (int status; (status = mpg123_framebyframe_next(state->handle)) == MPG123_OK ||
                         status == MPG123_NEW_FORMAT;)
            unbroken += mpg123_spf(state->handle);
    (void)mpg123_param(state->handle, MPG123_REMOVE_FLAGS, MPG123_NO_RESYNC, 0);
    return unbroken < found;
}

static bool measure_length(mpg123_state *state, sound_decoder *decoder)
{
    long delay = state_of(state->handle, MPG123_ENC_DELAY);
    long padding = state_of(state->handle, MPG123_ENC_PADDING);
    int64_t stated = mpg123_length(state->handle);
    if (mpg123_scan(state->handle) != MPG123_OK)
        return false;
    int64_t found = mpg123_length(state->handle);

    if (delay <= 0)
        decoder->faults.lead_ms =
            ms_from_frames(SOUND_LONGEST_LEAD_FRAMES, decoder->format.sample_rate);
    decoder->faults.is_cut = delay > 0 && found < stated;
    if (delay > 0)
        state->lead_frames = delay + state_of(state->handle, MPG123_DEC_DELAY);
    decoder->format.frames = found - state->lead_frames;
    if (delay > 0 && found == stated && delay + padding > state->lead_frames)
        decoder->format.frames = found - delay - padding;
    /* If the length is the one that the tag states, no frame was lost. */
    if (delay > 0 && found == stated)
        return true;
    decoder->faults.has_lost_time = loses_sync(state, found);
    return open_stream(state) && mpg123_scan(state->handle) == MPG123_OK;
}

thock_status decode_with_mpg123(byte_range bytes, sound_decoder *decoder, thock_error *error)
{
    mpg123_state *state = decoder->state = malloc(sizeof *state);
    if (!state)
        return THOCK_OUT_OF_MEMORY(error);
    decoder->read = read_frames;
    decoder->close = close_state;
    sample_extent extent = find_sample_extent(bytes); /* the frames may lie inside a WAV file */
    *state =
        (mpg123_state){.handle = mpg123_new(NULL, NULL),
                       .bytes = extent.end ? range_part(bytes, extent.first, extent.end) : bytes,
                       .next_frame = -1};
    if (!state->handle || !start(state, &decoder->format) || !measure_length(state, decoder))
        return THOCK_FAIL(error, THOCK_BAD_FILE,
                          "%s is not a sound file, or its start is damaged: it holds no MP3 sound. "
                          "Save it again as WAV or FLAC.",
                          decoder->format.path);
    decoder->faults.is_cut |= extent.kind == EXTENT_CUT;
    return THOCK_OK;
}
