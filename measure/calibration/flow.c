#include "measure/calibration/flow.h"

#include "calib/support/summary.h"
#include "calib/support/units.h"
#include "calib/taps/tapping.h"

#include <stdlib.h>
#include <string.h>

static const int64_t LEAD_IN_NS = 1000 * NS_PER_MS;

/* A beat that is later than this is left out. The dial's is short, since a click that it has moved
 * into the past would only mislead. */
static const int64_t MISSED_BEAT_NS = 200 * NS_PER_MS, MISSED_DIAL_CLICK_NS = 20 * NS_PER_MS;

/* Under half a bar. The pattern of three beats and a rest matches itself only a whole bar later, so
 * within this reach just one setting looks right. */
enum { DIAL_REACH_MS = 1100 };
enum { BARS_WHEN_STARTED_AFRESH = 12 }; /* so that both runs together still end within 45 s */

static bool is_under_way(const calibration_flow *flow)
{
    return flow->phase != PHASE_IDLE && flow->phase != PHASE_FINISHED;
}

static bool is_tapping(const calibration_flow *flow)
{
    return flow->phase == PHASE_RUNNING && flow->step != STEP_DIAL;
}

thock_profile flow_profile(const calibration_flow *flow)
{
    thock_profile profile = flow->base;
    findings_apply(&flow->findings, &profile);
    return profile;
}

void flow_leave(calibration_flow *flow)
{
    thock_taps_destroy(flow->tapping.run);
    flow->tapping.run = NULL;
    free(flow->tapping.microphone.envelopes);
    flow->tapping.microphone.envelopes = NULL;
    flow->phase = PHASE_IDLE;
}

void flow_reset(calibration_flow *flow, const thock_profile *profile)
{
    flow_leave(flow);
    flow->base = profile ? *profile : (thock_profile){0};
    flow->findings = (calibration_findings){0};
}

void flow_start(calibration_flow *flow, calibration_step step)
{
    flow_leave(flow);
    flow->step = step;
    flow->phase = PHASE_PREPARING;
    flow->start = flow_profile(flow);
    flow->tapping = (tapping_step){0};
    if (flow->microphone_allowed && step == STEP_SOUND)
        flow->tapping.microphone.envelopes = envelope_create();
    int dial_ms =
        flow->start.audio.method ? (int)lround(flow->start.audio.ms - flow->start.video.ms) : 0;
    flow->dial = (dial_step){.start_ms = dial_ms, .ms = dial_ms};
}

static void finish(calibration_flow *flow)
{
    flow->findings_before_step = flow->findings;
    findings_add(&flow->findings, &flow->result);
    flow_leave(flow);
    flow->phase = PHASE_FINISHED;
}

void flow_begin(calibration_flow *flow, int64_t now_ns)
{
    if (flow->phase != PHASE_PREPARING)
        return;
    flow->phase = PHASE_RUNNING;
    flow->clicked_ns = flow->cued_ns = now_ns;
    tapping_step *tapping = &flow->tapping;
    int64_t start_ns = now_ns + LEAD_IN_NS;
    thock_taps_config config = {.lookahead_ms = FLOW_MAX_LOOKAHEAD_MS,
                                .max_bars = tapping->started_afresh ? BARS_WHEN_STARTED_AFRESH : 0};
    if (flow->step == STEP_CHECK) { /* the piece is played to its end */
        config.min_taps = STEP_MAX_TAPS;
        config.max_bars = PIECE_BARS;
        tapping->first_beat_ns = start_ns;
    }
    thock_error error;
    if (flow->step == STEP_DIAL) { /* the click or the flash, whichever is first, starts then */
        flow->dial.first_flash_ns = start_ns + (flow->dial.ms > 0 ? flow->dial.ms : 0) * NS_PER_MS;
    } else if (tapping->run) {
        thock_taps_resume(tapping->run, start_ns);
    } else if (thock_taps_create(&config, start_ns, &tapping->run, &error) != THOCK_OK) {
        flow->result = (step_result){.step = flow->step, .error = error};
        finish(flow);
    }
}

static void drop_taps(tapping_step *tapping)
{
    thock_taps_destroy(tapping->run);
    tapping->run = NULL;
    tapping->progress = (thock_taps_progress){0};
    tapping->hits = (check_hits){0};
}

void flow_pause(calibration_flow *flow, int64_t now_ns)
{
    if (is_tapping(flow) && flow->step == STEP_CHECK)
        drop_taps(&flow->tapping);
    else if (is_tapping(flow))
        thock_taps_pause(flow->tapping.run, now_ns);
    if (is_under_way(flow))
        flow->phase = PHASE_PAUSED;
}

