#include "measure/watch/result.h"

#include "measure/watch/block.h"
#include "measure/watch/common/agreement.h"
#include "measure/watch/refusal.h"
#include "measure/watch/timeline.h"

static const double KEY_DOUBT_MS = 0.5, NOTABLE_SILENCE_MS = 5, NEARLY_ALL = 0.85;

static thock_summary summary_of(const double *values, size_t count)
{
    double known[WATCH_MAX_PRESSES];
    return thock_summarize(known, watch_keep_known(values, count, known));
}

/* NaN for fewer than three. */
static double scatter_of(const double *values, size_t count)
{
    double known[WATCH_MAX_PRESSES];
    size_t kept = watch_keep_known(values, count, known);
    return kept < 3 ? NAN : thock_robust_sd(known, kept, thock_median(known, kept));
}

/* Whether the sounds keep closer time with moments `shifts_ms` after the presses. */
static bool follows_better(const double *sounds_ms, const double *shifts_ms, size_t count)
{
    double shifted_ms[WATCH_MAX_PRESSES];
    for (size_t i = 0; i < count; i++)
        shifted_ms[i] = sounds_ms[i] - shifts_ms[i];
    return scatter_of(shifted_ms, count) < 0.6 * scatter_of(sounds_ms, count);
}

static thock_status check_cause(const watch_capture *capture, const double *sounds_ms,
                                thock_error *error)
{
    size_t count = capture->press_count;
    double previous_ms[WATCH_MAX_PRESSES], released_ms[WATCH_MAX_PRESSES];
    for (size_t i = 0; i < count; i++) {
        const watch_press *press = &capture->presses[i];
        previous_ms[i] = i ? 1000 * (press[-1].at_s - press->at_s) : NAN;
        released_ms[i] = press->held_ms;
    }
    if (follows_better(sounds_ms, previous_ms, count))
        return THOCK_FAIL(error, THOCK_AMBIGUOUS,
                          "Each sound seems to answer the press before the last, so it is more "
                          "than %.0f ms late. Run again with --gap-ms %.0f.",
                          capture->reach_ms, 2 * capture->reach_ms);
    if (follows_better(sounds_ms, released_ms, count))
        return THOCK_FAIL(error, THOCK_AMBIGUOUS,
                          "The game plays this sound when the key is released, not when it is "
                          "pressed, so it is late by however long the player holds the key. Play "
                          "it on the press, or time another key.");
    return THOCK_OK;
}

static double mean_queued_ms(const watch_series *queues_ms)
{
    double sum = 0;
    for (size_t i = 0; i < queues_ms->count; i++)
        sum += queues_ms->items[i];
    return sum > 0 ? sum / (double)queues_ms->count : NAN; /* PipeWire may always say 0 */
}

/* Fills `sounds_ms`, and the result's method, uncertainty and block. */
static thock_status time_sounds(const watch_capture *capture, const watch_asset *asset,
                                watch_picture_outcome picture, double *sounds_ms,
                                watch_result *result, thock_error *error)
{
    watch_timeline timeline;
    if (!watch_place_presses(capture, &timeline))
        return THOCK_OUT_OF_MEMORY(error);
    watch_take take = {.sound = capture->sound, .sample_rate = capture->sample_rate};
    take.reach = watch_frames(&take, capture->reach_ms);
    size_t keys[WATCH_MAX_PRESSES], places[WATCH_MAX_PRESSES];
    for (size_t i = 0; i < capture->press_count; i++) {
        sounds_ms[i] = NAN;
        if (isnan(timeline.pressed[i]))
            continue;
        keys[take.count] = capture->presses[i].key;
        places[take.count] = i;
        take.pressed[take.count++] = llround(timeline.pressed[i]);
    }
    if (thock_signal_peak(capture->sound) == 0)
        return watch_refuse_sound(capture, WATCH_NOTHING, picture, asset, error);
    if (2 * take.count <= capture->press_count)
        return THOCK_FAIL(error, THOCK_AMBIGUOUS,
                          "The sound server kept losing time, so its recording cannot be set "
                          "against the presses. Close other programs, and try again.");

    watch_sounds sounds = watch_find_sounds(&take, keys, asset);
    if (sounds.finding.outcome != WATCH_FOUND)
        return watch_refuse_sound(capture, sounds.finding.outcome, picture, asset, error);
    double starts_ms[WATCH_MAX_PRESSES];
    for (size_t i = 0; i < take.count; i++) {
        double delay = sounds.finding.delays[i];
        sounds_ms[places[i]] = ms_from_frames(delay, timeline.frames_per_s);
        starts_ms[i] = ms_from_frames((double)take.pressed[i] + delay, capture->sample_rate);
    }
    result->method = sounds.method;
    result->hidden_start_ms = sounds.finding.hidden_ms;
    result->uncertainty_ms =
        KEY_DOUBT_MS + timeline.doubt_ms + sounds.finding.doubt_ms + result->hidden_start_ms;
    result->block_ms = watch_find_block_ms(starts_ms, take.count);
    return check_cause(capture, sounds_ms, error);
}

