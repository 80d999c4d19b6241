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

static const char *hint_for(const flow_status *status)
{
    if (status->phase != PHASE_RUNNING && status->phase != PHASE_PREPARING)
        return "";
    if (status->progress.taps_in_rests && status->progress.state == THOCK_TAPS_RUNNING)
        return "Do not tap in the gap after every third beat.";
    if (status->gave_up_microphone && status->progress.taps < TAPS_WITH_RESTART_HINT)
        return status->started_afresh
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
    const flow_status status = flow_status_of(flow);
    step_frame view = {
        .step = status.step,
        .phase = status.phase,
        .instruction = INSTRUCTIONS[status.step],
        .hint = hint_for(&status),
        .progress = status.progress.fraction,
        .taps = status.progress.taps,
        .since_tap_ms = status.tapped ? fmax(ms_from_ns(frame_ns - status.tap_ns), 0) : INFINITY,
        .listening = status.listening,
        .ball_height = 1,
        .ball_opacity = status.phase == PHASE_FINISHED ? 0 : 1,
        .since_cue_ms = INFINITY,
        .dial_ms = status.dial_ms,
        .piece_ms = status.phase == PHASE_RUNNING ? ms_from_ns(frame_ns - status.piece_shown_ns)
                                                  : -CHECK_NOTICE_MS,
        .hits = status.hits,
    };
    if (status.step == STEP_SIGHT || status.step == STEP_DIAL)
        show_ball(flow, frame_ns, &view);
    return view;
}
