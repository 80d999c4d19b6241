#include "measure/calibration/tapping.h"

#include "calib/support/units.h"

enum { BARS_WHEN_STARTED_AFRESH = 12 /* so that both runs together still end within 45 s */ };

void tapping_drop_run(tapping_step *tapping)
{
    thock_taps_destroy(tapping->run);
    tapping->run = NULL;
    tapping->progress = (thock_taps_progress){0};
    tapping->hits = (check_hits){0};
}

static void forget_sound(tapping_step *tapping)
{
    loudness_destroy(tapping->microphone.loudness);
    tapping->microphone = (microphone_record){0};
}

void tapping_stop(tapping_step *tapping)
{
    thock_taps_destroy(tapping->run);
    tapping->run = NULL;
    forget_sound(tapping);
}

void tapping_start(tapping_step *tapping, calibration_step step, const thock_profile *profile,
                   bool listen)
{
    tapping_stop(tapping);
    *tapping = (tapping_step){
        .step = step, .audio = profile->audio, .video = profile->video, .bias = profile->bias};
    if (listen && step == STEP_SOUND)
        tapping->microphone.loudness = loudness_create();
}

/* An open input can change the output's delay, so the taps made with it do not count. */
void tapping_stop_listening(tapping_step *tapping, notice_id reason, notice_facts facts)
{
    thock_notify_of(&tapping->notices, reason, facts);
    tapping->started_afresh = tapping->run != NULL;
    tapping_drop_run(tapping);
    forget_sound(tapping);
}

static double applied_ms(const tapping_step *tapping)
{
    return tapping->step == STEP_CHECK ? tapping->audio.ms : 0;
}

static double piece_time_ms(const tapping_step *tapping, int64_t at_ns)
{
    return ms_from_ns(at_ns - tapping->first_beat_ns) - applied_ms(tapping);
}

thock_status tapping_begin(tapping_step *tapping, int64_t start_ns, thock_error *error)
{
    thock_taps_config config = {.lookahead_ms = FLOW_MAX_LOOKAHEAD_MS};
    if (tapping->started_afresh)
        config.max_bars = BARS_WHEN_STARTED_AFRESH;
    if (tapping->step == STEP_CHECK) { /* the piece is played to its end */
        config.min_taps = STEP_MAX_TAPS;
        config.max_bars = PIECE_BARS;
        tapping->first_beat_ns = start_ns;
    }
    if (!tapping->run)
        return thock_taps_create(&config, start_ns, &tapping->run, error);
    thock_taps_resume(tapping->run, start_ns);
    return THOCK_OK;
}

void tapping_key(tapping_step *tapping, int key, bool down, int64_t at_ns)
{
    if (!down)
        microphone_note_release(&tapping->microphone, key, at_ns);
    if (!thock_taps_key(tapping->run, key, down, at_ns))
        return;
    tapping->tapped = true;
    tapping->tap_ns = at_ns;
    microphone_note_tap(&tapping->microphone, key, at_ns);
    if (tapping->step == STEP_CHECK)
        check_tap(&tapping->hits, piece_time_ms(tapping, at_ns));
}

static bool microphone_is_deaf(tapping_step *tapping)
{
    if (!tapping->microphone.loudness || tapping->clicks_are_heard ||
        !microphone_can_tell(&tapping->microphone))
        return false;
    tapping->clicks_are_heard = microphone_hears_clicks(&tapping->microphone);
    return !tapping->clicks_are_heard;
}

tapping_outcome tapping_update(tapping_step *tapping, int64_t now_ns)
{
    if (microphone_is_deaf(tapping)) {
        tapping_stop_listening(tapping,
                               loudness_is_silent(tapping->microphone.loudness)
                                   ? NOTICE_MICROPHONE_SILENT
                                   : NOTICE_CLICKS_NOT_HEARD,
                               (notice_facts){0});
        return TAPPING_STARTS_AGAIN;
    }
    tapping->progress = thock_taps_update(tapping->run, now_ns);
    if (tapping->step == STEP_CHECK)
        check_pass_time(&tapping->hits, piece_time_ms(tapping, now_ns));
    return tapping->progress.state == THOCK_TAPS_DONE ? TAPPING_IS_DONE : TAPPING_GOES_ON;
}

static void take_out_bias_by_ear(tapping_step *tapping, step_result *result)
{
    if (microphone_offset(&tapping->microphone, &result->taps, &result->figure))
        result->bias =
            (thock_figure){THOCK_METHOD_MICROPHONE, result->taps.offset_ms - result->figure.ms,
                           hypot(result->taps.margin_ms, result->figure.margin_ms)};
    else
        THOCK_NOTIFY(&result->notices, NOTICE_KEYS_NOT_HEARD);
}

/* A game with no offset would have had a queue of its own, so thock's is not held against it. */
static void score_piece(tapping_step *tapping, double queue_ms, step_result *result)
{
    check_pass_time(&tapping->hits, INFINITY);
    result->hits = tapping->hits;
    result->score = score_check(&tapping->hits, 0);
    result->score_without_offsets =
        score_check(&tapping->hits, without_queue(tapping->audio, queue_ms).ms);
}

void tapping_result(tapping_step *tapping, double queue_ms, step_result *result)
{
    *result = (step_result){.step = tapping->step, .notices = tapping->notices};
    if (thock_taps_result(tapping->run, &result->taps, &result->error) != THOCK_OK)
        return;
    size_t count = 0;
    for (; count < STEP_MAX_TAPS &&
           thock_taps_asynchrony(tapping->run, count, &result->asynchronies_ms[count],
                                 &result->used[count]);
         count++)
        result->asynchronies_ms[count] -= applied_ms(tapping);
    result->tap_count = count;
    result->taps.offset_ms -= applied_ms(tapping);
    result->figure =
        (thock_figure){THOCK_METHOD_TAPS, result->taps.offset_ms, result->taps.margin_ms};

    if (tapping->step == STEP_CHECK)
        score_piece(tapping, queue_ms, result);
    /* A check's offset takes the queue out, if there is an offset. */
    if (tapping->step == STEP_SOUND || (tapping->step == STEP_CHECK && !tapping->audio.method))
        result->queue_ms = queue_ms;
    if (tapping->step != STEP_SOUND) {
        result->bias = tapping->bias;
        result->figure = without_bias(result->figure, tapping->bias);
    } else if (tapping->microphone.loudness) {
        take_out_bias_by_ear(tapping, result);
    }
}
