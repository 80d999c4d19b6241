/* Each channel is followed along its source: the reference, or a steady tone that is learnt from
 * the recording itself. follower.c aligns it, segmenter.c cuts it into segments and searches
 * their residual, and segments.c names what lies between them. channels.c then compares the
 * channels. Sound with no such source is searched by music.c, for what it can prove alone. */
#include "measure/glitch/find.h"

#include "calib/support/units.h"
#include "measure/glitch/channels.h"
#include "measure/glitch/music.h"

#include <stdlib.h>

typedef struct {
    channel_range range;
    bool is_followed;
    tone_finding finding;
    follower follow;
    music_search music;
    tone_looks looks;
    channel_comparison sides;
} channel_search;

/* One file's search. The channels go through it side by side, so that each pass decodes it once. */
typedef struct {
    const glitch_audio *audio;
    const glitch_config *config;
    search_room *room;
    const thock_interpolator *interpolator;
    double first_share, last_share; /* of the whole job, for its progress */
    channel_search *channels;
    double peak;
    double width; /* the share of the second channel that the first does not explain */
    glitch_log log;
    music_doubts doubts;
    int64_t far_frames;
    float samples[2][MUSIC_BLOCK_FRAMES + 2 * MUSIC_MARGIN_FRAMES];
} file_search;

static bool goes_on(const file_search *search, double share)
{
    const glitch_config *config = search->config;
    return !config->progress ||
           config->progress(config->user, search->first_share +
                                              share * (search->last_share - search->first_share));
}

static void widen_range(channel_range *range, thock_signal block)
{
    float quantum = (float)range->quantum;
    for (size_t i = 1; i < block.count; i++) {
        float step = fabsf(block.samples[i] - block.samples[i - 1]);
        quantum = step > 0 && step < quantum ? step : quantum;
    }
    *range = (channel_range){fmax(range->peak, thock_signal_peak(block)), quantum};
}

/* The first pass over a file: its levels, its width, and windows in which to look for a tone. */
static thock_status survey(file_search *search, thock_error *error)
{
    const glitch_audio *audio = search->audio;
    double left = 0, right = 0, both = 0;
    search->channels = calloc((size_t)audio->channels, sizeof *search->channels);
    if (!search->channels || !search->room || !search->interpolator)
        return THOCK_NO_MEMORY;
    for (int channel = 0; channel < audio->channels; channel++)
        search->channels[channel].range.quantum = 1.0 / 128; /* that of 8 bits */
    for (int64_t first = 0; first < audio->frames; first += MUSIC_BLOCK_FRAMES) {
        thock_span span = {first - 1, first + MUSIC_BLOCK_FRAMES};
        for (int channel = audio->channels - 1; channel >= 0; channel--) {
            channel_search *next = &search->channels[channel];
            widen_range(&next->range,
                        glitch_read(audio, channel, span, search->samples[channel > 0]));
            tone_take_looks(&next->looks, audio, channel, span.end);
            search->peak = fmax(search->peak, next->range.peak);
        }
        left += thock_dot(search->samples[0], search->samples[0], MUSIC_BLOCK_FRAMES);
        right += thock_dot(search->samples[1], search->samples[1], MUSIC_BLOCK_FRAMES);
        both += thock_dot(search->samples[0], search->samples[1], MUSIC_BLOCK_FRAMES);
        if (!goes_on(search, 0))
            return THOCK_CANCELLED;
    }
    search->width = 1 - square(both) / (left * right); /* NaN without two channels of sound */
    if (search->peak == 0)
        return THOCK_FAIL(error, THOCK_NO_SIGNAL,
                          "%s is silent. See that the right input or bus was recorded.",
                          audio->name);
    return THOCK_OK;
}

static follower *start_follower(file_search *search, int channel, double peak)
{
    follower *follow = &search->channels[channel].follow;
    follower_init(follow, search->audio, channel, search->room, &search->log);
    follow->pair.audible_power = square(AUDIBLE_SHARE * peak);
    follow->pair.quantum = search->channels[channel].range.quantum;
    follow->pair.interpolator = search->interpolator;
    return follow;
}

static bool has_vibrato(const follower *follow, int64_t frames)
{
    const double max_radians_per_s = 1; /* the slightest vibrato sweeps ten times as far */
    return follow->swept > max_radians_per_s * (double)frames / follow->pair.recording->sample_rate;
}

/* A vibrato is slow to follow, so it is given up as soon as that is certain. */
static bool is_still_followed(const channel_search *searched)
{
    const follower *follow = &searched->follow;
    return searched->is_followed &&
           !has_vibrato(follow, later(follow->cursor, 4 * LOOK_BACK_FRAMES));
}

