#include "measure/sync/sync.h"

#include "measure/capture/capture.h"
#include "measure/source/media.h"
#include "measure/sync/onsets.h"

#include <stdlib.h>

static const double NEARLY_ALL = 0.85, KNOT_S = 0.25;
enum { BLOCK_SAMPLES = 1 << 14, LONGEST_VIDEO_S = 24 * 3600 };

static thock_status refuse(sync_outcome outcome, thock_notices *notices, thock_error *error)
{
    switch (outcome) {
    case SYNC_SILENT:
        return THOCK_FAIL(error, THOCK_NO_SIGNAL,
                          "There is only silence. Check that the game is not muted, and that its "
                          "sound is recorded.");
    case SYNC_UNRELATED:
        THOCK_NOTIFY(notices, NOTICE_ADVISE_TEST_VIDEO);
        return THOCK_FAIL(
            error, THOCK_NO_SIGNAL,
            "Nothing in the picture keeps time with the sound, within %g s either way. It takes "
            "ten or more hits that each flash in one place and make a sound.",
            SYNC_LONGEST_MS / 1000.0);
    case SYNC_ONLY_MOVEMENT:
        return THOCK_FAIL(error, THOCK_NO_SIGNAL,
                          "Things move in time with the sound, but no flash marks the hit. Turn "
                          "the game's hit effects on.");
    case SYNC_UNTIMED:
        return THOCK_FAIL(error, THOCK_AMBIGUOUS,
                          "Something flashes in time with the sound, but other sounds hide where "
                          "each one starts. Turn the music down, or the hit sounds up.");
    default:
        return THOCK_OUT_OF_MEMORY(error);
    }
}

/* The onsets give the beat to 10 ms. The hits lie whole beats apart, and give it exactly. */
static double exact_period_ms(const sync_pairing *pairing)
{
    double beats = 0, sum_ms = 0;
    for (size_t i = 1; i < pairing->hit_count; i++) {
        double gap_ms = 1000 * (pairing->hits[i].at_s - pairing->hits[i - 1].at_s),
               whole = round(gap_ms / pairing->period_ms);
        if (whole <= 4 && fabs(gap_ms - whole * pairing->period_ms) < pairing->period_ms / 4) {
            beats += whole;
            sum_ms += gap_ms;
        }
    }
    return beats > 0 ? sum_ms / beats : pairing->period_ms;
}

static void warn(const sync_result *result, thock_notices *notices)
{
    const sync_pairing *pairing = &result->pairing;
    const sync_trend *trend = &result->trend;
    double median_ms = result->summary.median, period_ms = pairing->period_ms;
    if (!isnan(period_ms))
        THOCK_NOTIFY_WITH(notices, NOTICE_STEADY_BEAT,
                          .number = {period_ms, median_ms - period_ms, median_ms + period_ms});
    if (trend->is_unstable)
        THOCK_NOTIFY_WITH(notices, NOTICE_HITS_SCATTER,
                          .number = {trend->scatter_ms, pairing->frame_ms});
    if (delay_drifts(trend->drift))
        THOCK_NOTIFY_WITH(notices, NOTICE_HITS_DRIFT,
                          .number = {trend->drift.ppm, fabs(delay_ms_per_minute(trend->drift)),
                                     ceil(0.6 * trend->drift.uncertainty_ppm + 0.5) / 10});
    if (trend->step_count)
        THOCK_NOTIFY_WITH(notices, NOTICE_HITS_STEP, .number = {(double)trend->step_count});
    if ((double)pairing->hit_count < NEARLY_ALL * (double)pairing->flash_count)
        THOCK_NOTIFY_WITH(notices, NOTICE_FLASHES_UNTIMED,
                          .number = {(double)pairing->hit_count, (double)pairing->flash_count});
}

