#include "measure/watch/result.h"

#include "measure/capture/capture.h"
#include "measure/effect/effect.h"
#include "measure/figure/agreement.h"
#include "measure/picture/picture.h"

static const double KEY_ERROR_MS = 0.5, NOTABLE_SILENCE_MS = 5, NEARLY_ALL = 0.85;

/* An outlier is later than the median by this many robust SDs, and by more than a player would
 * miss. */
static const double OUTLIER_SDS = 5, LEAST_OUTLIER_MS = 40;

/* `margin_ms` is that of the median. */
static thock_summary summary_of(const double *values, size_t count, double error_ms,
                                double *margin_ms)
{
    double sorted[MAX_CUES];
    size_t known = keep_known(values, count, sorted);
    thock_summary summary = thock_summarize(sorted, known);
    *margin_ms = error_ms + figure_median_margin(sorted, known);
    return summary;
}

/* The robust SD; NaN for fewer than three. */
static double scatter_of(const double *values, size_t count)
{
    double known[MAX_CUES];
    size_t kept = keep_known(values, count, known);
    return kept < 3 ? NAN : thock_robust_sd(known, kept, thock_median(known, kept));
}

/* Whether the sounds keep closer time with moments `shifts_ms` after the presses. */
static bool follows_better(const double *sounds_ms, const double *shifts_ms, size_t count)
{
    double shifted_ms[MAX_CUES];
    for (size_t i = 0; i < count; i++)
        shifted_ms[i] = sounds_ms[i] - shifts_ms[i];
    return scatter_of(shifted_ms, count) < 0.6 * scatter_of(sounds_ms, count);
}

/* Whether the sounds fall on one beat (Rayleigh's test), as the music's own drum does. A hand that
 * does not follow the music strays from any beat within a few presses. */
static bool keeps_a_beat(const double *starts_ms, size_t count)
{
    const double fastest_hz = 10, slowest_hz = 0.5, least_coherence = 0.98, most_chance = 1e-4;
    double known[MAX_CUES];
    size_t found = keep_known(starts_ms, count, known);
    double step_hz = 1000 / (known[found - 1] - known[0]) / 32;
    for (int step = 0; slowest_hz + step * step_hz <= fastest_hz; step++) {
        double radians_per_ms = 2 * THOCK_PI * (slowest_hz + step * step_hz) / 1000, re = 0, im = 0;
        for (size_t i = 0; i < found; i++) {
            re += cos(radians_per_ms * known[i]);
            im += sin(radians_per_ms * known[i]);
        }
        double coherence = hypot(re, im) / (double)found;
        if (coherence > least_coherence &&
            pow(1 - coherence, (double)(found - 1) / 2) < most_chance)
            return true;
    }
    return false;
}

static thock_status check_cause(const game_capture *capture, const double *sounds_ms,
                                thock_notices *notices, thock_error *error)
{
    size_t count = capture->press_count;
    double previous_ms[MAX_CUES], released_ms[MAX_CUES];
    for (size_t i = 0; i < count; i++) {
        const capture_press *press = &capture->presses[i];
        previous_ms[i] = i ? 1000 * (press[-1].at_s - press->at_s) : NAN;
        released_ms[i] = press->held_ms;
    }
    if (follows_better(sounds_ms, previous_ms, count)) {
        THOCK_NOTIFY_WITH(notices, NOTICE_ADVISE_LONGER_GAP, .number = {capture->reach_ms});
        return THOCK_FAIL(error, THOCK_AMBIGUOUS,
                          "Each sound seems to answer the press before the last.");
    }
    if (follows_better(sounds_ms, released_ms, count))
        return THOCK_FAIL(error, THOCK_AMBIGUOUS,
                          "The game plays this sound when the key is released, not when it is "
                          "pressed, so it is late by however long the player holds the key. Play "
                          "it on the press, or time another key.");
    return THOCK_OK;
}

static double mean_queued_ms(const capture_series *queues_ms)
{
    double sum = 0;
    for (size_t i = 0; i < queues_ms->count; i++)
        sum += queues_ms->items[i];
    return sum > 0 ? sum / (double)queues_ms->count : NAN; /* PipeWire may always say 0 */
}

/* A game that keeps running dry slips by a small piece, which then fits every gap as a block does:
 * 128 frames, a part of the server's block or, where the server loses time too, that whole block
 * or a part of the game's queue. */
static bool may_be_a_slip(double block_ms, const game_capture *capture,
                          const capture_timeline *timeline, bool has_undated)
{
    const double usual_slip_ms = 3;
    if (block_ms < fmax(usual_slip_ms, 0.9 * timeline->block_ms))
        return true;
    return (has_undated || capture->has_lost_time) &&
           block_ms < fmax(1.1 * timeline->block_ms, mean_queued_ms(&capture->queues_ms) / 2);
}