void flow_resume(calibration_flow *flow)
{
    if (flow->phase == PHASE_PAUSED)
        flow->phase = PHASE_PREPARING;
}

void flow_output_changed(calibration_flow *flow)
{
    flow->findings = (calibration_findings){.tapped_video = flow->findings.tapped_video};
    flow->findings_before_step = flow->findings;
    if (!is_under_way(flow) || flow->step == STEP_SIGHT)
        return;
    bool was_paused = flow->phase == PHASE_PAUSED;
    flow_start(flow, flow->step);
    if (was_paused)
        flow->phase = PHASE_PAUSED;
}

bool flow_wants_microphone(const calibration_flow *flow)
{
    return flow->tapping.microphone.envelopes && flow->phase != PHASE_PAUSED;
}

/* An open input can change the output's delay, so the taps made with it do not count. */
void flow_do_without_microphone(calibration_flow *flow, notice_id reason, notice_facts facts)
{
    tapping_step *tapping = &flow->tapping;
    if (!tapping->microphone.envelopes)
        return;
    thock_notify_of(&tapping->notices, reason, facts);
    tapping->started_afresh = tapping->run != NULL;
    drop_taps(tapping);
    free(tapping->microphone.envelopes);
    tapping->microphone.envelopes = NULL;
    if (flow->phase == PHASE_RUNNING)
        flow->phase = PHASE_PREPARING;
}

void flow_hear(calibration_flow *flow, const heard_block *block)
{
    if (is_tapping(flow) && flow->tapping.microphone.envelopes)
        envelope_add(flow->tapping.microphone.envelopes, block);
}

/* The time in the check's piece, with the sound's offset applied. */
static double piece_time_ms(const calibration_flow *flow, int64_t at_ns)
{
    return ms_from_ns(at_ns - flow->tapping.first_beat_ns) - flow->start.audio.ms;
}

double flow_piece_shown_ms(const calibration_flow *flow, int64_t frame_ns)
{
    return piece_time_ms(flow, frame_ns) + flow->start.video.ms;
}

void flow_key(calibration_flow *flow, int key, bool down, int64_t at_ns)
{
    tapping_step *tapping = &flow->tapping;
    if (is_tapping(flow) && !down)
        microphone_note_release(&tapping->microphone, key, at_ns);
    if (!is_tapping(flow) || !thock_taps_key(tapping->run, key, down, at_ns))
        return;
    tapping->tapped = true;
    tapping->tap_ns = at_ns;
    microphone_note_tap(&tapping->microphone, key, at_ns);
    if (flow->step == STEP_CHECK)
        check_tap(&tapping->hits, piece_time_ms(flow, at_ns));
}

/* The microphone measures the delay without the player, so the rest of the taps' offset is bias. */
static void take_out_bias_by_ear(const microphone_record *microphone, step_result *result)
{
    if (microphone_offset(microphone, &result->taps, &result->figure))
        result->bias =
            (thock_figure){THOCK_METHOD_MICROPHONE, result->taps.offset_ms - result->figure.ms,
                           hypot(result->taps.margin_ms, result->figure.margin_ms)};
    else
        THOCK_NOTIFY(&result->notices, NOTICE_KEYS_NOT_HEARD);
}

/* A game with no offset would have had a queue of its own, so thock's is not held against it. */
static void score_piece(calibration_flow *flow, step_result *result)
{
    check_pass_time(&flow->tapping.hits, INFINITY);
    result->hits = flow->tapping.hits;
    result->score = score_check(&result->hits, 0);
    result->score_without_offsets =
        score_check(&result->hits, without_queue(flow->start.audio, flow->queue_ms).ms);
}

static void read_taps(calibration_flow *flow, step_result *result)
{
    const tapping_step *tapping = &flow->tapping;
    *result = (step_result){.step = flow->step, .notices = tapping->notices};
    if (thock_taps_result(tapping->run, &result->taps, &result->error) != THOCK_OK)
        return;
    double applied_ms = flow->step == STEP_CHECK ? flow->start.audio.ms : 0;
    size_t count = 0;
    while (count < STEP_MAX_TAPS &&
           thock_taps_asynchrony(tapping->run, count, &result->asynchronies_ms[count],
                                 &result->used[count]))
        result->asynchronies_ms[count++] -= applied_ms;
    result->tap_count = count;
    result->taps.offset_ms -= applied_ms;
    result->figure =
        (thock_figure){THOCK_METHOD_TAPS, result->taps.offset_ms, result->taps.margin_ms};

    if (flow->step == STEP_CHECK)
        score_piece(flow, result);
    /* A check that starts from a known offset has had the queue taken out already. */
    if (flow->step == STEP_SOUND || (flow->step == STEP_CHECK && !flow->start.audio.method))
        result->queue_ms = flow->queue_ms;
    if (flow->step != STEP_SOUND) {
        result->bias = flow->start.bias;
        result->figure = without_bias(result->figure, result->bias);
    } else if (tapping->microphone.envelopes) {
        take_out_bias_by_ear(&tapping->microphone, result);
    }
}