thock_status sync_judge(sync_outcome outcome, double error_ms, sync_result *result,
                        thock_notices *notices, thock_error *error)
{
    sync_pairing *pairing = &result->pairing;
    if (outcome != SYNC_FOUND)
        return refuse(outcome, notices, error);
    size_t count = pairing->hit_count;
    double *delays_ms = calloc(count, sizeof *delays_ms);
    if (!delays_ms || !sync_find_trend(pairing->hits, count, pairing->frame_ms, &result->trend)) {
        free(delays_ms);
        return THOCK_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < count; i++)
        delays_ms[i] = pairing->hits[i].delay_ms;
    result->sample = figure_sample_of(delays_ms, count);
    result->sample.uncertainty_ms = error_ms + pairing->error_ms;
    result->summary = thock_summarize(delays_ms, count);
    result->uncertainty_ms = result->sample.uncertainty_ms + figure_median_margin(delays_ms, count);
    free(delays_ms);
    pairing->period_ms = exact_period_ms(pairing);
    warn(result, notices);
    return THOCK_OK;
}

typedef struct {
    media_file media;
    video_reader video;
    media_sound sounds[MEDIA_MAX_TRACKS];
    sync_progress *progress;
    void *user;
    bool is_stopped, is_too_long;
} video_source;

static bool read_video_picture(void *user, picture_grid *picture)
{
    video_source *file = user;
    if (!video_read(&file->video, picture))
        return false;
    file->is_too_long = picture->at_s > LONGEST_VIDEO_S;
    file->is_stopped =
        file->progress && !file->progress(file->user, picture->at_s, ceil(file->media.seconds));
    return !file->is_stopped && !file->is_too_long;
}

static void read_video_sound(void *user, size_t track, thock_signal to)
{
    media_sound *sound = &((video_source *)user)->sounds[track];
    size_t channels = sound->format.channels, got = 1;
    float block[BLOCK_SAMPLES];
    for (int64_t end = thock_signal_span(to).end; got > 0 && sound->format.frames < end;) {
        int64_t first = sound->format.frames;
        got = media_sound_read(sound, block,
                               min_size(BLOCK_SAMPLES / channels, (size_t)(end - first)));
        for (size_t i = (size_t)clamp((double)(to.first - first), 0, (double)got); i < got; i++) {
            float sum = 0;
            for (size_t channel = 0; channel < channels; channel++)
                sum += block[i * channels + channel];
            to.samples[first + (int64_t)i - to.first] = isfinite(sum) ? sum / (float)channels : 0;
        }
    }
}

/* Reads the track to its end, which tells what was wrong with it. */
static thock_status finish_track(video_source *file, size_t track, double *error_ms,
                                 thock_notices *notices, thock_error *error)
{
    media_sound *sound = &file->sounds[track];
    float block[BLOCK_SAMPLES];
    while (media_sound_read(sound, block, BLOCK_SAMPLES / sound->format.channels) > 0)
        continue;
    thock_status status = media_sound_finish(sound, error);
    if (status != THOCK_OK)
        return status;
    sound->faults.is_damaged |= file->video.is_damaged;
    sound_notify_of(&sound->faults, file->media.path, notices);
    return sound_time_uncertainty(&sound->faults, file->media.path, error_ms, error);
}

static thock_status search_video(video_source *file, sync_result *result, thock_notices *notices,
                                 thock_error *error)
{
    sync_source source = {read_video_picture, read_video_sound, file,
                          .track_count = min_size(file->media.track_count, SYNC_MAX_TRACKS)};
    thock_status status = video_start(&file->media, &file->video, error);
    for (size_t i = 0; status == THOCK_OK && i < source.track_count; i++) {
        status = media_sound_start(&file->media, i, &file->sounds[i], error);
        source.sample_rates[i] = file->sounds[i].format.sample_rate;
        if (status == THOCK_OK &&
            !(source.sample_rates[i] >= SOUND_MIN_RATE && source.sample_rates[i] <= SOUND_MAX_RATE))
            status = THOCK_FAIL(
                error, THOCK_BAD_FILE,
                "%s has sound at %.0f Hz, and thock reads %d to %d. Record it again.",
                file->media.path, source.sample_rates[i], SOUND_MIN_RATE, SOUND_MAX_RATE);
    }
    if (status != THOCK_OK)
        return status;
    sync_outcome outcome = sync_search(&source, &result->pairing, &result->seconds);
    if (outcome == SYNC_NO_MEMORY)
        return THOCK_OUT_OF_MEMORY(error);
    if (file->is_stopped)
        return THOCK_FAIL(error, THOCK_CANCELLED, "Stopped before the video's end.");
    if (file->is_too_long)
        return THOCK_FAIL(error, THOCK_TOO_LARGE,
                          "%s runs for over %d hours, the limit. Cut a part out of it.",
                          file->media.path, LONGEST_VIDEO_S / 3600);
    result->aspect = file->video.aspect;
    result->track_count = source.track_count;
    double error_ms = 0;
    status = ffmpeg_finish(&file->video.run, error);
    if (status == THOCK_OK)
        status = finish_track(file, result->pairing.track, &error_ms, notices, error);
    if (status == THOCK_OK)
        status = sync_judge(outcome, error_ms, result, notices, error);
    /* An encoder's unmarked lead is the same in two files by one recorder, so it cancels. */
    result->sample.hidden_start_ms = file->sounds[result->pairing.track].faults.lead_ms;
    return status;
}