static thock_status refuse(const game_capture *capture, effect_outcome outcome,
                           picture_outcome picture, bool has_music, thock_notices *notices,
                           thock_error *error)
{
    if (outcome == EFFECT_NO_MEMORY)
        return THOCK_OUT_OF_MEMORY(error);
    if (outcome == EFFECT_NOTHING && picture != PICTURE_UNREADABLE)
        THOCK_NOTIFY_WITH(notices, NOTICE_ADVISE_ON_KEY, .number = {picture == PICTURE_FOUND});
    if (thock_signal_peak(capture->sound) == 0)
        return THOCK_FAIL(error, THOCK_NO_SIGNAL,
                          "Nothing at all was played on \"%s\". Check that the game is not muted, "
                          "and that it was started after %s.",
                          capture->output, capture->server);
    if (has_music)
        THOCK_NOTIFY(notices, NOTICE_ADVISE_MUSIC_OFF);
    if (outcome != EFFECT_UNCLEAR_START || !has_music)
        THOCK_NOTIFY_WITH(notices, NOTICE_ADVISE_LONGER_GAP, .number = {capture->reach_ms});
    if (outcome == EFFECT_NOTHING)
        return THOCK_FAIL(error, THOCK_NO_SIGNAL, "No sound was found to follow the key.");
    return THOCK_FAIL(error, THOCK_AMBIGUOUS, "A sound follows the key, but other sounds hide %s.",
                      outcome == EFFECT_UNCLEAR_START ? "its soft beginning" : "its exact time");
}

/* Fills `sounds_ms`, and the result's method, uncertainty and block. */
static thock_status time_sounds(const game_capture *capture, const picture_cues *presses,
                                const effect_asset *asset, picture_outcome picture,
                                double *sounds_ms, watch_result *result, thock_notices *notices,
                                thock_error *error)
{
    capture_timeline timeline;
    double frames[MAX_CUES];
    if (!capture_place_moments(capture, presses->at_s, presses->count, frames, &timeline))
        return THOCK_OUT_OF_MEMORY(error);
    effect_take take = {.sound = capture->sound, .sample_rate = capture->sample_rate};
    take.reach = effect_frames(&take, capture->reach_ms);
    size_t keys[MAX_CUES], places[MAX_CUES];
    for (size_t i = 0; i < presses->count; i++) {
        sounds_ms[i] = NAN;
        if (isnan(frames[i]))
            continue;
        keys[take.count] = presses->keys[i];
        places[take.count] = i;
        take.cues[take.count++] = llround(frames[i]);
    }
    if (take.count < presses->count)
        THOCK_NOTIFY(notices, NOTICE_SERVER_LOST_TIME);
    double peak = thock_signal_peak(capture->sound);
    if (peak == 0)
        return refuse(capture, EFFECT_NOTHING, picture, false, notices, error);
    if (2 * take.count <= presses->count)
        return THOCK_FAIL(error, THOCK_AMBIGUOUS, CAPTURE_LOST_TIME);

    result->has_music = !effect_opens_quietly(&take, EFFECT_AUDIBLE_SHARE * peak / 10);
    effect_finding sounds = effect_find(&take, keys, asset);
    if (sounds.outcome != EFFECT_FOUND)
        return refuse(capture, sounds.outcome, picture, result->has_music, notices, error);
    double starts_ms[MAX_CUES];
    for (size_t i = 0; i < take.count; i++) {
        double delay = sounds.delays[i];
        sounds_ms[places[i]] = ms_from_frames(delay, timeline.frames_per_s);
        starts_ms[i] = ms_from_frames((double)take.cues[i] + delay, capture->sample_rate);
    }
    result->method = sounds.method;
    result->hidden_start_ms = sounds.masked_ms;
    result->uncertainty_ms =
        KEY_ERROR_MS + timeline.error_ms + sounds.error_ms + result->hidden_start_ms;
    result->block_ms = watch_find_block_ms(starts_ms, take.count);
    if (may_be_a_slip(result->block_ms, capture, &timeline, take.count < presses->count))
        result->block_ms = NAN;
    bool is_by_hand = isnan(capture->presses[0].held_ms);
    if (is_by_hand && result->has_music && keeps_a_beat(starts_ms, take.count))
        return THOCK_FAIL(error, THOCK_AMBIGUOUS,
                          "The presses keep time with a beat, so the sound that follows them may "
                          "be the music's. Press unevenly, or turn the music off.");
    return check_cause(capture, sounds_ms, notices, error);
}

static void find_outliers(const double *sounds_ms, watch_result *result)
{
    double sorted[MAX_CUES];
    size_t known = keep_known(sounds_ms, result->press_count, sorted);
    thock_sort(sorted, known);
    /* The quicker half sets the scale, since up to half may be late. 0.674 SD is a quartile. */
    double median_ms = result->key_to_sound.median, sd_ms = (median_ms - sorted[known / 4]) / 0.674;
    for (size_t i = 0; i < known; i++)
        result->outliers += sorted[i] > median_ms + fmax(LEAST_OUTLIER_MS, OUTLIER_SDS * sd_ms);
    result->second_latest_ms = sorted[known - 2];
}