static void warn_of_sounds(const watch_result *result, bool has_asset, thock_notices *notices)
{
    if ((double)result->key_to_sound.n < NEARLY_ALL * (double)result->press_count)
        THOCK_NOTIFY_WITH(notices, NOTICE_MISSING_SOUNDS,
                          .number = {(double)result->key_to_sound.n, (double)result->press_count});
    if (has_asset && result->method != WATCH_BY_FILE)
        THOCK_NOTIFY(notices, NOTICE_OTHER_SOUND);
    if (result->shares.silence_ms >= NOTABLE_SILENCE_MS)
        THOCK_NOTIFY_WITH(notices, NOTICE_LEADING_SILENCE, .number = {result->shares.silence_ms});
}

thock_status watch_analyze(const watch_capture *capture, const watch_asset *asset,
                           watch_result *result, thock_notices *notices, thock_error *error)
{
    size_t count = capture->press_count;
    *result = (watch_result){.press_count = count};
    watch_pictures pictures;
    if (!watch_time_pictures(capture, &pictures))
        return THOCK_OUT_OF_MEMORY(error);
    double sounds_ms[WATCH_MAX_PRESSES], after_ms[WATCH_MAX_PRESSES];
    thock_status status = time_sounds(capture, asset, pictures.outcome, sounds_ms, result, error);
    if (status != THOCK_OK)
        return status;

    for (size_t i = 0; i < count; i++) {
        result->presses[i] = (watch_answer){capture->presses[i].at_s, capture->presses[i].key,
                                            sounds_ms[i], pictures.delays_ms[i]};
        after_ms[i] = sounds_ms[i] - pictures.delays_ms[i];
    }
    result->key_to_sound = summary_of(sounds_ms, count);
    result->key_to_picture = summary_of(pictures.delays_ms, count);
    result->sound_after_picture = summary_of(after_ms, count);
    result->picture_uncertainty_ms = KEY_DOUBT_MS + pictures.doubt_ms;
    result->after_picture_uncertainty_ms =
        result->uncertainty_ms - KEY_DOUBT_MS + pictures.doubt_ms;
    result->margin_ms = result->uncertainty_ms + watch_median_margin(sounds_ms, count);
    result->after_picture_margin_ms =
        result->after_picture_uncertainty_ms + watch_median_margin(after_ms, count);
    result->frame_ms = pictures.frame_ms;
    result->shares = watch_split(&(watch_facts){
        .sound = result->key_to_sound,
        .frame_ms = result->frame_ms,
        .block_ms = result->block_ms,
        .queued_ms = mean_queued_ms(&capture->queues_ms),
        .silence_ms =
            asset && result->method == WATCH_BY_FILE ? watch_asset_silence_ms(asset) : NAN});
    warn_of_sounds(result, asset, notices);
    watch_warn_of_picture(pictures.outcome, notices);
    return THOCK_OK;
}

watch_sample watch_sample_of(const watch_result *result)
{
    watch_sample sample = {.uncertainty_ms = result->uncertainty_ms,
                           .hidden_start_ms = result->hidden_start_ms};
    for (size_t i = 0; i < result->press_count; i++)
        if (!isnan(result->presses[i].sound_ms))
            sample.sounds_ms[sample.count++] = result->presses[i].sound_ms;
    return sample;
}