thock_status sync_video(const char *path, sync_progress *progress, void *user, sync_result *result,
                        thock_notices *notices, thock_error *error)
{
    *result = (sync_result){0};
    video_source file = {.progress = progress, .user = user};
    thock_status status = media_survey(path, &file.media, error);
    if (status == THOCK_OK)
        status = search_video(&file, result, notices, error);
    ffmpeg_close(&file.video.run);
    for (size_t i = 0; i < MEDIA_MAX_TRACKS; i++)
        ffmpeg_close(&file.sounds[i].run);
    return status;
}

/* Puts the pictures on the recording's clock, by interpolating between its timestamped frames. */
typedef struct {
    const game_capture *capture;
    const double *knot_frames;
    size_t next;
} live_source;

static bool read_live_picture(void *user, picture_grid *picture)
{
    live_source *live = user;
    if (live->next == live->capture->picture_count)
        return false;
    *picture = live->capture->pictures[live->next++];
    double knots = (picture->at_s - live->capture->pictures[0].at_s) / KNOT_S;
    const double *frames = live->knot_frames + (size_t)knots;
    picture->at_s =
        (frames[0] + (frames[1] - frames[0]) * (knots - floor(knots))) / live->capture->sample_rate;
    return true;
}

static void read_live_sound(void *user, size_t track, thock_signal to)
{
    (void)track;
    thock_signal_fill(to, ((live_source *)user)->capture->sound);
}

/* The pictures between knots that could not be placed were passed over. A flash that began among
 * them would seem to begin as they resume, so such a hit is taken out. */
static void note_undated(const double *knot_frames, size_t knots, double sample_rate,
                         sync_result *result)
{
    sync_pairing *pairing = &result->pairing;
    for (size_t i = 1, placed = 0; i < knots; i++) {
        if (isnan(knot_frames[i]))
            continue;
        bool resumes = placed > 0 && placed + 1 < i;
        result->undated_s += resumes ? KNOT_S * (double)(i - placed) : 0;
        placed = i;
        size_t kept = 0;
        for (size_t hit = 0; hit < pairing->hit_count; hit++)
            if (!resumes ||
                fabs(pairing->hits[hit].at_s - knot_frames[i] / sample_rate) > KNOT_S / 2)
                pairing->hits[kept++] = pairing->hits[hit];
        pairing->hit_count = kept;
    }
}