static void warn_of_sounds(const watch_result *result, bool has_asset, thock_notices *notices)
{
    if ((double)result->key_to_sound.n < NEARLY_ALL * (double)result->press_count)
        THOCK_NOTIFY_WITH(notices, NOTICE_MISSING_SOUNDS,
                          .number = {(double)result->key_to_sound.n, (double)result->press_count});
    if (result->outliers)
        THOCK_NOTIFY_WITH(notices, NOTICE_LATE_SOUNDS,
                          .number = {(double)result->outliers, (double)result->key_to_sound.n,
                                     result->key_to_sound.max});
    if (result->hidden_start_ms > 0)
        THOCK_NOTIFY_WITH(notices,
                          result->has_music ? NOTICE_START_UNDER_MUSIC : NOTICE_START_UNDER_TAIL,
                          .number = {ceil(result->hidden_start_ms)});
    if (has_asset && result->method != EFFECT_BY_FILE)
        THOCK_NOTIFY(notices, NOTICE_OTHER_SOUND);
    if (result->shares.silence_ms >= NOTABLE_SILENCE_MS)
        THOCK_NOTIFY_WITH(notices, NOTICE_LEADING_SILENCE, .number = {result->shares.silence_ms});
}

thock_status watch_analyze(const game_capture *capture, const effect_asset *asset,
                           watch_result *result, thock_notices *notices, thock_error *error)
{
    size_t count = capture->press_count;
    *result = (watch_result){.press_count = count};
    picture_cues presses = {
        {capture->pictures, capture->picture_count}, .count = count, .reach_ms = capture->reach_ms};
    for (size_t i = 0; i < count; i++) {
        presses.at_s[i] = capture->presses[i].at_s;
        presses.keys[i] = capture->presses[i].key;
    }
    double sounds_ms[MAX_CUES], pictures_ms[MAX_CUES], after_ms[MAX_CUES];
    picture_outcome picture = picture_time_answers(&presses, pictures_ms);
    thock_status status =
        time_sounds(capture, &presses, asset, picture, sounds_ms, result, notices, error);
    if (status != THOCK_OK)
        return status;

    for (size_t i = 0; i < count; i++) {
        result->presses[i] = (watch_answer){capture->presses[i].at_s, capture->presses[i].key,
                                            sounds_ms[i], pictures_ms[i]};
        after_ms[i] = sounds_ms[i] - pictures_ms[i];
    }
    result->frame_ms = capture_frame_ms(capture);
    double picture_error_ms =
        picture == PICTURE_FOUND ? capture_picture_error_ms(capture, result->frame_ms) : NAN;
    result->picture_uncertainty_ms = KEY_ERROR_MS + picture_error_ms;
    result->after_picture_uncertainty_ms = result->uncertainty_ms - KEY_ERROR_MS + picture_error_ms;
    result->key_to_sound = summary_of(sounds_ms, count, result->uncertainty_ms, &result->margin_ms);
    result->key_to_picture =
        summary_of(pictures_ms, count, result->picture_uncertainty_ms, &result->picture_margin_ms);
    result->sound_after_picture = summary_of(after_ms, count, result->after_picture_uncertainty_ms,
                                             &result->after_picture_margin_ms);
    find_outliers(sounds_ms, result);
    result->shares = watch_split(&(watch_facts){
        .sound = result->key_to_sound,
        .frame_ms = result->frame_ms,
        .picture_ms = result->key_to_picture.median,
        .block_ms = result->block_ms,
        .queued_ms = mean_queued_ms(&capture->queues_ms),
        .silence_ms =
            asset && result->method == EFFECT_BY_FILE ? effect_asset_silence_ms(asset) : NAN});
    warn_of_sounds(result, asset, notices);
    static const notice_id reasons[] = {[PICTURE_UNREADABLE] = NOTICE_PICTURE_UNREADABLE,
                                        [PICTURE_STILL] = NOTICE_PICTURE_STILL,
                                        [PICTURE_UNRELATED] = NOTICE_PICTURE_UNRELATED};
    if (picture != PICTURE_FOUND)
        THOCK_NOTIFY(notices, reasons[picture]);
    return THOCK_OK;
}

figure_sample watch_sample_of(const watch_result *result)
{
    double sounds_ms[MAX_CUES];
    for (size_t i = 0; i < result->press_count; i++)
        sounds_ms[i] = result->presses[i].sound_ms;
    figure_sample sample = figure_sample_of(sounds_ms, result->press_count);
    sample.uncertainty_ms = result->uncertainty_ms;
    sample.hidden_start_ms = result->hidden_start_ms;
    return sample;
}

gate_evidence watch_evidence(const watch_result *result, size_t presses_asked)
{
    bool is_often_late = result->outliers > 1;
    return (gate_evidence){
        {checked_count(CHECKED_PRESSES, presses_asked, result->key_to_sound.n)},
        .part_count = 1,
        .figure = is_often_late ? result->second_latest_ms : result->key_to_sound.median,
        .uncertainty = is_often_late ? result->uncertainty_ms : result->margin_ms};
}
