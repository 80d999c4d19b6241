#include "measure/source/sound_file.h"

#include "calib/os/files.h"
#include "calib/support/array.h"
#include "calib/support/file.h"
#include "calib/support/text.h"
#include "calib/support/units.h"

#include <sndfile.h>
#include <stdlib.h>
#include <string.h>

/* Beyond any scaling of real sound; its square still fits a float many times over. */
static const float MAX_SAMPLE = 1e10F;

enum { CACHE_SAMPLES = 1 << 22, MAX_PAGES = 128, MAX_PAGE_FRAMES = 8192 };

struct sound_file {
    FILE *stream;
    SNDFILE *decoder;
    sound_format format;
    int64_t next_frame;
    bool truncated, holds_non_numbers;
    /* Page n of the file can only be in slot n modulo page_count. */
    int64_t page_frames, page_count, pages[MAX_PAGES];
    float *cache;
};

/* libsndfile shortens a cut file in silence, and notes only in its log what the size should be. */
static bool header_promises_more(SNDFILE *decoder)
{
    char log[4096] = "";
    (void)sf_command(decoder, SFC_GET_LOG_INFO, log, sizeof log);
    for (const char *note = log; (note = strstr(note, " (should be ")); note++) {
        const char *line = note;
        while (line > log && line[-1] != '\n')
            line--;
        line += strspn(line, " ");
        if (strncmp(line, "data : ", 7) != 0 && strncmp(line, "SSND : ", 7) != 0)
            continue;
        long long promised = strtoll(line + 7, NULL, 10);
        /* A recorder that writes to a pipe promises the most that the field can hold. */
        if (promised > strtoll(note + strlen(" (should be "), NULL, 10) && promised < INT32_MAX)
            return true;
    }
    return false;
}