thock_status sync_capture(const game_capture *capture, sync_result *result, thock_notices *notices,
                          thock_error *error)
{
    *result = (sync_result){.aspect = NAN, .track_count = 1, .is_live = true};
    if (capture->picture_count < 2)
        return THOCK_FAIL(error, THOCK_NO_SIGNAL,
                          "The window never changed, or could not be read. Run the game in a "
                          "window that is wholly on the screen, and play.");
    double from_s = capture->pictures[0].at_s;
    size_t knots =
               (size_t)((capture->pictures[capture->picture_count - 1].at_s - from_s) / KNOT_S) + 2,
           placed = 0;
    double *knots_s = calloc(2 * knots, sizeof *knots_s);
    for (size_t i = 0; knots_s && i < knots; i++)
        knots_s[i] = from_s + KNOT_S * (double)i;
    capture_timeline timeline;
    sync_outcome outcome = SYNC_NO_MEMORY;
    if (knots_s && capture_place_moments(capture, knots_s, knots, knots_s + knots, &timeline)) {
        live_source live = {capture, knots_s + knots, 0};
        for (size_t i = 0; i < knots; i++)
            placed += isnan(live.knot_frames[i]) ? 0 : 1;
        outcome = sync_search(&(sync_source){read_live_picture,
                                             read_live_sound,
                                             &live,
                                             1,
                                             {capture->sample_rate},
                                             .is_dated_by_present = true},
                              &result->pairing, &result->seconds);
        note_undated(live.knot_frames, knots, capture->sample_rate, result);
    }
    free(knots_s);
    if (outcome == SYNC_NO_MEMORY)
        return THOCK_OUT_OF_MEMORY(error);
    if (result->undated_s > 0)
        THOCK_NOTIFY(notices, NOTICE_SERVER_LOST_TIME);
    if ((2 * placed < knots && thock_signal_peak(capture->sound) > 0) ||
        (outcome == SYNC_FOUND && result->pairing.hit_count < SYNC_LEAST_HITS))
        return THOCK_FAIL(error, THOCK_AMBIGUOUS, CAPTURE_LOST_TIME);
    double error_ms = capture_picture_error_ms(capture, capture_frame_ms(capture));
    /* A capture that comes late scatters the hits, as a recorder's frame rate does. */
    result->pairing.frame_ms = error_ms;
    return sync_judge(outcome, timeline.error_ms + error_ms, result, notices, error);
}

void sync_free(sync_result *result)
{
    free(result->pairing.hits);
    result->pairing.hits = NULL;
}

/* Bounds the largest median, early or late, of a few hits in a row with no step among them. */
static void take_worst_stretch(const sync_result *result, gate_evidence *evidence)
{
    enum { STRETCH_HITS = 9 };
    const sync_trend *trend = &result->trend;
    const delay_sample *hits = result->pairing.hits;
    size_t hit_count = result->pairing.hit_count, first = 0, step = 0;
    double least_ms = 0, most_ms = 0;
    while (first < hit_count) {
        double until_s = step < trend->step_count ? trend->steps[step].at_s : INFINITY;
        double delays_ms[STRETCH_HITS];
        size_t count = 0, end = first;
        while (count < STRETCH_HITS && end < hit_count && hits[end].at_s <= until_s)
            delays_ms[count++] = hits[end++].delay_ms;
        double size_ms = fabs(thock_median(delays_ms, count));
        double margin_ms = result->sample.uncertainty_ms + figure_median_margin(delays_ms, count);
        least_ms = fmax(least_ms, size_ms - margin_ms);
        most_ms = fmax(most_ms, size_ms + margin_ms);
        bool is_last = end == hit_count || hits[end].at_s > until_s;
        first = is_last ? end : first + 1;
        step += is_last;
    }
    evidence->figure = (least_ms + most_ms) / 2;
    evidence->uncertainty = (most_ms - least_ms) / 2;
}

gate_evidence sync_evidence(const sync_result *result)
{
    const sync_pairing *pairing = &result->pairing;
    /* A place that was found only in a later stretch was not watched before it. */
    checked_span all = {0, result->seconds}, watched = {pairing->from_s, result->seconds};
    checked_part seconds = checked_spans(all, &watched, 1);
    seconds.checked = fmax(0, seconds.checked - result->undated_s);
    gate_evidence evidence = {
        {checked_count(CHECKED_HITS, pairing->flash_count, pairing->hit_count), seconds},
        .part_count = 2,
        .figure = fabs(result->summary.median),
        .uncertainty = result->uncertainty_ms};
    /* A steady beat has no one figure to hold against a limit; its notice voids the gate. */
    if (!isnan(pairing->period_ms))
        evidence.figure = 0;
    else if (!sync_is_constant(&result->trend))
        take_worst_stretch(result, &evidence);
    return evidence;
}
