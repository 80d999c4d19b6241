#include "measure/glitch/search.h"

#include "calib/support/number.h"

#include <math.h>

enum { PROOF_FRAMES = 512 };

bool search_goes_on(const file_search *search, double share)
{
    const glitch_config *config = search->config;
    return !config->progress ||
           config->progress(config->user, search->first_share +
                                              share * (search->last_share - search->first_share));
}

static void widen_range(channel_range *range, thock_signal block)
{
    float peak = (float)range->peak, quantum = (float)range->quantum;
    for (size_t i = 1; i < block.count; i++) {
        float size = fabsf(block.samples[i]), step = fabsf(block.samples[i] - block.samples[i - 1]);
        peak = size > peak ? size : peak;
        quantum = step > 0 && step < quantum ? step : quantum;
    }
    *range = (channel_range){peak, quantum};
}

thock_status search_measure_ranges(file_search *search)
{
    const double coarsest_quantum = 1.0 / 128;
    const glitch_audio *audio = search->audio;
    for (int channel = 0; channel < audio->channels; channel++)
        search->channels[channel].range.quantum = coarsest_quantum;
    for (int64_t first = 0; first < audio->frames; first += MUSIC_BLOCK_FRAMES) {
        thock_span span = {first - 1, first + MUSIC_BLOCK_FRAMES};
        for (int channel = 0; channel < audio->channels; channel++)
            widen_range(&search->channels[channel].range,
                        glitch_read(audio, channel, span, search->room));
        if (!search_goes_on(search, 0))
            return THOCK_CANCELLED;
    }
    return THOCK_OK;
}

double search_peak(const file_search *search)
{
    double peak = 0;
    for (int channel = 0; channel < search->audio->channels; channel++)
        peak = fmax(peak, search->channels[channel].range.peak);
    return peak;
}

void search_prepare_follower(file_search *search, int channel, double peak)
{
    search->channels[channel].follow = (follower){
        .pair = {.recording = search->audio,
                 .channel = channel,
                 .audible_power = square(GLITCH_AUDIBLE_SHARE * peak),
                 .interpolator = search->interpolator},
        .field = search->field,
        .record = {
            .log = &search->log, .proof_frames = PROOF_FRAMES, .home = {.step = 1, .gain = 1}}};
}

thock_status search_scan(file_search *search, bool by_itself)
{
    const glitch_audio *audio = search->audio;
    for (int64_t first = 0; first < audio->frames; first += MUSIC_BLOCK_FRAMES) {
        thock_span span = {first, earlier(first + MUSIC_BLOCK_FRAMES, audio->frames)};
        for (int channel = 0; channel < audio->channels; channel++) {
            channel_search *next = &search->channels[channel];
            if (next->is_followed)
                follower_advance(&next->follow, span.end);
            if (!by_itself || next->range.peak == 0)
                continue;
            thock_signal block = glitch_read(
                audio, channel, thock_span_widened(span, MUSIC_MARGIN_FRAMES), search->room);
            find_plateaus(&next->music, block, span);
            if (!next->is_followed) {
                find_silences(&next->music, block, span);
                find_repeats(&next->music, block, span);
            }
        }
        if (!search_goes_on(search, (double)span.end / (double)audio->frames))
            return THOCK_CANCELLED;
    }
    for (int channel = 0; channel < audio->channels; channel++) {
        channel_search *next = &search->channels[channel];
        if (next->is_followed)
            follower_finish(&next->follow);
        glitch_end_clipping(&search->log, channel, &next->music.clipping);
    }
    return THOCK_OK;
}

static thock_status prepare_by_itself(file_search *search, int channel)
{
    channel_search *next = &search->channels[channel];
    burden_of_proof silences = {.is_strict = next->music.silences.is_strict},
                    repeats = {.is_strict = next->music.repeats.is_strict};
    next->music = (music_search){.audio = search->audio,
                                 .channel = channel,
                                 .range = next->range,
                                 .log = &search->log,
                                 .silences = silences,
                                 .repeats = repeats};
    search_prepare_follower(search, channel, next->range.peak);
    steady_tone *tone = &next->follow.record.home.tone;
    if (!next->is_no_tone && !tone_survey(search->audio, channel, next->range.peak, tone))
        return THOCK_NO_MEMORY;
    next->is_followed = tone->count > 0;
    return THOCK_OK;
}

/* Beeps: the tone is off for long, and for much of the time. */
static bool comes_in_bursts(const glitch_log *log, const follower *follow)
{
    const double min_pause_s = 0.05;
    int64_t pauses = 0, frames = 0;
    for (size_t i = 0; i < log->listed; i++) {
        const glitch *found = &log->items[i];
        if (found->kind == GLITCH_DROPOUT && found->channels >> follow->pair.channel & 1 &&
            (double)found->frames > min_pause_s * log->audio->sample_rate) {
            pauses++;
            frames += found->frames;
        }
    }
    return pauses > 1 && frames > follow->matched_frames / 4;
}

/* Whether the search has shown the sound to be of another kind than it was taken for. */
static bool revise(channel_search *searched, const glitch_log *log)
{
    bool is_no_tone = searched->is_followed && (searched->follow.record.unchecked_frames >
                                                    searched->follow.matched_frames / 3 ||
                                                comes_in_bursts(log, &searched->follow));
    bool has_rests = needs_strict_search(&searched->music.silences);
    bool has_loops = needs_strict_search(&searched->music.repeats);
    searched->is_no_tone |= is_no_tone;
    searched->music.silences.is_strict |= has_rests;
    searched->music.repeats.is_strict |= has_loops;
    return is_no_tone || has_rests || has_loops;
}

thock_status search_by_itself(file_search *search)
{
    thock_status status = THOCK_OK;
    for (bool again = true; again && status == THOCK_OK;) {
        glitch_log_free(&search->log);
        status = glitch_log_init(&search->log, search->audio) ? THOCK_OK : THOCK_NO_MEMORY;
        for (int channel = 0; channel < search->audio->channels && status == THOCK_OK; channel++)
            status = prepare_by_itself(search, channel);
        if (status == THOCK_OK)
            status = search_scan(search, true);
        again = false;
        for (int channel = 0; channel < search->audio->channels; channel++)
            again |= revise(&search->channels[channel], &search->log);
    }
    return status;
}
