#include "measure/glitch/find.h"

#include "calib/support/number.h"
#include "calib/support/units.h"
#include "measure/glitch/alone/music.h"
#include "measure/glitch/reference/equalizer.h"
#include "measure/glitch/reference/follower.h"

#include <stdlib.h>

enum { PROOF_FRAMES = 512, ROOM_FRAMES = MUSIC_BLOCK_FRAMES + 2 * MUSIC_MARGIN_FRAMES };

static const double audible_share = 0.01; /* of a channel's peak */

typedef struct {
    channel_range range;
    bool is_followed;
    bool is_no_tone; /* it looked like one, but could not be followed */
    follower follow;
    music_search music;
} channel_search;

/* One file's search. The channels go through it side by side, so that it is decoded once. */
typedef struct {
    const glitch_audio *audio;
    const glitch_config *config;
    rivals *field;
    const thock_interpolator *interpolator;
    double first_share, last_share; /* of the whole job, for its progress */
    channel_search *channels;
    glitch_log log;
    float room[ROOM_FRAMES];
} file_search;

static bool go_on(const file_search *search, double share)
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

static thock_status measure_ranges(file_search *search)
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
        if (!go_on(search, 0))
            return THOCK_CANCELLED;
    }
    return THOCK_OK;
}

static double peak_of(const file_search *search)
{
    double peak = 0;
    for (int channel = 0; channel < search->audio->channels; channel++)
        peak = fmax(peak, search->channels[channel].range.peak);
    return peak;
}

static void prepare_follower(file_search *search, int channel, double peak)
{
    search->channels[channel].follow = (follower){
        .pair = {.recording = search->audio,
                 .channel = channel,
                 .audible_power = square(audible_share * peak),
                 .interpolator = search->interpolator},
        .field = search->field,
        .record = {
            .log = &search->log, .proof_frames = PROOF_FRAMES, .home = {.step = 1, .gain = 1}}};
}

static thock_status scan(file_search *search, bool by_itself)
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
        if (!go_on(search, (double)span.end / (double)audio->frames))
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
    prepare_follower(search, channel, next->range.peak);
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

static thock_status search_by_itself(file_search *search)
{
    thock_status status = THOCK_OK;
    for (bool again = true; again && status == THOCK_OK;) {
        glitch_log_free(&search->log);
        status = glitch_log_init(&search->log, search->audio) ? THOCK_OK : THOCK_NO_MEMORY;
        for (int channel = 0; channel < search->audio->channels && status == THOCK_OK; channel++)
            status = prepare_by_itself(search, channel);
        if (status == THOCK_OK)
            status = scan(search, true);
        again = false;
        for (int channel = 0; channel < search->audio->channels; channel++)
            again |= revise(&search->channels[channel], &search->log);
    }
    return status;
}

/* From the first frame of a channel that is louder than `level` to the last; empty if none is. */
static thock_span find_sounding(file_search *source, int channel, double level)
{
    thock_span sounding = {source->audio->frames, 0};
    for (int64_t first = 0; first < sounding.first; first += ROOM_FRAMES) {
        glitch_read(source->audio, channel, span_from(first, ROOM_FRAMES), source->room);
        for (int64_t i = ROOM_FRAMES; i-- > 0;)
            sounding.first = fabsf(source->room[i]) > level ? first + i : sounding.first;
    }
    for (int64_t end = source->audio->frames; end > sounding.first && !sounding.end;
         end -= ROOM_FRAMES) {
        glitch_read(source->audio, channel, (thock_span){end - ROOM_FRAMES, end}, source->room);
        for (int64_t i = 0; i < ROOM_FRAMES; i++)
            sounding.end =
                fabsf(source->room[i]) > level ? end - ROOM_FRAMES + i + 1 : sounding.end;
    }
    return sounding;
}

/* Whether the reference has a channel for this one, with something on it to hear. */
static bool has_own_source(const file_search *search, int channel, const file_search *source)
{
    return search->audio->channels > 1 && channel < source->audio->channels &&
           source->channels[channel].range.peak > audible_share * peak_of(source);
}

static void prepare_against(file_search *search, int channel, file_search *source)
{
    channel_search *next = &search->channels[channel];
    follower *follow = &next->follow;
    playback *home = &follow->record.home;
    prepare_follower(search, channel, peak_of(search));
    follow->source_log = &source->log;
    follow->pair.reference = source->audio;
    home->step = source->audio->sample_rate / search->audio->sample_rate;
    home->channel = has_own_source(search, channel, source) ? channel
                    : source->audio->channels == 1          ? 0
                                                            : GLITCH_MIXED_DOWN;
    follow->pair.sounding = find_sounding(source, home->channel, audible_share * peak_of(source));
    next->is_followed = next->range.peak > 0 && thock_span_frames(follow->pair.sounding) > 0;
}