static size_t sample_bytes_of(int format)
{
    switch (format & SF_FORMAT_SUBMASK) {
    case SF_FORMAT_PCM_S8:
    case SF_FORMAT_PCM_U8:
        return 1;
    case SF_FORMAT_PCM_16:
        return 2;
    case SF_FORMAT_PCM_24:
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

static thock_status start_decoding(sound_file *file, const char *path, thock_error *error)
{
    if (fseek(file->stream, 0, SEEK_SET) != 0)
        return THOCK_FAIL(error, THOCK_BAD_FILE, "%s is a pipe. Save the sound to a file first.",
                          path);
    SF_INFO info = {0};
    file->decoder = sf_open_fd(thock_os_descriptor(file->stream), SFM_READ, &info, SF_FALSE);
    if (!file->decoder && fseek(file->stream, 0, SEEK_END) == 0 && ftell(file->stream) == 0)
        return THOCK_FAIL(error, THOCK_BAD_FILE, "%s is empty. Record or copy it again.", path);
    if (!file->decoder)
        return THOCK_FAIL(error, THOCK_BAD_FILE,
                          "%s is not a sound file, or its start is damaged: %s Save it again as "
                          "WAV, FLAC, AIFF, Ogg or MP3.",
                          path, sf_strerror(NULL));
    if (info.frames <= 0)
        return THOCK_FAIL(error, THOCK_BAD_FILE, "%s holds no samples. Record or copy it again.",
                          path);
    if (info.samplerate < SOUND_MIN_RATE || info.samplerate > SOUND_MAX_RATE)
        return THOCK_FAIL(error, THOCK_BAD_FILE,
                          "%s claims %d Hz, and thock reads %d to %d Hz. Save it again.", path,
                          info.samplerate, SOUND_MIN_RATE, SOUND_MAX_RATE);
    file->format = (sound_format){path, info.samplerate, (size_t)info.channels, info.frames,
                                  sample_bytes_of(info.format)};
    file->truncated = header_promises_more(file->decoder);
    return THOCK_OK;
}

/* For a stream that was saved without its length, as a cut Ogg or a piped FLAC is. */
static thock_status count_frames(sound_file *file, thock_error *error)
{
    float samples[8192];
    sf_count_t step = (sf_count_t)(THOCK_COUNT(samples) / file->format.channels), got;
    file->format.frames = 0;
    while ((got = sf_readf_float(file->decoder, samples, step)) > 0)
        file->format.frames += got;
    file->next_frame = file->format.frames;
    if (file->format.frames == 0)
        return THOCK_FAIL(error, THOCK_BAD_FILE,
                          "%s is cut before its first sample. Copy it again.", file->format.path);
    return THOCK_OK;
}

static thock_status create_cache(sound_file *file, thock_error *error)
{
    size_t frames = CACHE_SAMPLES / file->format.channels;
    file->page_frames = (int64_t)min_size(MAX_PAGE_FRAMES, frames);
    file->page_count = (int64_t)min_size(MAX_PAGES, frames / (size_t)file->page_frames);
    for (size_t slot = 0; slot < MAX_PAGES; slot++)
        file->pages[slot] = -1;
    frames = (size_t)(file->page_frames * file->page_count);
    file->cache = malloc(frames * file->format.channels * sizeof *file->cache);
    return file->cache ? THOCK_OK : THOCK_OUT_OF_MEMORY(error);
}

thock_status sound_open(const char *path, sound_file **file, sound_format *format,
                        thock_error *error)
{
    *file = NULL;
    sound_file *opened = calloc(1, sizeof *opened);
    if (!opened)
        return THOCK_OUT_OF_MEMORY(error);
    thock_status status = thock_open_to_read(path, &opened->stream, error);
    if (status == THOCK_OK)
        status = start_decoding(opened, path, error);
    if (status == THOCK_OK && opened->format.frames == SF_COUNT_MAX)
        status = count_frames(opened, error);
    if (status == THOCK_OK)
        status = create_cache(opened, error);
    if (status != THOCK_OK) {
        sound_close(opened);
        return status;
    }
    *file = opened;
    *format = opened->format;
    return THOCK_OK;
}

void sound_close(sound_file *file)
{
    if (file && file->decoder)
        (void)sf_close(file->decoder);
    if (file && file->stream)
        (void)fclose(file->stream);
    if (file)
        free(file->cache);
    free(file);
}

static size_t decode(sound_file *file, int64_t first_frame, size_t frames, float *samples)
{
    sf_count_t got = 0;
    if (first_frame == file->next_frame || sf_seek(file->decoder, first_frame, SEEK_SET) >= 0) {
        got = sf_readf_float(file->decoder, samples, (sf_count_t)frames);
        file->next_frame = first_frame + got;
    }
    file->truncated |= (size_t)got < frames;

    int damaged = 0;
    for (size_t i = 0; i < (size_t)got * file->format.channels; i++) {
        int sound = fabsf(samples[i]) <= MAX_SAMPLE;
        samples[i] = sound ? samples[i] : 0;
        damaged |= !sound;
    }
    file->holds_non_numbers |= damaged;
    return (size_t)got;
}

void sound_read(sound_file *file, int64_t first_frame, size_t frames, float *samples)
{
    size_t channels = file->format.channels;
    size_t done = first_frame < 0 ? min_size((size_t)-first_frame, frames) : 0;
    memset(samples, 0, done * channels * sizeof *samples);
    int64_t from_frame = first_frame + (int64_t)done;
    if (done < frames && from_frame < file->format.frames) {
        size_t inside = min_size(frames - done, (size_t)(file->format.frames - from_frame));
        done += decode(file, from_frame, inside, samples + done * channels);
    }
    memset(samples + done * channels, 0, (frames - done) * channels * sizeof *samples);
}

static const float *load_page(sound_file *file, int64_t page)
{
    int64_t slot = page % file->page_count;
    float *samples = file->cache + (size_t)(slot * file->page_frames) * file->format.channels;
    if (file->pages[slot] != page)
        sound_read(file, page * file->page_frames, (size_t)file->page_frames, samples);
    file->pages[slot] = page;
    return samples;
}

void sound_read_channel(sound_file *file, size_t channel, thock_signal to)
{
    size_t channels = file->format.channels;
    thock_span inside =
        thock_span_overlap(thock_signal_span(to), (thock_span){0, file->format.frames});
    if (thock_span_frames(inside) < to.count)
        memset(to.samples, 0, to.count * sizeof *to.samples);
    while (inside.first < inside.end) {
        size_t skipped = (size_t)(inside.first % file->page_frames);
        size_t count = min_size(thock_span_frames(inside), (size_t)file->page_frames - skipped);
        const float *from = load_page(file, inside.first / file->page_frames) + skipped * channels;
        float *samples = to.samples + (inside.first - to.first);
        for (size_t i = 0; i < count; i++)
            samples[i] = from[i * channels + channel];
        inside.first += (int64_t)count;
    }
}

void sound_warn_of_damage(const sound_file *file, thock_warnings *warnings)
{
    if (file->truncated)
        thock_warn(warnings, "truncated", "%s is cut short. What there is of it was used.",
                   file->format.path);
    if (file->holds_non_numbers)
        thock_warn(warnings, "not_a_number",
                   "%s holds samples that are NaN or infinite. They were read as silence.",
                   file->format.path);
}

static int format_for(const char *path)
{
    static const struct {
        const char *ending;
        int format;
    } kinds[] = {
        {".wav", SF_FORMAT_WAV | SF_FORMAT_PCM_16},
        {".flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_16},
        {".aiff", SF_FORMAT_AIFF | SF_FORMAT_PCM_16},
        {".ogg", SF_FORMAT_OGG | SF_FORMAT_VORBIS},
    };
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < THOCK_COUNT(kinds); i++)
        if (thock_same_ignoring_case(ending, kinds[i].ending))
            return kinds[i].format;
    return kinds[0].format;
}

thock_status sound_write(const char *path, const float *samples, size_t frames, size_t channels,
                         double sample_rate, thock_error *error)
{
    FILE *stream;
    thock_status status = thock_open_to_write(path, &stream, error);
    if (status != THOCK_OK)
        return status;
    SF_INFO info = {
        .samplerate = (int)sample_rate, .channels = (int)channels, .format = format_for(path)};
    SNDFILE *encoder = sf_open_fd(thock_os_descriptor(stream), SFM_WRITE, &info, SF_FALSE);
    if (!encoder || sf_writef_float(encoder, samples, (sf_count_t)frames) != (sf_count_t)frames)
        status = THOCK_FAIL(error, THOCK_IO_ERROR,
                            "Cannot write %s: %s Check the free space, or try a .wav name.", path,
                            sf_strerror(encoder));
    if (encoder && sf_close(encoder) != 0 && status == THOCK_OK)
        status = THOCK_FAIL(error, THOCK_IO_ERROR, "Cannot finish %s. Check the free space.", path);
    (void)fclose(stream);
    return status;
}

const char *sound_library_version(void)
{
    return sf_version_string();
}
