/* The control thread sends requests through a ring, and the audio thread mixes a pool of voices,
 * limits the sum and sends receipts back. Neither waits for the other. */
#include "calib/support/ring.h"
#include "calib/support/units.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <thock/mixer.h>
#include <thock/song_clock.h>

/* It looks ahead, and so delays all sound by that much. */
typedef struct {
    float *delayed;
    size_t delay_frames, at;
    float ceiling;
    float gain, lowest_gain, fall_per_frame, rise_per_frame;
    size_t hold_frames;
} peak_limiter;

static const double RELEASE_S = 0.05;

/* With no lookahead it does nothing. False when memory runs out. */
static bool limiter_init(peak_limiter *limiter, size_t lookahead_frames, float ceiling,
                         double sample_rate)
{
    *limiter = (peak_limiter){.delayed = calloc(lookahead_frames + 1, sizeof(float)),
                              .delay_frames = lookahead_frames,
                              .ceiling = ceiling,
                              .gain = 1,
                              .lowest_gain = 1,
                              .rise_per_frame = (float)(1 / (RELEASE_S * sample_rate))};
    return limiter->delayed != NULL;
}

/* Ramps down so as to be low enough by the time that `coming` leaves the delay. */
static void limiter_follow(peak_limiter *limiter, float coming)
{
    if (fabsf(coming) > limiter->ceiling) {
        float needed = limiter->ceiling / fabsf(coming);
        float fall = (limiter->gain - needed) / (float)limiter->delay_frames;
        limiter->fall_per_frame = fmaxf(limiter->fall_per_frame, fall);
        limiter->lowest_gain = fminf(limiter->lowest_gain, needed);
        limiter->hold_frames = limiter->delay_frames + 1;
    }
    if (limiter->hold_frames > 0) {
        limiter->hold_frames--;
        if (limiter->gain > limiter->lowest_gain)
            limiter->gain = fmaxf(limiter->gain - limiter->fall_per_frame, limiter->lowest_gain);
    } else {
        limiter->lowest_gain = 1;
        limiter->fall_per_frame = 0;
        limiter->gain = fminf(limiter->gain + limiter->rise_per_frame, 1);
    }
}

static void limiter_process(peak_limiter *limiter, float *samples, size_t frames)
{
    if (limiter->delay_frames == 0)
        return;
    for (size_t i = 0; i < frames; i++) {
        limiter_follow(limiter, samples[i]);
        float leaving = limiter->delayed[limiter->at] * limiter->gain;
        limiter->delayed[limiter->at] = samples[i];
        limiter->at = (limiter->at + 1) % limiter->delay_frames;
        /* Rounding in the ramp can leave it a hair over. */
        samples[i] = fmaxf(-limiter->ceiling, fminf(leaving, limiter->ceiling));
    }
}

/* Set `sound` and `gain`, and leave the rest zero. */
typedef struct {
    thock_sound sound;
    float gain; /* the one that a glide ends at */
    size_t played_frames;
    size_t glide_frames; /* still to go */
    float glide_step;    /* of the gain, per frame */
    bool is_fading_out;
} playing_voice;

static float present_gain(const playing_voice *voice)
{
    return voice->gain - voice->glide_step * (float)voice->glide_frames;
}

/* Moves the gain to `gain` in a straight line. Neither changes a voice that is fading out. */
static void voice_glide(playing_voice *voice, float gain, size_t frames)
{
    if (voice->is_fading_out)
        return;
    voice->glide_step = frames > 0 ? (gain - present_gain(voice)) / (float)frames : 0;
    voice->glide_frames = frames;
    voice->gain = gain;
}

static void voice_fade_out(playing_voice *voice, size_t frames)
{
    voice_glide(voice, 0, frames);
    voice->is_fading_out = true;
    voice->sound.frames = min_size(voice->sound.frames, voice->played_frames + frames);
}

/* Adds its next samples to `output`. False once it has none left. */
static bool voice_add_to(playing_voice *voice, float *output, size_t frames)
{
    size_t first = voice->played_frames, count = min_size(frames, voice->sound.frames - first);
    size_t i = 0;
    for (; i < count && voice->glide_frames > 0; i++) {
        voice->glide_frames--;
        output[i] += present_gain(voice) * voice->sound.samples[first + i];
    }
    for (float gain = voice->gain; i < count; i++)
        output[i] += gain * voice->sound.samples[first + i];
    voice->played_frames += count;
    return voice->played_frames < voice->sound.frames;
}