/* A channel is lost if it falls silent, or never starts, while another plays on. */
static void find_lost_channels(file_search *search, const file_search *source)
{
    const double min_lost_s = 0.05;
    const follower *longest = &search->channels[0].follow;
    for (int channel = 1; channel < search->audio->channels; channel++)
        if (search->channels[channel].follow.sounding_until > longest->sounding_until)
            longest = &search->channels[channel].follow;
    for (int channel = 0; channel < search->audio->channels; channel++) {
        const follower *follow = &search->channels[channel].follow;
        bool never_started = !follow->record.plays && !follow->record.unchecked_frames &&
                             source->audio->channels > 1 && has_own_source(search, channel, source);
        thock_span lost = {never_started ? longest->record.play_frame : follow->sounding_until,
                           longest->sounding_until};
        if ((never_started || follow->has_stopped) &&
            (double)thock_span_frames(lost) > min_lost_s * search->audio->sample_rate)
            glitch_log_add(&search->log, channel,
                           (glitch){.kind = GLITCH_LOST_CHANNEL,
                                    .span = lost,
                                    .frames = lost.end - lost.first});
    }
}

static thock_status begin_against(file_search *search, file_search *source,
                                  const glitch_audio *heard)
{
    glitch_log_free(&search->log);
    if (!glitch_log_init(&search->log, search->audio))
        return THOCK_NO_MEMORY;
    for (int channel = 0; channel < search->audio->channels; channel++) {
        prepare_against(search, channel, source);
        search->channels[channel].follow.pair.recording = heard;
    }
    return THOCK_OK;
}

/* Follows the start of the recording, only to learn the path from it. */
static thock_status survey_path(file_search *search, path_survey *survey)
{
    bool wants_more = true;
    for (int64_t end = VIEW_FRAMES; wants_more && end <= search->audio->frames;
         end += VIEW_FRAMES) {
        for (int channel = 0; channel < search->audio->channels; channel++) {
            follower *follow = &search->channels[channel].follow;
            if (search->channels[channel].is_followed)
                follower_advance(follow, end);
            if (follow->is_playing && follow->record.home.echo_gain == 0)
                wants_more = path_survey_add(survey, search->field->finder, &follow->pair,
                                             &follow->record.home, end);
        }
        if (!go_on(search, 0))
            return THOCK_CANCELLED;
    }
    return THOCK_OK;
}

/* Readies the followers, on the recording with its path's filter undone. Each round is followed
 * better than the last, and so learns what that one left. */
static thock_status begin_unfiltered(file_search *search, file_search *source, equalizer *undoer)
{
    enum { MAX_FILTERS = 2 };
    path_filter filters[MAX_FILTERS + 1];
    size_t kept = 0;
    double least_misfit = INFINITY;
    bool goes_on = true;
    for (size_t count = 0; goes_on && count <= MAX_FILTERS; count++) {
        path_survey *survey = path_survey_create();
        const glitch_audio *heard = equalizer_undo(undoer, filters, count);
        thock_status status = survey ? begin_against(search, source, heard) : THOCK_NO_MEMORY;
        if (status == THOCK_OK)
            status = survey_path(search, survey);
        goes_on = status == THOCK_OK && path_survey_misfit(survey) < least_misfit;
        if (goes_on) {
            kept = count;
            least_misfit = path_survey_misfit(survey);
            goes_on = path_survey_fit(survey, &filters[count]);
        }
        free(survey);
        if (status != THOCK_OK)
            return status;
    }
    return begin_against(search, source, equalizer_undo(undoer, filters, kept));
}

static thock_status search_against(file_search *search, file_search *source)
{
    thock_status status = search_by_itself(source);
    if (status != THOCK_OK)
        return status;
    glitch_log_sort(&source->log);
    equalizer *undoer = equalizer_create(search->audio);
    status = undoer ? begin_unfiltered(search, source, undoer) : THOCK_NO_MEMORY;
    if (status == THOCK_OK)
        status = scan(search, false);
    if (status == THOCK_OK)
        find_lost_channels(search, source);
    equalizer_destroy(undoer);
    return status;
}

static void summarize_channel(const follower *follow, glitch_result *result)
{
    const break_record *record = &follow->record;
    double rate = result->sample_rate;
    result->unmatched_s = fmax(result->unmatched_s, (double)record->unchecked_frames / rate);
    result->match_db = fmin(result->match_db, follower_match_db(follow));
    if (follow->has_stopped || follow->is_unfinished)
        result->stopped_s = fmin(result->stopped_s, (double)follow->sounding_until / rate);
    if (!follow->pair.reference) {
        result->mode = GLITCH_IN_TONE;
        result->tone_hz = record->home.tone.partials[0].radians_per_frame * rate / (2 * THOCK_PI);
    } else if (record->plays && follow->sounding_until) {
        result->reference_plays = record->plays;
        result->reference_at_s = record->first_delay_frames / rate;
        result->reference_gain = record->first_gain;
    }
}