/* Takes the followers through the file, and with `by_itself` the searches that need no source. */
static thock_status scan(file_search *search, bool by_itself)
{
    const glitch_audio *audio = search->audio;
    for (int64_t first = 0; first < audio->frames; first += MUSIC_BLOCK_FRAMES) {
        thock_span span = {first, earlier(first + MUSIC_BLOCK_FRAMES, audio->frames)};
        for (int channel = 0; channel < audio->channels; channel++) {
            channel_search *next = &search->channels[channel];
            if (is_still_followed(next))
                follower_advance(&next->follow, span.end);
            channel_compare(&next->sides, &next->follow, first);
            if (!by_itself || next->range.peak == 0 || next->finding == TONE_BROKEN)
                continue;
            thock_signal block = glitch_read(
                audio, channel, thock_span_widened(span, MUSIC_MARGIN_FRAMES), search->samples[0]);
            find_plateaus(&next->music, block, span);
            if (!next->is_followed) {
                find_silences(&next->music, block, span);
                find_repeats(&next->music, block, span);
                if (!search->config->reference) /* a reference's own rests are meant */
                    find_rests(&next->music, block, span);
            }
        }
        if (!goes_on(search, (double)span.end / (double)audio->frames))
            return THOCK_CANCELLED;
    }
    for (int channel = 0; channel < audio->channels; channel++)
        if (is_still_followed(&search->channels[channel]))
            follower_finish(&search->channels[channel].follow);
    return THOCK_OK;
}

static void prepare_by_itself(file_search *search, int channel, bool is_first_try)
{
    channel_search *next = &search->channels[channel];
    next->music = (music_search){search->audio,   channel,
                                 next->range,     &search->log,
                                 &search->doubts, .has_holes = glitch_has_holes(search->audio)};
    follower *follow = start_follower(search, channel, next->range.peak);
    if (is_first_try || next->finding == TONE_STEADY)
        next->finding = tone_survey(&next->looks, next->range.peak, &follow->model.tone);
    follow->pair.is_altered = next->finding == TONE_STEADY && !search->audio->sample_bytes;
    follow->cut.rules.cycle_frames = follow->model.tone.cycle_frames;
    next->is_followed = next->finding == TONE_STEADY;
    /* A tone takes few values, so its smallest step may be far above that of 16 bits. */
    if (next->is_followed && search->audio->sample_bytes > 1)
        next->music.range.quantum = fmin(next->range.quantum, 1.0 / 32768);
    if (next->finding == TONE_BROKEN)
        glitch_log_add_span(&search->log, channel, GLITCH_FAULT,
                            (thock_span){0, search->audio->frames});
}

/* Whether what was followed as a tone has proved to be notes, beeps or a vibrato. */
static bool revise(channel_search *searched, const glitch_log *log)
{
    const segment_tally *tally = &searched->follow.cut.tally;
    int64_t pauses = 0, paused_frames = 0;
    for (const glitch *found = log->items; found < log->items + log->listed; found++)
        if (found->kind == GLITCH_DROPOUT && found->channels >> searched->music.channel & 1 &&
            (double)found->frames > MIN_LOST_S * log->audio->sample_rate) {
            pauses++;
            paused_frames += found->frames;
        }
    bool is_no_tone =
        searched->is_followed && (3 * tally->unchecked_frames >= tally->matched_frames ||
                                  has_vibrato(&searched->follow, tally->matched_frames) ||
                                  (pauses > 1 && 4 * paused_frames > tally->matched_frames));
    searched->finding = is_no_tone ? TONE_NONE : searched->finding;
    return is_no_tone;
}

static thock_status search_by_itself(file_search *search)
{
    thock_status status = THOCK_OK;
    for (int tries = 0, again = true; again && status == THOCK_OK; tries++) {
        glitch_log_free(&search->log);
        search->doubts = (music_doubts){0};
        status = glitch_log_init(&search->log, search->audio) ? THOCK_OK : THOCK_NO_MEMORY;
        for (int channel = 0; channel < search->audio->channels && status == THOCK_OK; channel++) {
            prepare_by_itself(search, channel, tries == 0);
            status = search->channels[channel].finding == TONE_NO_MEMORY ? THOCK_NO_MEMORY : status;
        }
        if (status == THOCK_OK)
            status = scan(search, true);
        again = false;
        for (int channel = 0; channel < search->audio->channels && status == THOCK_OK; channel++)
            again |= revise(&search->channels[channel], &search->log);
    }
    if (status == THOCK_OK)
        music_drop_doubted(&search->doubts, &search->log);
    return status;
}

