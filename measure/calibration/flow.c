#include "measure/calibration/flow.h"

#include "calib/support/units.h"
#include "measure/calibration/dial.h"
#include "measure/calibration/grade.h"
#include "measure/calibration/tapping.h"

#include <stdlib.h>

static const int64_t LEAD_IN_NS = 1000 * NS_PER_MS;
static const int64_t MISSED_CUE_NS = 200 * NS_PER_MS;
static const int64_t MISSED_CLICK_NS = 20 * NS_PER_MS;

struct calibration_flow {
    thock_profile base;
    calibration_findings findings, findings_before_step;
    step_result result;
    bool microphone_allowed;
    double queue_ms;

    calibration_step step;
    calibration_phase phase;
    tapping_step tapping; /* sound, sight and check */
    dial_step dial;

    /* The beats whose click and whose cue were dealt with last. */
    int64_t clicked_ns, cued_ns;
};

calibration_flow *flow_create(void)
{
    return calloc(1, sizeof(calibration_flow));
}

void flow_destroy(calibration_flow *flow)
{
    if (flow)
        flow_leave(flow);
    free(flow);
}

void flow_reset(calibration_flow *flow, const thock_profile *profile)
{
    flow_leave(flow);
    flow->base = profile ? *profile : (thock_profile){0};
    flow->findings = (calibration_findings){0};
}

void flow_allow_microphone(calibration_flow *flow, bool allowed)
{
    flow->microphone_allowed = allowed;
}

void flow_start(calibration_flow *flow, calibration_step step)
{
    thock_profile profile = flow_profile(flow);
    tapping_start(&flow->tapping, step, &profile, flow->microphone_allowed);
    flow->dial = dial_for(&profile);
    flow->step = step;
    flow->phase = PHASE_PREPARING;
}

void flow_leave(calibration_flow *flow)
{
    tapping_stop(&flow->tapping);
    flow->phase = PHASE_IDLE;
}

static bool is_under_way(const calibration_flow *flow)
{
    return flow->phase != PHASE_IDLE && flow->phase != PHASE_FINISHED;
}

static bool is_tapping(const calibration_flow *flow)
{
    return flow->phase == PHASE_RUNNING && flow->step != STEP_DIAL;
}

static void finish(calibration_flow *flow)
{
    flow->findings_before_step = flow->findings;
    findings_add(&flow->findings, &flow->result);
    if (flow->step == STEP_CHECK && flow->result.error.status == THOCK_OK)
        flow->findings.check_failed = grade_check(&flow->result) == CHECK_FAILED;
    tapping_stop(&flow->tapping);
    flow->phase = PHASE_FINISHED;
}

void flow_begin(calibration_flow *flow, int64_t now_ns)
{
    if (flow->phase != PHASE_PREPARING)
        return;
    flow->phase = PHASE_RUNNING;
    flow->clicked_ns = flow->cued_ns = now_ns;
    thock_error error;
    if (flow->step == STEP_DIAL) {
        dial_begin(&flow->dial, now_ns + LEAD_IN_NS);
    } else if (tapping_begin(&flow->tapping, now_ns + LEAD_IN_NS, &error) != THOCK_OK) {
        flow->result = (step_result){.step = flow->step, .error = error};
        finish(flow);
    }
}