static void warn(const file_search *search, const glitch_result *result, thock_warnings *warnings)
{
    const double min_match_db = 20;
    const char *source = result->mode == GLITCH_IN_TONE ? "tone" : "reference";
    int worst = 0;
    for (int channel = 0; channel < search->audio->channels; channel++)
        if (search->channels[channel].follow.record.unchecked_frames >
            search->channels[worst].follow.record.unchecked_frames)
            worst = channel;
    if (glitch_has_unmatched(result))
        thock_warn(warnings, "unmatched",
                   "%s s of sound on channel %d is not the %s alone, and was not checked. Record "
                   "that sound with no other voices or effects.",
                   thock_format_number(result->unmatched_s, 2).text, worst + 1, source);
    if (result->match_db < min_match_db)
        thock_warn(
            warnings, "noisy",
            "The %s stands only %.0f dB above all that differs from it, so small glitches may "
            "have been missed. Capture it digitally, before any filter or lossy codec.",
            source, result->match_db);
    if (!isnan(result->stopped_s))
        thock_warn(warnings, "cut_short",
                   "The sound stops at %s s, before the %s does. If it was not stopped on purpose, "
                   "look for a stolen voice or a stream that ran dry. If it was, cut the %s there.",
                   thock_format_number(result->stopped_s, 3).text,
                   result->mode == GLITCH_IN_TONE ? "recording" : "reference",
                   result->mode == GLITCH_IN_TONE ? "recording" : "reference");
    glitch_warn_of_overflow(&search->log, warnings);
}

static thock_status check_sound(file_search *search, thock_error *error)
{
    search->channels = calloc((size_t)search->audio->channels, sizeof *search->channels);
    if (!search->channels || !search->field || !search->interpolator)
        return THOCK_NO_MEMORY;
    thock_status status = measure_ranges(search);
    if (status == THOCK_OK && peak_of(search) == 0)
        return THOCK_FAIL(error, THOCK_NO_SIGNAL,
                          "%s is silent, so there is nothing to check. See that the right input or "
                          "bus was recorded.",
                          search->audio->name);
    return status;
}

static thock_status run_searches(file_search *search, file_search *source, thock_error *error)
{
    thock_status status = check_sound(search, error);
    if (status != THOCK_OK)
        return status;
    if (!source->audio)
        return search_by_itself(search);
    double ratio = source->audio->sample_rate / search->audio->sample_rate;
    if (ratio * 1.02 > MAX_RATE_RATIO)
        return THOCK_FAIL(error, THOCK_TOO_LARGE,
                          "The sample rate of %s is too far above that of %s. Resample it first.",
                          source->audio->name, search->audio->name);
    status = check_sound(source, error);
    return status == THOCK_OK ? search_against(search, source) : status;
}

static thock_status put_into_words(thock_status status, thock_error *error)
{
    if (status == THOCK_NO_MEMORY)
        return THOCK_OUT_OF_MEMORY(error);
    if (status == THOCK_CANCELLED)
        return THOCK_FAIL(error, THOCK_CANCELLED, "Stopped before the end of the file.");
    return status;
}

thock_status glitch_find(const glitch_audio *recording, const glitch_config *config,
                         glitch_result *result, thock_warnings *warnings, thock_error *error)
{
    const glitch_audio *reference = config->reference;
    rivals *field = rivals_create();
    thock_interpolator *interpolator = thock_interpolator_create();
    double source_share =
        reference ? (double)reference->frames / (double)(reference->frames + 2 * recording->frames)
                  : 0;
    file_search search = {recording,      config, field, interpolator, .first_share = source_share,
                          .last_share = 1};
    file_search source = {reference, config, field, interpolator, .last_share = source_share};
    *result =
        glitch_empty_result(recording, reference ? GLITCH_AGAINST_REFERENCE : GLITCH_IN_MUSIC);
    result->own_block_frames = config->own_block_frames;
    thock_status status = put_into_words(run_searches(&search, &source, error), error);
    for (int channel = recording->channels - 1; status == THOCK_OK && channel >= 0; channel--)
        if (search.channels[channel].is_followed)
            summarize_channel(&search.channels[channel].follow, result);
    if (status == THOCK_OK && reference && !result->reference_plays)
        status = THOCK_FAIL(error, THOCK_NO_SIGNAL,
                            "%s was not found in %s. The recording must hold that sound alone, at "
                            "its own pitch, and not through a room. Or leave out --reference.",
                            reference->name, recording->name);
    result->log = search.log;
    if (status == THOCK_OK) {
        warn(&search, result, warnings);
        glitch_conclude(result);
    } else {
        glitch_result_free(result);
    }
    glitch_log_free(&source.log);
    free(source.channels);
    free(search.channels);
    free(interpolator);
    rivals_destroy(field);
    return status;
}
