#include "ui/screen/pages/step_frame.h"

#include "calib/support/units.h"

static const double LOW_BOUNCE_HEIGHT = 0.4;
enum { REST_BOUNCE_MS = 2 * CALIBRATION_BEAT_MS, TAPS_WITH_RESTART_HINT = 4 };

static const char *const INSTRUCTIONS[CALIBRATION_STEPS] = {
    [STEP_SOUND] = "Tap, tap, tap, rest. Stop when the clicks stop.",
    [STEP_SIGHT] = "Tap each time the ball hits the floor. Stop when it stops.",
    [STEP_DIAL] = "",
    [STEP_CHECK] = "Tap on each note of the tune.",
};

static const char *hint_for(const calibration_flow *flow)
{
    if (flow->phase != PHASE_RUNNING && flow->phase != PHASE_PREPARING)
        return "";
    if (flow->tapping.progress.taps_in_rests && flow->tapping.progress.state == THOCK_TAPS_RUNNING)
        return "Do not tap in the gap after every third beat.";
    if (flow->tapping.notices.count > 0 && flow->tapping.progress.taps < TAPS_WITH_RESTART_HINT)
        return flow->tapping.started_afresh
                   ? "The microphone did not hear the clicks. Starting again without it."
                   : "The microphone cannot be used. Your taps will do.";
    return "";
}

/* A parabola, as under gravity: people time that as well as they do a click. */
static double bounce_height(double since_ms, double length_ms)
{
    double part = clamp(since_ms / length_ms, 0, 1);
    return 4 * part * (1 - part) * (length_ms > CALIBRATION_BEAT_MS ? 1 : LOW_BOUNCE_HEIGHT);
}

static void show_ball(const calibration_flow *flow, int64_t frame_ns, step_frame *view)
{
    thock_beat next;
    bool has_next = flow_beat_after(flow, frame_ns - REST_BOUNCE_MS * NS_PER_MS, &next);
    while (has_next && next.due_ns <= frame_ns) {
        view->since_cue_ms = ms_from_ns(frame_ns - next.due_ns);
        has_next = flow_beat_after(flow, next.due_ns, &next);
    }
    if (has_next) {
        double length_ms = next.place == 0 ? REST_BOUNCE_MS : CALIBRATION_BEAT_MS;
        double since_ms = length_ms - ms_from_ns(next.due_ns - frame_ns);
        bool is_first = isinf(view->since_cue_ms);
        view->ball_height =
            bounce_height(is_first ? fmax(since_ms, length_ms / 2) : since_ms, length_ms);
    } else if (view->phase == PHASE_RUNNING) {
        double rising_ms = fmin(view->since_cue_ms, CALIBRATION_BEAT_MS);
        view->ball_height = bounce_height(rising_ms, REST_BOUNCE_MS);
        view->ball_opacity = 1 - rising_ms / CALIBRATION_BEAT_MS;
    }
}

step_frame step_frame_at(const calibration_flow *flow, int64_t frame_ns)
{
    step_frame view = {
        .step = flow->step,
        .phase = flow->phase,
        .instruction = INSTRUCTIONS[flow->step],
        .hint = hint_for(flow),
        .progress = flow->tapping.progress.fraction,
        .taps = flow->tapping.progress.taps,
        .since_tap_ms =
            flow->tapping.tapped ? fmax(ms_from_ns(frame_ns - flow->tapping.tap_ns), 0) : INFINITY,
        .listening = flow_wants_microphone(flow),
        .ball_height = 1,
        .ball_opacity = flow->phase == PHASE_FINISHED ? 0 : 1,
        .since_cue_ms = INFINITY,
        .dial_ms = flow->dial.ms,
        .piece_ms =
            flow->phase == PHASE_RUNNING ? flow_piece_shown_ms(flow, frame_ns) : -CHECK_NOTICE_MS,
        .hits = &flow->tapping.hits,
    };
    if (flow->step == STEP_SIGHT || flow->step == STEP_DIAL)
        show_ball(flow, frame_ns, &view);
    return view;
}