/* From the first audible frame of a channel to the last; empty if there is none. */
static thock_span find_sounding(file_search *source, int channel)
{
    const int64_t frames = source->audio->frames;
    const double level = AUDIBLE_SHARE * source->peak;
    thock_span sounding = {0};
    for (int64_t first = 0; first < frames && !sounding.end; first += MUSIC_BLOCK_FRAMES) {
        thock_span span = span_from(first, MUSIC_BLOCK_FRAMES);
        first = thock_signal_first_reaching(
            glitch_read(source->audio, channel, span, source->samples[0]), span, level);
        sounding = first < span.end ? (thock_span){first, frames} : sounding;
        first = span.first;
    }
    for (thock_signal tail = {0}; sounding.end; sounding.end--) {
        if (sounding.end <= tail.first || !tail.count)
            tail = glitch_read(source->audio, channel,
                               (thock_span){sounding.end - MUSIC_BLOCK_FRAMES, sounding.end},
                               source->samples[0]);
        if (fabsf(thock_signal_at(tail, sounding.end - 1)) >= level)
            break;
    }
    return sounding;
}

typedef struct {
    bool dies_away, may_be_effect; /* as in naming_rules */
} reference_ending;

/* Of a reference as short as an effect: whether its last quarter is quiet, and its last block. */
static reference_ending judge_ending(file_search *source)
{
    const int64_t frames = source->audio->frames, quarter_frames = frames / 4;
    double whole = 0, quarter = 0, last = 0;
    if ((double)frames > LONGEST_EFFECT_S * source->audio->sample_rate)
        return (reference_ending){0};
    for (int channel = 0; channel < source->audio->channels; channel++)
        for (int64_t first = 0; first < frames; first += MUSIC_BLOCK_FRAMES) {
            thock_signal block = glitch_read(
                source->audio, channel, span_from(first, MUSIC_BLOCK_FRAMES), source->samples[0]);
            whole += thock_signal_energy(block);
            quarter += thock_signal_energy(
                thock_signal_view(block, (thock_span){frames - quarter_frames, frames}));
            last += thock_signal_energy(
                thock_signal_view(block, (thock_span){frames - BLOCK_FRAMES, frames}));
        }
    const double power = whole / (double)frames;
    return (reference_ending){.dies_away = quarter / (double)quarter_frames / power < COVERED_SHARE,
                              .may_be_effect = last / BLOCK_FRAMES / power < COVERED_SHARE};
}

static void prepare_against(file_search *search, int channel, file_search *source,
                            reference_ending ending)
{
    const glitch_audio *reference = source->audio;
    follower *follow = start_follower(search, channel, search->peak);
    double step = reference->sample_rate / search->audio->sample_rate;
    bool has_own = search->audio->channels > 1 && reference->channels > 1 &&
                   channel < reference->channels &&
                   source->channels[channel].range.peak > AUDIBLE_SHARE * source->peak;
    follow->cut.rules.own_channel = has_own ? channel : GLITCH_MIXED_DOWN;
    follow->model.channel = reference->channels > 1 ? follow->cut.rules.own_channel : 0;
    follow->model.step = step;
    thock_span sounding = follow->pair.sounding = find_sounding(source, follow->model.channel);
    follow->pair.reference = reference;
    follow->cut.rules.length_frames = (double)reference->frames / step;
    follow->cut.rules.sounding =
        (thock_span){llround((double)sounding.first / step), llround((double)sounding.end / step)};
    follow->cut.rules.dies_away = follow->pair.dies_away = ending.dies_away;
    follow->cut.rules.may_be_effect = ending.may_be_effect;
    follow->cut.rules.is_tone = source->channels[has_own ? channel : 0].finding == TONE_STEADY;
    follow->cut.source_log = &source->log;
    follow->far_frames = &search->far_frames;
    search->channels[channel].is_followed =
        search->channels[channel].range.peak > 0 && sounding.end;
    /* Only a channel that the reference has is bound to the first one's timing. */
    if (channel && (has_own || (channel == 1 && reference->channels == 1)))
        follow->neighbour = &search->channels[0].follow;
}