static void update_tapping(calibration_flow *flow, int64_t now_ns)
{
    tapping_step *tapping = &flow->tapping;
    const microphone_record *microphone = &tapping->microphone;
    if (microphone->envelopes && !tapping->clicks_are_heard && microphone_can_tell(microphone)) {
        tapping->clicks_are_heard = microphone_click_lag(microphone, &(thock_figure){0});
        if (!tapping->clicks_are_heard) {
            bool is_silent = envelope_is_silent(microphone->envelopes);
            flow_do_without_microphone(
                flow, is_silent ? NOTICE_MICROPHONE_SILENT : NOTICE_CLICKS_NOT_HEARD,
                (notice_facts){0});
            return;
        }
    }
    tapping->progress = thock_taps_update(tapping->run, now_ns);
    if (flow->step == STEP_CHECK)
        check_pass_time(&tapping->hits, piece_time_ms(flow, now_ns));
    if (tapping->progress.state == THOCK_TAPS_DONE) {
        read_taps(flow, &flow->result);
        finish(flow);
    }
}

void flow_turn_dial(calibration_flow *flow, int by_ms)
{
    dial_step *dial = &flow->dial;
    if (is_under_way(flow) && flow->step == STEP_DIAL)
        dial->ms = (int)clamp((double)dial->ms + by_ms, dial->start_ms - DIAL_REACH_MS,
                              dial->start_ms + DIAL_REACH_MS);
}

/* The result is the middle between the early mark and where the dial stands, with a margin that
 * reaches both. */
void flow_confirm_dial(calibration_flow *flow)
{
    if (!is_under_way(flow) || flow->step != STEP_DIAL)
        return;
    const dial_step *dial = &flow->dial;
    step_result *result = &flow->result;
    int early_ms = dial->has_early_mark ? dial->early_mark_ms : dial->ms;
    int middle_ms = dial->ms + (early_ms - dial->ms) / 2;
    *result = (step_result){.step = STEP_DIAL, .queue_ms = flow->queue_ms};
    result->dial_unmoved = early_ms == dial->start_ms && dial->ms == dial->start_ms;
    if (dial->has_early_mark && early_ms <= dial->ms && !result->dial_unmoved)
        thock_set_error(&result->error, THOCK_AMBIGUOUS,
                        "The second mark must be to the left of the first. Turn right until the "
                        "click is clearly early, then left until it is clearly late.");
    else
        result->figure = (thock_figure){THOCK_METHOD_DIAL, middle_ms, early_ms - middle_ms};
    finish(flow);
    if (result->error.status != THOCK_OK || result->dial_unmoved)
        return;

    thock_profile profile = flow_profile(flow);
    if (!profile.audio.method)
        THOCK_NOTIFY(&result->notices, NOTICE_DIAL_ALONE);
    else if (flow->start.audio.method)
        result->picture = profile.video;
    if (result->picture.ms + result->picture.margin_ms < 0)
        THOCK_NOTIFY(&result->notices, NOTICE_PICTURE_EARLY);
}

void flow_mark_dial(calibration_flow *flow)
{
    if (flow->dial.has_early_mark) {
        flow_confirm_dial(flow);
    } else if (is_under_way(flow)) {
        flow->dial.has_early_mark = true;
        flow->dial.early_mark_ms = flow->dial.ms;
    }
}

void flow_take_back_step(calibration_flow *flow)
{
    if (flow->phase == PHASE_FINISHED)
        flow->findings = flow->findings_before_step;
}

void flow_use_own_feel(calibration_flow *flow)
{
    thock_profile now = flow_profile(flow);
    if (!now.bias.method)
        return;
    flow->findings.audio = (thock_figure){THOCK_METHOD_TAPS, now.audio.ms + now.bias.ms,
                                          fmax(now.audio.margin_ms, now.bias.margin_ms)};
    flow->findings.bias = (thock_figure){0};
    flow->findings.queue_ms = now.audio_queue_ms;
}