enum {
    DEFAULT_RATE = 48000,
    MIN_RATE = 1000,
    MAX_RATE = 768000,
    DEFAULT_VOICES = 32,
    MAX_VOICES = 4096,
    MAX_LOOKAHEAD_MS = 100,
    SPARE_QUEUE_ITEMS = 256
};

static const double GLIDE_MS = 5;

typedef struct {
    enum { PLAY, SET_GAIN, STOP } action;
    uint64_t id;
    thock_sound sound;
    float gain;
    int64_t frame;
} voice_request;

typedef struct {
    _Atomic uint64_t id; /* 0: a free place in the pool. The rest is the audio thread's alone. */
    playing_voice playing;
    int64_t frame;
    bool started;
} pooled_voice;

typedef struct {
    _Atomic int64_t frame, next_frame, block_ns;
} shared_position;

struct thock_mixer {
    double sample_rate;
    thock_ring requests, receipts;
    _Atomic uint64_t cancel_through;   /* a pause cancels the waiting voices up to this id */
    _Atomic uint64_t admitted_through; /* voices up to this id are in the pool, or have ended */
    _Atomic uint64_t outcomes[THOCK_VOICE_CANCELLED + 1], lost_receipts;
    /* Blocks write to these by turns, so that a reader never waits for the audio thread. */
    shared_position positions[2];
    _Atomic uint64_t block_count;
    _Atomic int64_t first_frame_ns; /* where the line through the latest blocks meets frame 0 */
    pooled_voice *pool;
    size_t pool_size;

    /* The control thread's. */
    uint64_t last_id;
    bool paused;

    /* The audio thread's. */
    int64_t frame, block_ns; /* of the block being rendered */
    size_t free_place;       /* no place in the pool before it is free */
    peak_limiter limiter;
    thock_song_clock *clock;
};

