#include "measure/source/sound_file.h"

#include "calib/support/units.h"
#include "measure/source/container.h"
#include "measure/source/decoder.h"
#include "measure/source/media.h"

#include <sndfile.h>
#include <stdlib.h>
#include <string.h>

/* Beyond any scaling of real sound; its square still fits a float many times over. */
static const float MAX_SAMPLE = 1e10F;

enum { CACHE_SAMPLES = 1 << 22, MAX_PAGES = 128, MAX_PAGE_FRAMES = 8192 };

struct sound_file {
    byte_range bytes;
    sound_decoder decoder;
    sound_spool spool; /* for a decoder that cannot seek */
    bool has_more_tracks;
    /* Page n of the file can only be in slot n modulo page_count. */
    int64_t page_frames, page_count, pages[MAX_PAGES];
    float *cache;
};

typedef struct {
    media_file media;
    media_sound sound;
} first_track;

static size_t read_track(sound_decoder *decoder, int64_t first_frame, size_t frames, float *samples)
{
    (void)first_frame;
    return media_sound_read(&((first_track *)decoder->state)->sound, samples, frames);
}

static thock_status rewind_track(sound_decoder *decoder, thock_error *error)
{
    first_track *track = decoder->state;
    ffmpeg_close(&track->sound.run);
    return media_sound_start(&track->media, 0, &track->sound, error);
}

static thock_status finish_track(sound_decoder *decoder, thock_error *error)
{
    first_track *track = decoder->state;
    thock_status status = media_sound_finish(&track->sound, error);
    decoder->faults = track->sound.faults;
    return status;
}

static void close_track(void *track)
{
    ffmpeg_close(&((first_track *)track)->sound.run);
    free(track);
}

static thock_status decode_with_ffmpeg(sound_file *file, const char *path, thock_error *error)
{
    first_track *track = calloc(1, sizeof *track);
    if (!track)
        return THOCK_OUT_OF_MEMORY(error);
    file->decoder = (sound_decoder){.state = track,
                                    .read = read_track,
                                    .rewind = rewind_track,
                                    .finish = finish_track,
                                    .close = close_track};
    thock_status status = media_survey(path, &track->media, error);
    if (status == THOCK_OK)
        status = rewind_track(&file->decoder, error);
    file->decoder.format = track->sound.format;
    file->has_more_tracks = track->media.track_count > 1;
    return status;
}

static thock_status start_decoding(sound_file *file, const char *path, thock_error *error)
{
    thock_status status = open_whole_file(path, &file->bytes, error);
    if (status != THOCK_OK)
        return status;
    const sound_container *container = container_of(file->bytes, path);
    sound_decoder *decoder = &file->decoder;
    decoder->format.path = path;
    if (container->reader == READER_MPG123)
        return decode_with_mpg123(file->bytes, decoder, error);
    if (container->reader == READER_SNDFILE) {
        status = decode_with_sndfile(file->bytes, decoder, error);
        if (!decoder->is_foreign || !container->demuxer)
            return status;
        decoder->close(decoder->state);
        decoder->state = NULL;
    }
    return decode_with_ffmpeg(file, path, error);
}

static thock_status check_format(const sound_format *format, thock_error *error)
{
    if (format->frames <= 0)
        return THOCK_FAIL(error, THOCK_BAD_FILE, "%s holds no samples. Record or copy it again.",
                          format->path);
    if (format->sample_rate < SOUND_MIN_RATE || format->sample_rate > SOUND_MAX_RATE)
        return THOCK_FAIL(error, THOCK_BAD_FILE,
                          "%s claims %.0f Hz, and thock reads %d to %d Hz. Save it again.",
                          format->path, format->sample_rate, SOUND_MIN_RATE, SOUND_MAX_RATE);
    return THOCK_OK;
}