void flow_apply_residual(calibration_flow *flow)
{
    thock_profile now = flow_profile(flow);
    calibration_findings *found = &flow->findings;
    if (!found->residual.method)
        return;
    found->audio = (thock_figure){THOCK_METHOD_TAPS, now.audio.ms + found->residual.ms,
                                  found->residual.margin_ms};
    found->bias = now.bias;
    found->queue_ms = now.audio.method ? now.audio_queue_ms : found->queue_ms;
    found->residual = (thock_figure){0};
}

/* From a beat until its click. A display presents only at its refreshes, so the dial's click
 * follows the flashes as they really come. */
static int64_t click_shift_ns(const calibration_flow *flow)
{
    if (flow->step != STEP_DIAL)
        return 0;
    double lateness_ms[DIAL_RECENT_FLASHES];
    memcpy(lateness_ms, flow->dial.flash_lateness_ms, sizeof lateness_ms);
    return ns_from_ms(thock_median(lateness_ms, DIAL_RECENT_FLASHES) - flow->dial.ms);
}

void flow_update(calibration_flow *flow, int64_t now_ns)
{
    if (flow->phase != PHASE_RUNNING)
        return;
    int64_t missed_click_ns =
        now_ns - click_shift_ns(flow) - (is_tapping(flow) ? MISSED_BEAT_NS : MISSED_DIAL_CLICK_NS);
    if (flow->clicked_ns < missed_click_ns)
        flow->clicked_ns = missed_click_ns;
    if (flow->cued_ns < now_ns - MISSED_BEAT_NS)
        flow->cued_ns = now_ns - MISSED_BEAT_NS;
    if (is_tapping(flow))
        update_tapping(flow, now_ns);
}

bool flow_beat_after(const calibration_flow *flow, int64_t after_ns, thock_beat *beat)
{
    if (is_tapping(flow))
        return thock_taps_next_beat(flow->tapping.run, after_ns, beat);
    if (flow->phase != PHASE_RUNNING)
        return false;
    const int64_t beat_ns = CALIBRATION_BEAT_MS * NS_PER_MS, first_ns = flow->dial.first_flash_ns;
    int64_t slot = after_ns < first_ns ? 0 : (after_ns - first_ns) / beat_ns + 1;
    while (slot % THOCK_BAR_SLOTS >= THOCK_BAR_BEATS)
        slot++;
    *beat = (thock_beat){first_ns + slot * beat_ns, (uint32_t)(slot % THOCK_BAR_SLOTS)};
    return true;
}

bool flow_take_click(calibration_flow *flow, int64_t until_ns, flow_click *click)
{
    thock_beat beat;
    if (flow->step == STEP_SIGHT || !flow_beat_after(flow, flow->clicked_ns, &beat))
        return false;
    int64_t due_ns = beat.due_ns + click_shift_ns(flow);
    if (due_ns > until_ns)
        return false;
    flow->clicked_ns = beat.due_ns;
    *click = (flow_click){due_ns, beat.place == 0, -1};
    if (flow->step == STEP_CHECK) {
        int slot =
            (int)lround(ms_from_ns(due_ns - flow->tapping.first_beat_ns) / CALIBRATION_BEAT_MS);
        click->piece_beat = slot - slot / (PIECE_BAR_BEATS + 1);
    }
    return true;
}

void flow_click_handed(calibration_flow *flow, int64_t due_ns, int64_t handed_ns)
{
    if (!is_tapping(flow) || flow->step == STEP_SIGHT)
        return;
    thock_taps_played(flow->tapping.run, due_ns, handed_ns);
    microphone_note_click(&flow->tapping.microphone, handed_ns);
}

bool flow_next_cue(const calibration_flow *flow, int64_t *due_ns)
{
    thock_beat beat;
    if ((flow->step != STEP_SIGHT && flow->step != STEP_DIAL) ||
        !flow_beat_after(flow, flow->cued_ns, &beat))
        return false;
    *due_ns = beat.due_ns;
    return true;
}

void flow_cue_presented(calibration_flow *flow, int64_t presented_ns)
{
    int64_t due_ns;
    if (!flow_next_cue(flow, &due_ns) || presented_ns < due_ns - MISSED_BEAT_NS)
        return;
    flow->cued_ns = due_ns;
    if (flow->step == STEP_DIAL)
        flow->dial.flash_lateness_ms[flow->dial.flashes++ % DIAL_RECENT_FLASHES] =
            ms_from_ns(presented_ns - due_ns);
    else
        thock_taps_played(flow->tapping.run, due_ns, presented_ns);
}