void flow_pause(calibration_flow *flow, int64_t now_ns)
{
    if (is_tapping(flow) && flow->step == STEP_CHECK)
        tapping_drop_run(&flow->tapping);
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

void flow_key(calibration_flow *flow, int key, bool down, int64_t at_ns)
{
    if (is_tapping(flow))
        tapping_key(&flow->tapping, key, down, at_ns);
}

void flow_turn_dial(calibration_flow *flow, int by_ms)
{
    if (is_under_way(flow) && flow->step == STEP_DIAL)
        dial_turn(&flow->dial, by_ms);
}

static void note_what_the_dial_gives(const calibration_flow *flow, step_result *result)
{
    thock_profile profile = flow_profile(flow);
    if (!profile.audio.method)
        THOCK_NOTIFY(&result->notices, NOTICE_DIAL_ALONE);
    else if (flow->tapping.audio.method)
        result->picture = profile.video;
    if (result->picture.ms + result->picture.margin_ms < 0)
        THOCK_NOTIFY(&result->notices, NOTICE_PICTURE_EARLY);
}

void flow_confirm_dial(calibration_flow *flow)
{
    if (!is_under_way(flow) || flow->step != STEP_DIAL)
        return;
    dial_result(&flow->dial, &flow->result);
    flow->result.queue_ms = flow->queue_ms;
    finish(flow);
    if (flow->result.error.status == THOCK_OK && !flow->result.dial_unmoved)
        note_what_the_dial_gives(flow, &flow->result);
}

void flow_mark_dial(calibration_flow *flow)
{
    if (flow->dial.has_early_mark) {
        flow_confirm_dial(flow);
    } else if (is_under_way(flow)) {
        flow->dial.has_early_mark = true;
        flow->dial.early_mark_ms = flow->dial.dial_ms;
    }
}

void flow_take_back_step(calibration_flow *flow)
{
    if (flow->phase == PHASE_FINISHED)
        flow->findings = flow->findings_before_step;
}

void flow_use_own_feel(calibration_flow *flow)
{
    thock_profile profile = flow_profile(flow);
    findings_use_own_feel(&flow->findings, &profile);
}

void flow_apply_residual(calibration_flow *flow)
{
    thock_profile profile = flow_profile(flow);
    findings_apply_residual(&flow->findings, &profile);
}

/* The step starts over, unless it is paused: then it does so on resuming. */
static void prepare_again(calibration_flow *flow)
{
    if (flow->phase == PHASE_RUNNING)
        flow->phase = PHASE_PREPARING;
}

void flow_set_queue(calibration_flow *flow, double queue_ms)
{
    flow->queue_ms = queue_ms > 0 ? queue_ms : 0;
}

bool flow_wants_microphone(const calibration_flow *flow)
{
    return flow->tapping.microphone.loudness && flow->phase != PHASE_PAUSED;
}

void flow_do_without_microphone(calibration_flow *flow, notice_id reason, notice_facts facts)
{
    if (!flow->tapping.microphone.loudness)
        return;
    tapping_stop_listening(&flow->tapping, reason, facts);
    prepare_again(flow);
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

void flow_update(calibration_flow *flow, int64_t now_ns)
{
    if (flow->phase != PHASE_RUNNING)
        return;
    if (flow->cued_ns < now_ns - MISSED_CUE_NS)
        flow->cued_ns = now_ns - MISSED_CUE_NS;
    if (flow->step == STEP_DIAL) {
        /* A click that the dial has moved into the past would only mislead. */
        int64_t missed_ns = now_ns - dial_click_shift_ns(&flow->dial) - MISSED_CLICK_NS;
        flow->clicked_ns = flow->clicked_ns > missed_ns ? flow->clicked_ns : missed_ns;
        return;
    }
    if (flow->clicked_ns < now_ns - MISSED_CUE_NS)
        flow->clicked_ns = now_ns - MISSED_CUE_NS;
    tapping_outcome outcome = tapping_update(&flow->tapping, now_ns);
    if (outcome == TAPPING_STARTS_AGAIN)
        prepare_again(flow);
    if (outcome == TAPPING_IS_DONE) {
        tapping_result(&flow->tapping, flow->queue_ms, &flow->result);
        finish(flow);
    }
}

bool flow_beat_after(const calibration_flow *flow, int64_t after_ns, thock_beat *beat)
{
    if (is_tapping(flow))
        return thock_taps_next_beat(flow->tapping.run, after_ns, beat);
    if (flow->phase != PHASE_RUNNING)
        return false;
    *beat = dial_flash_after(&flow->dial, after_ns);
    return true;
}

bool flow_take_click(calibration_flow *flow, int64_t until_ns, flow_click *click)
{
    thock_beat beat;
    if (flow->step == STEP_SIGHT || !flow_beat_after(flow, flow->clicked_ns, &beat))
        return false;
    int64_t due_ns = beat.due_ns + (flow->step == STEP_DIAL ? dial_click_shift_ns(&flow->dial) : 0);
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

void flow_hear(calibration_flow *flow, const heard_block *block)
{
    if (is_tapping(flow) && flow->tapping.microphone.loudness)
        loudness_add(flow->tapping.microphone.loudness, block);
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
    if (!flow_next_cue(flow, &due_ns) || presented_ns < due_ns - MISSED_CUE_NS)
        return;
    flow->cued_ns = due_ns;
    if (flow->step == STEP_DIAL)
        dial_flash_presented(&flow->dial, due_ns, presented_ns);
    else
        thock_taps_played(flow->tapping.run, due_ns, presented_ns);
}

calibration_phase flow_phase(const calibration_flow *flow)
{
    return flow->phase;
}

flow_status flow_status_of(const calibration_flow *flow)
{
    const tapping_step *tapping = &flow->tapping;
    return (flow_status){
        .step = flow->step,
        .phase = flow->phase,
        .progress = tapping->progress,
        .tapped = tapping->tapped,
        .tap_ns = tapping->tap_ns,
        .listening = flow_wants_microphone(flow),
        .gave_up_microphone = tapping->notices.count > 0,
        .started_afresh = tapping->started_afresh,
        .dial_ms = flow->dial.dial_ms,
        .has_early_mark = flow->dial.has_early_mark,
        .piece_shown_ns =
            tapping->first_beat_ns + ns_from_ms(tapping->audio.ms - tapping->video.ms),
        .hits = &tapping->hits,
    };
}

const step_result *flow_result(const calibration_flow *flow)
{
    return &flow->result;
}

const calibration_findings *flow_findings(const calibration_flow *flow)
{
    return &flow->findings;
}

thock_profile flow_profile(const calibration_flow *flow)
{
    thock_profile profile = flow->base;
    findings_apply(&flow->findings, &profile);
    return profile;
}
