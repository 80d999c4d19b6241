#include "calib/mixer/limiter.h"
#include "calib/support/ring.h"
#include "calib/support/units.h"

#include <stdlib.h>
#include <string.h>
#include <thock/mixer.h>

enum {
    DEFAULT_RATE = 48000,
    MIN_RATE = 1000,
    MAX_RATE = 768000,
    DEFAULT_VOICES = 32,
    MAX_VOICES = 4096,
    MAX_LOOKAHEAD_MS = 100,
    SPARE_QUEUE_ITEMS = 256
};

typedef struct {
    uint64_t id; /* 0: a free place in the pool */
    thock_sound sound;
    int64_t frame;
    bool started;
    size_t played_frames;
} pooled_voice;

struct thock_mixer {
    double sample_rate;
    thock_ring requests, receipts;
    _Atomic uint64_t cancel_through; /* a pause cancels the waiting voices up to this id */
    _Atomic uint64_t outcomes[THOCK_VOICE_CANCELLED + 1], lost_receipts;

    /* The control thread's. */
    uint64_t last_id;
    bool paused;

    /* The audio thread's. */
    pooled_voice *pool;
    size_t pool_size;
    int64_t frame, block_ns; /* of the block being rendered */
    thock_limiter limiter;
};

thock_status thock_mixer_create(const thock_mixer_config *config, thock_mixer **mixer)
{
    *mixer = NULL;
    double rate = config->sample_rate != 0 ? config->sample_rate : DEFAULT_RATE;
    size_t voices = config->voices ? config->voices : DEFAULT_VOICES;
    if (!(rate >= MIN_RATE && rate <= MAX_RATE) || voices > MAX_VOICES ||
        !(config->lookahead_ms >= 0 && config->lookahead_ms <= MAX_LOOKAHEAD_MS) ||
        !(config->ceiling >= 0))
        return THOCK_BAD_ARGUMENT;

    thock_mixer *made = calloc(1, sizeof *made);
    if (!made)
        return THOCK_NO_MEMORY;
    made->sample_rate = rate;
    made->pool_size = voices;
    made->pool = calloc(voices, sizeof *made->pool);
    size_t lookahead_frames = (size_t)lround(frames_from_ms(config->lookahead_ms, rate));
    size_t queue_items = voices + SPARE_QUEUE_ITEMS;
    if (!made->pool || !thock_ring_init(&made->requests, queue_items, sizeof(pooled_voice)) ||
        !thock_ring_init(&made->receipts, 2 * queue_items, sizeof(thock_receipt)) ||
        !thock_limiter_init(&made->limiter, lookahead_frames,
                            config->ceiling > 0 ? config->ceiling : 1, rate)) {
        thock_mixer_destroy(made);
        return THOCK_NO_MEMORY;
    }
    *mixer = made;
    return THOCK_OK;
}

void thock_mixer_destroy(thock_mixer *mixer)
{
    if (!mixer)
        return;
    thock_limiter_free(&mixer->limiter);
    thock_ring_free(&mixer->requests);
    thock_ring_free(&mixer->receipts);
    free(mixer->pool);
    free(mixer);
}

thock_status thock_mixer_play(thock_mixer *mixer, const thock_sound *sound, int64_t frame,
                              uint64_t *voice)
{
    if (mixer->paused)
        return THOCK_NOT_READY;
    pooled_voice request = {.id = mixer->last_id + 1, .sound = *sound, .frame = frame};
    if (request.sound.gain == 0)
        request.sound.gain = 1;
    if (!thock_ring_write(&mixer->requests, &request, 1)) {
        mixer->outcomes[THOCK_VOICE_POOL_FULL]++;
        return THOCK_FULL;
    }
    mixer->last_id = request.id;
    if (voice)
        *voice = request.id;
    return THOCK_OK;
}

void thock_mixer_set_paused(thock_mixer *mixer, bool paused)
{
    mixer->paused = paused;
    if (paused)
        mixer->cancel_through = mixer->last_id;
}

bool thock_mixer_take_receipt(thock_mixer *mixer, thock_receipt *receipt)
{
    return thock_ring_read(&mixer->receipts, receipt, 1) == 1;
}

static void send_receipt(thock_mixer *mixer, uint64_t id, thock_voice_outcome outcome, size_t place)
{
    thock_receipt receipt = {id, outcome, mixer->frame + (int64_t)place,
                             mixer->block_ns + ns_from_s((double)place / mixer->sample_rate)};
    mixer->outcomes[outcome]++;
    if (!thock_ring_write(&mixer->receipts, &receipt, 1))
        mixer->lost_receipts++;
}

static void cancel_if_paused(thock_mixer *mixer, pooled_voice *voice)
{
    if (voice->id && !voice->started && voice->id <= mixer->cancel_through) {
        send_receipt(mixer, voice->id, THOCK_VOICE_CANCELLED, 0);
        voice->id = 0;
    }
}

static void admit_requests(thock_mixer *mixer)
{
    for (size_t i = 0; i < mixer->pool_size; i++)
        cancel_if_paused(mixer, &mixer->pool[i]);

    size_t place = 0;
    for (pooled_voice request; thock_ring_read(&mixer->requests, &request, 1);) {
        cancel_if_paused(mixer, &request);
        while (place < mixer->pool_size && mixer->pool[place].id)
            place++;
        if (place < mixer->pool_size)
            mixer->pool[place] = request;
        else if (request.id)
            send_receipt(mixer, request.id, THOCK_VOICE_POOL_FULL, 0);
    }
}

static void mix_voice(thock_mixer *mixer, pooled_voice *voice, float *output, size_t frames)
{
    size_t place = 0;
    if (!voice->started) {
        if (voice->frame >= mixer->frame + (int64_t)frames)
            return;
        bool late = voice->frame != THOCK_NEXT_BLOCK && voice->frame < mixer->frame;
        if (voice->frame > mixer->frame)
            place = (size_t)(voice->frame - mixer->frame);
        voice->started = true;
        send_receipt(mixer, voice->id, late ? THOCK_VOICE_STARTED_LATE : THOCK_VOICE_STARTED,
                     place);
    }
    size_t count = min_size(frames - place, voice->sound.frames - voice->played_frames);
    for (size_t i = 0; i < count; i++)
        output[place + i] += voice->sound.gain * voice->sound.samples[voice->played_frames + i];
    voice->played_frames += count;
    if (voice->played_frames == voice->sound.frames)
        voice->id = 0;
}

void thock_mixer_render(thock_mixer *mixer, float *output, size_t frames, int64_t block_ns)
{
    if (frames == 0)
        return;
    mixer->block_ns = block_ns;
    admit_requests(mixer);
    memset(output, 0, frames * sizeof *output);
    for (size_t i = 0; i < mixer->pool_size; i++)
        if (mixer->pool[i].id)
            mix_voice(mixer, &mixer->pool[i], output, frames);
    thock_limiter_process(&mixer->limiter, output, frames);
    mixer->frame += (int64_t)frames;
}

thock_mixer_counts thock_mixer_get_counts(const thock_mixer *mixer)
{
    uint64_t late = mixer->outcomes[THOCK_VOICE_STARTED_LATE];
    return (thock_mixer_counts){.started = mixer->outcomes[THOCK_VOICE_STARTED] + late,
                                .late = late,
                                .pool_full = mixer->outcomes[THOCK_VOICE_POOL_FULL],
                                .cancelled = mixer->outcomes[THOCK_VOICE_CANCELLED],
                                .lost_receipts = mixer->lost_receipts};
}

size_t thock_mixer_delay_frames(const thock_mixer *mixer)
{
    return mixer->limiter.delay_frames;
}
