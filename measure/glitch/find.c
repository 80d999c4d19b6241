#include "measure/glitch/find.h"

#include "calib/support/number.h"
#include "calib/support/units.h"
#include "measure/glitch/search.h"

#include <stdlib.h>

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

static void summarize_ends(const file_search *search, glitch_result *result)
{
    if (search->late_start_frame)
        result->started_s = (double)search->late_start_frame / result->sample_rate;
    for (size_t i = 0; i < search->log.listed; i++) {
        const glitch *found = &search->log.items[i];
        result->one_plays_on |=
            found->kind == GLITCH_LOST_CHANNEL &&
            fabs((double)found->span.first - result->stopped_s * result->sample_rate) < 1;
    }
}

static void warn(const file_search *search, const glitch_result *result, thock_notices *notices)
{
    const double min_match_db = 20;
    const char *source = result->mode == GLITCH_IN_TONE ? "tone" : "reference";
    int worst = 0;
    for (int channel = 0; channel < search->audio->channels; channel++)
        if (search->channels[channel].follow.record.unchecked_frames >
            search->channels[worst].follow.record.unchecked_frames)
            worst = channel;
    if (glitch_has_unmatched(result))
        THOCK_NOTIFY_WITH(notices, NOTICE_UNMATCHED,
                          .number = {result->unmatched_s, (double)(worst + 1)}, .text = {source});
    if (result->match_db < min_match_db)
        THOCK_NOTIFY_WITH(notices, NOTICE_NOISY, .number = {result->match_db}, .text = {source});
    if (!isnan(result->started_s))
        THOCK_NOTIFY_WITH(notices, NOTICE_OPENING_MISSING, .number = {result->started_s});
    if (result->one_plays_on)
        THOCK_NOTIFY_WITH(notices, NOTICE_CHANNEL_STOPS, .number = {result->stopped_s});
    else if (!isnan(result->stopped_s))
        THOCK_NOTIFY_WITH(notices, NOTICE_SOUND_STOPS,
                          .number = {result->stopped_s, result->mode == GLITCH_IN_TONE});
    glitch_warn_of_overflow(&search->log, notices);
}

static thock_status check_sound(file_search *search, thock_error *error)
{
    search->channels = calloc((size_t)search->audio->channels, sizeof *search->channels);
    if (!search->channels || !search->field || !search->interpolator)
        return THOCK_NO_MEMORY;
    thock_status status = search_measure_ranges(search);
    if (status == THOCK_OK && search_peak(search) == 0)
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
                         glitch_result *result, thock_notices *notices, thock_error *error)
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
                            "its own pitch, and not through a room.",
                            reference->name, recording->name);
    result->log = search.log;
    if (status == THOCK_OK) {
        summarize_ends(&search, result);
        warn(&search, result, notices);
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