static thock_status create_cache(sound_file *file, thock_error *error)
{
    size_t frames = CACHE_SAMPLES / file->decoder.format.channels;
    file->page_frames = (int64_t)min_size(MAX_PAGE_FRAMES, frames);
    file->page_count = (int64_t)min_size(MAX_PAGES, frames / (size_t)file->page_frames);
    for (size_t slot = 0; slot < MAX_PAGES; slot++)
        file->pages[slot] = -1;
    frames = (size_t)(file->page_frames * file->page_count);
    file->cache = malloc(frames * file->decoder.format.channels * sizeof *file->cache);
    return file->cache ? THOCK_OK : THOCK_OUT_OF_MEMORY(error);
}

thock_status sound_open(const char *path, sound_file **file, sound_format *format,
                        thock_error *error)
{
    *file = NULL;
    sound_file *opened = calloc(1, sizeof *opened);
    if (!opened)
        return THOCK_OUT_OF_MEMORY(error);
    thock_status status = start_decoding(opened, path, error);
    if (status == THOCK_OK && opened->decoder.rewind)
        status = spool_open(&opened->spool, &opened->decoder, error);
    if (status == THOCK_OK)
        status = check_format(&opened->decoder.format, error);
    if (status == THOCK_OK)
        status = create_cache(opened, error);
    if (status != THOCK_OK) {
        sound_close(opened);
        return status;
    }
    *file = opened;
    *format = opened->decoder.format;
    return THOCK_OK;
}

void sound_close(sound_file *file)
{
    if (!file)
        return;
    if (file->decoder.state)
        file->decoder.close(file->decoder.state);
    if (file->bytes.stream)
        (void)fclose(file->bytes.stream);
    spool_close(&file->spool);
    free(file->cache);
    free(file);
}

static size_t decode(sound_file *file, int64_t first_frame, size_t frames, float *samples)
{
    sound_decoder *decoder = &file->decoder;
    size_t got = decoder->rewind ? spool_read(&file->spool, decoder, first_frame, frames, samples)
                                 : decoder->read(decoder, first_frame, frames, samples);
    decoder->faults.is_cut |= got < frames;

    int damaged = 0;
    for (size_t i = 0; i < got * file->decoder.format.channels; i++) {
        int sound = fabsf(samples[i]) <= MAX_SAMPLE;
        samples[i] = sound ? samples[i] : 0;
        damaged |= !sound;
    }
    decoder->faults.has_non_numbers |= damaged;
    return got;
}

void sound_read(sound_file *file, int64_t first_frame, size_t frames, float *samples)
{
    size_t channels = file->decoder.format.channels;
    size_t done = first_frame < 0 ? min_size((size_t)-first_frame, frames) : 0;
    memset(samples, 0, done * channels * sizeof *samples);
    int64_t from_frame = first_frame + (int64_t)done;
    if (done < frames && from_frame < file->decoder.format.frames) {
        size_t inside = min_size(frames - done, (size_t)(file->decoder.format.frames - from_frame));
        done += decode(file, from_frame, inside, samples + done * channels);
    }
    memset(samples + done * channels, 0, (frames - done) * channels * sizeof *samples);
}

static const float *load_page(sound_file *file, int64_t page)
{
    int64_t slot = page % file->page_count;
    float *samples =
        file->cache + (size_t)(slot * file->page_frames) * file->decoder.format.channels;
    if (file->pages[slot] != page)
        sound_read(file, page * file->page_frames, (size_t)file->page_frames, samples);
    file->pages[slot] = page;
    return samples;
}

void sound_read_channel(sound_file *file, size_t channel, thock_signal to)
{
    size_t channels = file->decoder.format.channels;
    thock_span inside =
        thock_span_overlap(thock_signal_span(to), (thock_span){0, file->decoder.format.frames});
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

void sound_warn_of_damage(const sound_file *file, thock_notices *notices)
{
    if (file->has_more_tracks)
        THOCK_NOTIFY_WITH(notices, NOTICE_SEVERAL_TRACKS, .text = {file->decoder.format.path});
    sound_notify_of(&file->decoder.faults, file->decoder.format.path, notices);
}

thock_status sound_file_uncertainty(const sound_file *file, double *uncertainty_ms,
                                    thock_error *error)
{
    return sound_time_uncertainty(&file->decoder.faults, file->decoder.format.path, uncertainty_ms,
                                  error);
}

const char *sound_library_version(void)
{
    return sf_version_string();
}
