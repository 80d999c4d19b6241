/* Encodes in memory, so that the file is replaced whole or not at all. */
#include "calib/file/file.h"
#include "calib/support/array.h"
#include "calib/support/text.h"
#include "calib/support/units.h"
#include "measure/source/sound_file.h"

#include <sndfile.h>
#include <stdlib.h>
#include <string.h>

enum { STEP_FRAMES = 4096 }; /* the Vorbis encoder puts what it is given on the stack */

typedef struct {
    char *data;
    size_t size, capacity, at;
    bool out_of_memory;
} memory_file;

static sf_count_t size_of_memory(void *file)
{
    return (sf_count_t)((memory_file *)file)->size;
}

static sf_count_t place_in_memory(void *file)
{
    return (sf_count_t)((memory_file *)file)->at;
}

static sf_count_t seek_in_memory(sf_count_t offset, int whence, void *user)
{
    memory_file *file = user;
    offset += (sf_count_t)(whence == SEEK_SET ? 0 : whence == SEEK_CUR ? file->at : file->size);
    if (offset < 0 || (size_t)offset > file->size)
        return -1;
    file->at = (size_t)offset;
    return offset;
}

static sf_count_t write_to_memory(const void *from, sf_count_t size, void *user)
{
    memory_file *file = user;
    char *grown = thock_grow(file->data, &file->capacity, file->at + (size_t)size + 1, 1);
    file->out_of_memory |= !grown;
    if (!grown)
        return 0;
    file->data = grown;
    memcpy(grown + file->at, from, (size_t)size);
    file->at += (size_t)size;
    file->size = max_size(file->size, file->at);
    return size;
}

/* 0 for the ending of a format that thock cannot write. */
static int format_for(const char *path)
{
    static const struct {
        const char *ending;
        int format;
    } kinds[] = {
        {".flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_16},
        {".aiff", SF_FORMAT_AIFF | SF_FORMAT_PCM_16},
        {".aif", SF_FORMAT_AIFF | SF_FORMAT_PCM_16},
        {".ogg", SF_FORMAT_OGG | SF_FORMAT_VORBIS},
        {".mp3", SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III},
    };
    static const char *const others[] = {".m4a",  ".mp4", ".mov",  ".mkv",
                                         ".webm", ".aac", ".opus", ".wma"};
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < THOCK_COUNT(kinds); i++)
        if (thock_same_ignoring_case(ending, kinds[i].ending))
            return kinds[i].format;
    for (size_t i = 0; ending && i < THOCK_COUNT(others); i++)
        if (thock_same_ignoring_case(ending, others[i]))
            return 0;
    return SF_FORMAT_WAV | SF_FORMAT_PCM_16;
}

static bool encode(const float *samples, size_t frames, SF_INFO info, memory_file *file)
{
    SF_VIRTUAL_IO calls = {size_of_memory, seek_in_memory, NULL, write_to_memory, place_in_memory};
    SNDFILE *encoder = sf_open_virtual(&calls, SFM_WRITE, &info, file);
    if (!encoder)
        return false;
    if ((info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_MPEG) {
        double least_compression = 0;
        (void)sf_command(encoder, SFC_SET_COMPRESSION_LEVEL, &least_compression, sizeof(double));
    }
    bool is_written = true;
    for (size_t done = 0; done < frames && is_written; done += STEP_FRAMES) {
        sf_count_t step = (sf_count_t)min_size(STEP_FRAMES, frames - done);
        is_written = sf_writef_float(encoder, samples + done * (size_t)info.channels, step) == step;
    }
    return sf_close(encoder) == 0 && is_written;
}

thock_status sound_write(const char *path, const float *samples, size_t frames, size_t channels,
                         double sample_rate, thock_error *error)
{
    SF_INFO info = {
        .samplerate = (int)sample_rate, .channels = (int)channels, .format = format_for(path)};
    if (!info.format)
        return THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                          "thock cannot write a file such as %s. End its name in .wav, .flac, "
                          ".aiff, .ogg or .mp3.",
                          path);
    memory_file file = {0};
    bool is_encoded = encode(samples, frames, info, &file);
    thock_status status;
    if (file.out_of_memory)
        status = THOCK_OUT_OF_MEMORY(error);
    else if (is_encoded)
        status = thock_write_file(path, file.data, file.size, error);
    else
        status = THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                            "The format of %s cannot hold this sound at %.0f Hz. Use 44100 or "
                            "48000 Hz, or a name that ends in .wav.",
                            path, sample_rate);
    free(file.data);
    return status;
}