thock_status thock_mixer_create(const thock_mixer_config *config, thock_mixer **mixer)
{
    static const thock_mixer_config defaults = {0};
    if (!mixer)
        return THOCK_BAD_ARGUMENT;
    *mixer = NULL;
    if (!config)
        config = &defaults;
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
    if (!made->pool || thock_song_clock_create(&made->clock) != THOCK_OK ||
        !thock_ring_init(&made->requests, queue_items, sizeof(voice_request)) ||
        !thock_ring_init(&made->receipts, 2 * queue_items, sizeof(thock_receipt)) ||
        !limiter_init(&made->limiter, lookahead_frames, config->ceiling > 0 ? config->ceiling : 1,
                      rate)) {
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
    free(mixer->limiter.delayed);
    thock_ring_free(&mixer->requests);
    thock_ring_free(&mixer->receipts);
    thock_song_clock_destroy(mixer->clock);
    free(mixer->pool);
    free(mixer);
}

thock_status thock_mixer_play_at(thock_mixer *mixer, const thock_sound *sound, int64_t frame,
                                 float gain, uint64_t *voice)
{
    if (!isfinite(gain))
        return THOCK_BAD_ARGUMENT;
    if (mixer->paused)
        return THOCK_NOT_READY;
    voice_request request = {PLAY, mixer->last_id + 1, *sound, gain, frame};
    if (!thock_ring_write(&mixer->requests, &request, 1)) {
        mixer->outcomes[THOCK_VOICE_POOL_FULL]++;
        return THOCK_FULL;
    }
    mixer->last_id = request.id;
    if (voice)
        *voice = request.id;
    return THOCK_OK;
}

thock_status thock_mixer_set_gain(thock_mixer *mixer, uint64_t voice, float gain)
{
    if (!isfinite(gain))
        return THOCK_BAD_ARGUMENT;
    voice_request request = {.action = SET_GAIN, .id = voice, .gain = gain};
    return thock_ring_write(&mixer->requests, &request, 1) ? THOCK_OK : THOCK_FULL;
}

thock_status thock_mixer_stop(thock_mixer *mixer, uint64_t voice)
{
    voice_request request = {.action = STOP, .id = voice};
    return thock_ring_write(&mixer->requests, &request, 1) ? THOCK_OK : THOCK_FULL;
}

static bool holds(const pooled_voice *place, uint64_t voice)
{
    uint64_t id = place->id;
    return id != 0 && (id == voice || voice == THOCK_ALL_VOICES);
}

bool thock_mixer_has_ended(const thock_mixer *mixer, uint64_t voice)
{
    if ((voice == THOCK_ALL_VOICES ? mixer->last_id : voice) > mixer->admitted_through)
        return false;
    for (size_t i = 0; i < mixer->pool_size; i++)
        if (holds(&mixer->pool[i], voice))
            return false;
    return true;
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

static void cancel(thock_mixer *mixer, size_t place)
{
    send_receipt(mixer, mixer->pool[place].id, THOCK_VOICE_CANCELLED, 0);
    mixer->pool[place].id = 0;
    mixer->free_place = min_size(mixer->free_place, place);
}

static void admit(thock_mixer *mixer, const voice_request *request)
{
    while (mixer->free_place < mixer->pool_size && mixer->pool[mixer->free_place].id)
        mixer->free_place++;
    if (request->id <= mixer->cancel_through) {
        send_receipt(mixer, request->id, THOCK_VOICE_CANCELLED, 0);
    } else if (mixer->free_place == mixer->pool_size) {
        send_receipt(mixer, request->id, THOCK_VOICE_POOL_FULL, 0);
    } else {
        pooled_voice *voice = &mixer->pool[mixer->free_place];
        voice->playing = (playing_voice){.sound = request->sound, .gain = request->gain};
        voice->frame = request->frame;
        voice->started = false;
        voice->id = request->id;
    }
    mixer->admitted_through = request->id;
}

static void change_voices(thock_mixer *mixer, const voice_request *request)
{
    size_t glide_frames = (size_t)frames_from_ms(GLIDE_MS, mixer->sample_rate);
    for (size_t i = 0; i < mixer->pool_size; i++) {
        pooled_voice *voice = &mixer->pool[i];
        if (!holds(voice, request->id))
            continue;
        if (request->action == SET_GAIN)
            voice_glide(&voice->playing, request->gain, voice->started ? glide_frames : 0);
        else if (voice->started)
            voice_fade_out(&voice->playing, glide_frames);
        else
            cancel(mixer, i);
    }
}

static void take_requests(thock_mixer *mixer)
{
    mixer->free_place = 0;
    for (size_t i = 0; i < mixer->pool_size; i++) {
        const pooled_voice *voice = &mixer->pool[i];
        if (voice->id && !voice->started && voice->id <= mixer->cancel_through)
            cancel(mixer, i);
    }
    for (voice_request request; thock_ring_read(&mixer->requests, &request, 1);) {
        if (request.action == PLAY)
            admit(mixer, &request);
        else
            change_voices(mixer, &request);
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
    if (!voice_add_to(&voice->playing, output + place, frames - place))
        voice->id = 0;
}

static void share_position(thock_mixer *mixer, size_t frames)
{
    shared_position *position = &mixer->positions[(mixer->block_count + 1) % 2];
    position->frame = mixer->frame;
    position->next_frame = mixer->frame + (int64_t)frames;
    position->block_ns = mixer->block_ns;
    double smooth_ms = thock_song_clock_update_stamped(
        mixer->clock, ms_from_frames((double)mixer->frame, mixer->sample_rate), mixer->block_ns,
        mixer->block_ns);
    mixer->first_frame_ns = mixer->block_ns - ns_from_ms(smooth_ms);
    mixer->block_count++;
}

void thock_mixer_render(thock_mixer *mixer, float *output, size_t frames, int64_t block_ns)
{
    if (frames == 0)
        return;
    mixer->block_ns = block_ns;
    share_position(mixer, frames);
    take_requests(mixer);
    memset(output, 0, frames * sizeof *output);
    for (size_t i = 0; i < mixer->pool_size; i++)
        if (mixer->pool[i].id)
            mix_voice(mixer, &mixer->pool[i], output, frames);
    limiter_process(&mixer->limiter, output, frames);
    mixer->frame += (int64_t)frames;
}

thock_mixer_position thock_mixer_get_position(const thock_mixer *mixer)
{
    for (;;) {
        uint64_t block_count = mixer->block_count;
        const shared_position *shared = &mixer->positions[block_count % 2];
        thock_mixer_position position = {
            .frame = shared->frame, .next_frame = shared->next_frame, .block_ns = shared->block_ns};
        if (mixer->block_count == block_count)
            return position;
    }
}

thock_status thock_mixer_frame_at(const thock_mixer *mixer, int64_t at_ns, int64_t *frame)
{
    if (mixer->block_count == 0)
        return THOCK_NOT_READY;
    *frame = llround(frames_from_ms(ms_from_ns(at_ns - mixer->first_frame_ns), mixer->sample_rate));
    return THOCK_OK;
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