static void find_channel_faults(file_search *search, const file_search *source)
{
    const double min_lost_frames = MIN_LOST_S * search->audio->sample_rate;
    thock_span heard = {0};
    for (int channel = 0; channel < search->audio->channels; channel++) {
        const follower *follow = &search->channels[channel].follow;
        const segment_tally *tally = &follow->cut.tally;
        if (!tally->plays)
            continue;
        /* The segments at its ends take in the silence around the reference. */
        heard = span_hull(
            heard,
            (thock_span){tally->first.span.first - llround(fmin(missed_opening(&follow->cut), 0)),
                         tally->last.span.end + llround(fmin(missed_ending(&follow->cut), 0))});
    }
    for (channel_search *next = search->channels; next < search->channels + search->audio->channels;
         next++)
        channel_name_faults(&next->sides, &next->follow, heard);
    /* Each side of a narrow sound matches the mix too, so only the whole width shows its loss. */
    const follower *first = &search->channels[0].follow;
    bool is_mono =
        search->audio->channels == 2 && source->audio->channels == 2 &&
        source->width > 10 * square(AUDIBLE_SHARE) &&
        search->width < AUDIBLE_SHARE * source->width &&
        fmax(missed_opening(&first->cut), missed_ending(&first->cut)) < min_lost_frames &&
        !search->log.kind_counts[GLITCH_SWAP];
    for (int channel = 0; is_mono && channel < 2; channel++)
        glitch_log_add_span(&search->log, channel, GLITCH_MONO, heard);
}

/* Through a room or a steep filter only scraps match, and what lies between them means nothing. */
static bool is_found(const file_search *search)
{
    int64_t surplus_frames = 0;
    bool has_whole_pieces = false;
    for (int channel = 0; channel < search->audio->channels; channel++) {
        const follower *follow = &search->channels[channel].follow;
        const segment_tally *tally = &follow->cut.tally;
        if (tally->plays)
            surplus_frames +=
                tally->matched_frames - (follow->pair.is_altered ? 3 : 1) * tally->unchecked_frames;
        has_whole_pieces |= tally->plays && tally->gap_count <= 2 && !follow->pair.is_altered;
    }
    return surplus_frames > 0 || has_whole_pieces;
}

static thock_status search_against(file_search *search, file_search *source, thock_error *error)
{
    if (source->audio->sample_rate > (MAX_RATE_RATIO - 1) * search->audio->sample_rate)
        return THOCK_FAIL(error, THOCK_TOO_LARGE,
                          "The sample rate of %s is too far above that of %s. Resample it first.",
                          source->audio->name, search->audio->name);
    thock_status status = survey(source, error);
    if (status == THOCK_OK)
        status = search_by_itself(source);
    if (status != THOCK_OK)
        return status;
    glitch_log_sort(&source->log);
    if (!glitch_log_init(&search->log, search->audio))
        return THOCK_NO_MEMORY;
    search->far_frames = 2 * source->audio->frames + 8 * LOOK_BACK_FRAMES;
    const reference_ending ending = judge_ending(source);
    for (int channel = 0; channel < search->audio->channels; channel++)
        prepare_against(search, channel, source, ending);
    status = scan(search, false);
    if (status == THOCK_OK && !is_found(search))
        return THOCK_FAIL(
            error, THOCK_NO_SIGNAL,
            "%s was not found in %s. The recording must hold that sound alone, at "
            "its own pitch, and not through a room or a steep filter.%s",
            source->audio->name, search->audio->name,
            search->audio->sample_bytes ? "" : " A codec can act as one: capture it losslessly.");
    if (status == THOCK_OK)
        find_channel_faults(search, source);
    return status;
}

/* Notes where the source came in late or stopped early, and how much of a reference was heard. */
static void summarize_ends(const follower *follow, glitch_result *result)
{
    const double rate = result->sample_rate, waking_s = 0.25;
    const segment_tally *tally = &follow->cut.tally;
    double start_s = (double)tally->first.span.first / rate;
    double end_s = (double)tally->last.span.end / rate, left_s = result->duration_s - end_s;
    if (!follow->pair.reference) {
        result->mode = GLITCH_IN_TONE;
        result->tone_hz = follow->model.tone.partials[0].radians_per_frame * rate / (2 * THOCK_PI);
        if (start_s > MUSIC_IDLE_S && !tally->unchecked_frames)
            result->started_s = fmin(result->started_s, start_s);
        result->stopped_s = fmin(result->stopped_s, left_s > MUSIC_IDLE_S ? end_s : NAN);
        return;
    }
    double opening_s = missed_opening(&follow->cut) / rate,
           ending_s = missed_ending(&follow->cut) / rate;
    double sounding_s = (double)thock_span_frames(follow->cut.rules.sounding) / rate;
    result->reference_plays = tally->plays;
    result->reference_at_s = start_s - tally->first.source_first / rate;
    result->reference_gain = tally->first.gain;
    /* Outputs sleep, so a moment of silence may stand in for the opening. */
    opening_s = opening_s > fmin(waking_s, start_s + MIN_LOST_S) ? opening_s : 0;
    ending_s = ending_s > MIN_LOST_S ? ending_s : 0;
    if (fmin(opening_s, start_s) > waking_s && !tally->unchecked_frames)
        result->started_s = fmin(result->started_s, start_s);
    if (ending_s > 0 && !tally->unchecked_frames && (left_s > MIN_LOST_S || tally->plays == 1))
        result->stopped_s = fmin(result->stopped_s, end_s);
    double unheard_s = opening_s + ending_s - (double)(tally->plays - 1) * sounding_s;
    if (unheard_s > result->reference_unheard_s)
        result->reference_s = sounding_s;
    result->reference_unheard_s = fmax(result->reference_unheard_s, unheard_s);
}

