#include "measure/glitch/search.h"

#include "measure/glitch/reference/equalizer.h"

#include <math.h>
#include <stdlib.h>

static const double min_lost_s = 0.05;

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
           source->channels[channel].range.peak > GLITCH_AUDIBLE_SHARE * search_peak(source);
}

static void prepare_against(file_search *search, int channel, file_search *source)
{
    channel_search *next = &search->channels[channel];
    follower *follow = &next->follow;
    playback *home = &follow->record.home;
    search_prepare_follower(search, channel, search_peak(search));
    follow->source_log = &source->log;
    follow->pair.reference = source->audio;
    home->step = source->audio->sample_rate / search->audio->sample_rate;
    home->channel = has_own_source(search, channel, source) ? channel
                    : source->audio->channels == 1          ? 0
                                                            : GLITCH_MIXED_DOWN;
    follow->pair.sounding =
        find_sounding(source, home->channel, GLITCH_AUDIBLE_SHARE * search_peak(source));
    next->is_followed = next->range.peak > 0 && thock_span_frames(follow->pair.sounding) > 0;
}

static void log_lost_channel(file_search *search, int channel, thock_span lost)
{
    glitch_log_add(
        &search->log, channel,
        (glitch){.kind = GLITCH_LOST_CHANNEL, .span = lost, .frames = lost.end - lost.first});
}

/* A channel is lost if it falls silent, or never starts, while another plays on. */
static void find_lost_channels(file_search *search, const file_search *source)
{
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
            log_lost_channel(search, channel, lost);
    }
}

/* Silence in place of the reference's opening. On one channel that is a fault. On all of them it
 * may be an output that woke late, or a game that starts in the middle of a song. */
static void find_late_starts(file_search *search)
{
    const double max_opening_s = 0.25, rate = search->audio->sample_rate;
    const follower *first = NULL;
    for (int channel = 0; channel < search->audio->channels; channel++) {
        const follower *follow = &search->channels[channel].follow;
        if (follow->record.plays &&
            (!first || follow->record.play_frame < first->record.play_frame))
            first = follow;
    }
    if (!first)
        return;
    int64_t start = first->record.play_frame;
    if ((double)follower_frames_missed_since(first, 0) > max_opening_s * rate)
        search->late_start_frame = start;
    for (int channel = 0; channel < search->audio->channels; channel++) {
        const follower *follow = &search->channels[channel].follow;
        if ((double)follower_frames_missed_since(follow, start) > min_lost_s * rate)
            log_lost_channel(search, channel, (thock_span){start, follow->record.play_frame});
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
        if (!search_goes_on(search, 0))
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

thock_status search_against(file_search *search, file_search *source)
{
    thock_status status = search_by_itself(source);
    if (status != THOCK_OK)
        return status;
    glitch_log_sort(&source->log);
    equalizer *undoer = equalizer_create(search->audio);
    status = undoer ? begin_unfiltered(search, source, undoer) : THOCK_NO_MEMORY;
    if (status == THOCK_OK)
        status = search_scan(search, false);
    if (status == THOCK_OK) {
        find_late_starts(search);
        find_lost_channels(search, source);
    }
    equalizer_destroy(undoer);
    return status;
}
