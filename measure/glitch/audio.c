#include "measure/glitch/audio.h"

#include "calib/support/units.h"
#include "measure/source/sound_file.h"

#include <stdlib.h>
#include <string.h>

enum { PAGE_FRAMES = 8192, CACHE_SAMPLES = 1 << 22, MAX_PAGES = 128, MIX_FRAMES = 512 };

/* Page n of the file can only be in slot n modulo page_count. */
typedef struct {
    sound_file *file;
    size_t channels, page_count;
    int64_t frames;
    int64_t pages[MAX_PAGES]; /* the page in each slot, or -1 */
    float *samples;           /* interleaved */
} page_cache;

static const float *load_page(page_cache *cache, int64_t page)
{
    size_t slot = (size_t)page % cache->page_count;
    float *samples = cache->samples + slot * PAGE_FRAMES * cache->channels;
    if (cache->pages[slot] != page)
        sound_read(cache->file, page * PAGE_FRAMES, PAGE_FRAMES, samples);
    cache->pages[slot] = page;
    return samples;
}

static void read_from_file(void *user, int channel, thock_signal to)
{
    page_cache *cache = user;
    thock_span inside = thock_span_overlap(thock_signal_span(to), (thock_span){0, cache->frames});
    if (thock_span_frames(inside) < to.count)
        memset(to.samples, 0, to.count * sizeof *to.samples);
    for (int64_t frame = inside.first; frame < inside.end;) {
        const float *page = load_page(cache, frame / PAGE_FRAMES);
        const float *from = page + (size_t)(frame % PAGE_FRAMES) * cache->channels + channel;
        size_t count = (size_t)earlier(inside.end - frame, PAGE_FRAMES - frame % PAGE_FRAMES);
        float *samples = to.samples + (frame - to.first);
        for (size_t i = 0; i < count; i++)
            samples[i] = from[i * cache->channels];
        frame += (int64_t)count;
    }
}

static void mix_down(const glitch_audio *audio, thock_signal to)
{
    float samples[MIX_FRAMES];
    memset(to.samples, 0, to.count * sizeof *to.samples);
    for (size_t done = 0; done < to.count; done += MIX_FRAMES) {
        thock_signal part = {samples, to.first + (int64_t)done,
                             min_size(MIX_FRAMES, to.count - done)};
        for (int channel = 0; channel < audio->channels; channel++) {
            audio->read(audio->user, channel, part);
            thock_signal_add(to, part, 1.0 / audio->channels);
        }
    }
}

thock_signal glitch_read(const glitch_audio *audio, int channel, thock_span span, float *samples)
{
    thock_signal signal = {samples, span.first, thock_span_frames(span)};
    if (channel == GLITCH_MIXED_DOWN)
        mix_down(audio, signal);
    else
        audio->read(audio->user, channel, signal);
    return signal;
}

static page_cache *create_cache(sound_file *file, const sound_format *format)
{
    page_cache *cache = malloc(sizeof *cache);
    if (!cache)
        return NULL;
    size_t page_samples = PAGE_FRAMES * format->channels;
    *cache = (page_cache){.file = file, .channels = format->channels, .frames = format->frames};
    cache->page_count = min_size(MAX_PAGES, CACHE_SAMPLES / page_samples);
    for (size_t slot = 0; slot < MAX_PAGES; slot++)
        cache->pages[slot] = -1;
    cache->samples = malloc(cache->page_count * page_samples * sizeof *cache->samples);
    if (cache->samples)
        return cache;
    free(cache);
    return NULL;
}

thock_status glitch_open_file(const char *path, glitch_audio *audio, thock_error *error)
{
    sound_file *file = NULL;
    sound_format format;
    thock_status status = sound_open(path, &file, &format, error);
    if (status != THOCK_OK)
        return status;
    if (format.channels > GLITCH_MAX_CHANNELS) {
        sound_close(file);
        return THOCK_FAIL(error, THOCK_TOO_LARGE,
                          "%s has %zu channels, and thock checks %d at most. Split the file.", path,
                          format.channels, GLITCH_MAX_CHANNELS);
    }
    page_cache *cache = create_cache(file, &format);
    if (!cache) {
        sound_close(file);
        return THOCK_OUT_OF_MEMORY(error);
    }
    *audio = (glitch_audio){.name = path,
                            .sample_rate = format.sample_rate,
                            .channels = (int)format.channels,
                            .sample_bytes = format.sample_bytes,
                            .frames = format.frames,
                            .read = read_from_file,
                            .user = cache};
    return THOCK_OK;
}

void glitch_close_file(glitch_audio *audio, thock_warnings *warnings)
{
    page_cache *cache = audio->user;
    if (!cache)
        return;
    sound_warn_of_damage(cache->file, warnings);
    sound_close(cache->file);
    free(cache->samples);
    free(cache);
    *audio = (glitch_audio){0};
}