static void summarize(file_search *search, glitch_result *result, thock_notices *notices)
{
    const uint32_t every_kind = (1U << GLITCH_KIND_COUNT) - 1;
    for (int channel = search->audio->channels - 1; channel >= 0; channel--) {
        const channel_search *next = &search->channels[channel];
        glitch_add_channel(result, &next->follow);
        if (next->follow.cut.tally.plays)
            summarize_ends(&next->follow, result);
        if (next->follow.pair.is_altered)
            result->unsought |= 1U << GLITCH_POP | 1U << GLITCH_CLIPPING | 1U << GLITCH_ZIPPER;
    }
    if (result->unsought)
        glitch_log_drop_faint(&result->log, every_kind);
    if (result->mode == GLITCH_IN_MUSIC) {
        uint32_t exact_kinds =
            result->frame_bytes ? 1U << GLITCH_STUTTER | 1U << GLITCH_CLIPPING : 0;
        result->unsought = every_kind & ~(1U << GLITCH_DROPOUT | exact_kinds);
        result->rests_s = (double)search->doubts.rest_frames / result->sample_rate;
        glitch_list_gaps(result, search->doubts.rests, search->doubts.rest_count);
    }
    bool stops_first = result->duration_s - result->stopped_s > MIN_LOST_S;
    if (!isnan(result->started_s))
        THOCK_NOTIFY_WITH(notices, NOTICE_OPENING_MISSING,
                          .number = {result->started_s, result->mode == GLITCH_IN_TONE});
    else if (result->reference_unheard_s > 0 && !stops_first && result->unmatched_s == 0)
        THOCK_NOTIFY_WITH(notices, NOTICE_EXCERPT,
                          .number = {result->reference_unheard_s, result->reference_s});
    if (stops_first && !result->log.kind_counts[GLITCH_LOST_CHANNEL])
        THOCK_NOTIFY_WITH(notices, NOTICE_SOUND_STOPS,
                          .number = {result->stopped_s, result->mode == GLITCH_IN_TONE});
    glitch_conclude(result, notices);
}

thock_status glitch_find(const glitch_audio *recording, const glitch_config *config,
                         glitch_result *result, thock_notices *notices, thock_error *error)
{
    const glitch_audio *reference = config->reference;
    search_room *room = search_room_create();
    thock_interpolator *interpolator = thock_interpolator_create();
    double source_share =
        reference ? (double)reference->frames / (double)(reference->frames + 2 * recording->frames)
                  : 0;
    file_search search = {recording, config, room, interpolator, source_share, .last_share = 1};
    file_search source = {reference, config, room, interpolator, .last_share = source_share};
    *result =
        glitch_empty_result(recording, reference ? GLITCH_AGAINST_REFERENCE : GLITCH_IN_MUSIC);
    result->own_block_frames = config->own_block_frames;
    thock_status status = survey(&search, error);
    if (status == THOCK_OK)
        status = reference ? search_against(&search, &source, error) : search_by_itself(&search);
    result->log = search.log;
    if (status == THOCK_OK)
        summarize(&search, result, notices);
    else
        glitch_result_free(result);
    glitch_log_free(&source.log);
    free(source.channels);
    free(search.channels);
    free(interpolator);
    search_room_destroy(room);
    if (status == THOCK_CANCELLED)
        return THOCK_FAIL(error, THOCK_CANCELLED, "Stopped before the end of the file.");
    if (status == THOCK_NO_MEMORY)
        return THOCK_OUT_OF_MEMORY(error);
    return status;
}
