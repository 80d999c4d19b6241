/* One step of the calibration: what to do, the doing, and what it found. */
#include "calib/support/text.h"
#include "calib/support/units.h"
#include "ui/screen/chrome.h"
#include "ui/screen/pages/pages.h"
#include "ui/screen/pages/step_views.h"
#include "ui/screen/playback.h"

/* A player who is still tapping when the step ends must not tap its result away. */
enum { RESULT_GUARD_MS = 1200 };

typedef struct {
    calibration_flow *flow;
    calibration_phase phase; /* as last seen */
    bool paused_by_focus;
    bool drew_cue;
    int64_t finished_ns;
} step_view;

static bool is_under_way(calibration_phase phase)
{
    return phase == PHASE_PREPARING || phase == PHASE_RUNNING;
}

static bool needs_device(const app *ui)
{
    const step_view *view = ui->state;
    return !calibrator_is_open(ui->sound) && view->phase != PHASE_FINISHED;
}

static void show_title(app *ui)
{
    static const char *const STATES[] = {[PHASE_IDLE] = "ready",
                                         [PHASE_PREPARING] = "starting",
                                         [PHASE_RUNNING] = "running",
                                         [PHASE_PAUSED] = "paused",
                                         [PHASE_FINISHED] = "finished"};
    const step_view *view = ui->state;
    char title[HEADLINE_BYTES];
    thock_print_to(title, sizeof title, "%s (%s)",
                   chrome_stage_name(STAGE_FIRST_STEP + (int)ui->guide.step), STATES[view->phase]);
    app_set_title(ui, title);
}

static void enter(app *ui)
{
    step_view *view = ui->state;
    view->flow = calibrator_flow(ui->sound);
    if (!calibrator_is_open(ui->sound))
        app_show_wait(ui, "Opening the output…");
    (void)playback_open(ui);
    show_title(ui);
    if (app_is_single_step(ui) || ui->guide.step == STEP_DIAL)
        flow_start(view->flow, ui->guide.step);
}

static void leave(app *ui)
{
    flow_leave(calibrator_flow(ui->sound));
}

static void end_single_step(app *ui, const calibration_flow *flow)
{
    screen_outcome *outcome = ui->outcome;
    outcome->step = *flow_result(flow);
    outcome->stream = calibrator_stream(ui->sound);
    app_end(ui);
    if (!ui->options->profile || outcome->step.error.status != THOCK_OK ||
        !findings_change(flow_findings(flow), &ui->guide.profile))
        return;
    thock_error error;
    if (playback_save(ui, ui->options->profile, &error) == THOCK_OK)
        return;
    if (error.status == THOCK_SIMULATED || error.status == THOCK_NOT_MEASURED)
        thock_warn(&outcome->warnings, "not_saved", "%s", error.message);
    else
        thock_set_error(&ui->failure, error.status, "%s, but that was not saved. %s",
                        describe_step(&outcome->step).headline, error.message);
}

static void pass(app *ui)
{
    guide_pass_step(&ui->guide);
    app_follow_guide(ui);
}

static void follow_focus(app *ui, int64_t now_ns)
{
    step_view *view = ui->state;
    if (ui->out_of_focus && flow_phase(view->flow) == PHASE_RUNNING) {
        flow_pause(view->flow, now_ns);
        view->paused_by_focus = true;
    } else if (!ui->out_of_focus && view->paused_by_focus) {
        view->paused_by_focus = false;
        if (calibrator_is_open(ui->sound))
            flow_resume(view->flow);
    }
}

static void poll(app *ui, int64_t now_ns)
{
    step_view *view = ui->state;
    if (needs_device(ui) && app_is_single_step(ui)) {
        app_fail(ui, &ui->sound_trouble, &step_page);
        return;
    }
    follow_focus(ui, now_ns);
    calibration_phase phase = flow_phase(view->flow);
    ui->timed = is_under_way(phase) && !needs_device(ui);
    if (phase == view->phase)
        return;
    view->phase = phase;
    show_title(ui);
    ui->needs_frame = true;
    if (phase != PHASE_FINISHED)
        return;
    view->finished_ns = now_ns;
    if (app_is_single_step(ui))
        end_single_step(ui, view->flow);
    else if (ui->guide.step == STEP_DIAL && flow_result(view->flow)->error.status == THOCK_OK)
        pass(ui);
}

static void act_while_running(app *ui, const input_event *event)
{
    step_view *view = ui->state;
    calibration_step step = ui->guide.step;
    if (event->does == ACTION_PAUSE) {
        flow_pause(view->flow, event->stamp_ns);
    } else if (step == STEP_DIAL) {
        if (event->does == ACTION_LEFT || event->does == ACTION_RIGHT)
            flow_turn_dial(view->flow, input_dial_step_ms(event));
        else if (event->does == ACTION_CONFIRM)
            flow_confirm_dial(view->flow);
    } else if (step == STEP_CHECK && event->does == ACTION_COMPARE) {
        flow_compare(view->flow, !flow_status_of(view->flow).comparing);
    } else if (event->tap != TAP_NONE) {
        flow_key(view->flow, event->key, event->tap == TAP_DOWN, event->stamp_ns);
        if (event->tap == TAP_DOWN)
            thock_copy_printable(ui->guide.tapped_on, sizeof ui->guide.tapped_on, event->device);
    }
}

static void act_on_result(app *ui, const input_event *event)
{
    step_view *view = ui->state;
    if (event->does != ACTION_CONFIRM ||
        event->stamp_ns - view->finished_ns < ns_from_ms(RESULT_GUARD_MS))
        return;
    if (flow_result(view->flow)->error.status == THOCK_OK)
        pass(ui);
    else
        flow_start(view->flow, ui->guide.step);
}

static void act(app *ui, const input_event *event)
{
    step_view *view = ui->state;
    bool go_on = event->does == ACTION_CONFIRM || event->does == ACTION_TAP ||
                 event->does == ACTION_PAUSE || (event->placed && event->tap == TAP_DOWN);
    if (event->does == ACTION_BACK) {
        app_back_out(ui);
    } else if (event->does == ACTION_SKIP && !app_is_single_step(ui)) {
        pass(ui);
    } else if (needs_device(ui)) {
        if (go_on && playback_open(ui))
            flow_resume(view->flow);
    } else if (event->does == ACTION_AGAIN || (view->phase == PHASE_IDLE && go_on)) {
        flow_start(view->flow, ui->guide.step);
    } else if (view->phase == PHASE_PAUSED && go_on) {
        ui->out_of_focus = false;
        flow_resume(view->flow);
    } else if (view->phase == PHASE_FINISHED) {
        act_on_result(ui, event);
    } else if (is_under_way(flow_phase(view->flow))) {
        act_while_running(ui, event);
    }
}

/* Draws the header and the keys, and returns the room between them. */
static box draw_chrome(const app *ui, scene *frame, hint first, hint second, hint third)
{
    const step_view *view = ui->state;
    bool has_begun = view->phase != PHASE_IDLE && !needs_device(ui);
    bool finished = view->phase == PHASE_FINISHED;
    bool succeeded = finished && flow_result(view->flow)->error.status == THOCK_OK;
    const hint hints[] = {first,
                          second,
                          third,
                          {ACTION_AGAIN, has_begun && succeeded == finished ? "Again" : NULL},
                          {ACTION_SKIP, app_is_single_step(ui) || succeeded ? NULL : "Skip"},
                          {ACTION_BACK, "Leave"},
                          {0}};
    page_layout layout = chrome_page(ui, frame, hints);
    chrome_stages(ui, frame, &layout, STAGE_FIRST_STEP + (int)ui->guide.step);
    return layout.body;
}

static const hint NO_HINT = {ACTION_TAP, NULL};

static void draw_running(app *ui, scene *frame, int64_t frame_ns)
{
    static const hint TAP = {ACTION_TAP, "Tap"};
    static const hint PAUSE = {ACTION_PAUSE, "Pause"};
    step_view *view = ui->state;
    int64_t cue_ns = 0;
    view->drew_cue = flow_next_cue(view->flow, &cue_ns) && app_frame_shows(ui, frame_ns, cue_ns);
    if (view->drew_cue)
        (void)flash_start(&ui->flash, frame_ns);
    step_frame now = step_frame_at(view->flow, view->drew_cue ? cue_ns : frame_ns);

    if (now.step == STEP_SOUND) {
        step_draw_sound(frame, draw_chrome(ui, frame, TAP, PAUSE, NO_HINT), &now);
    } else if (now.step == STEP_SIGHT) {
        step_draw_sight(frame, draw_chrome(ui, frame, TAP, PAUSE, NO_HINT), &now);
    } else if (now.step == STEP_DIAL) {
        box area =
            draw_chrome(ui, frame, (hint){ACTION_LEFT, ui->on_pad ? "1 ms" : "1 ms, with Shift 10"},
                        (hint){ACTION_CONFIRM, "Confirm"}, PAUSE);
        step_draw_dial(frame, area, &now, ui->chosen.no_flash,
                       flash_brightness(&ui->flash, frame_ns));
    } else {
        hint compare = {ACTION_COMPARE, now.comparing ? "With offsets" : "Without offsets"};
        step_draw_check(frame, draw_chrome(ui, frame, TAP, compare, PAUSE), &now);
    }
}

static void draw(app *ui, scene *frame, int64_t frame_ns)
{
    step_view *view = ui->state;
    view->drew_cue = false;
    if (needs_device(ui)) {
        char message[sizeof ui->sound_trouble.message + sizeof ui->toast];
        thock_print_to(message, sizeof message, "%s Nothing so far is lost.",
                       ui->sound_trouble.message);
        box area = draw_chrome(ui, frame, (hint){ACTION_CONFIRM, "Try again"}, NO_HINT, NO_HINT);
        chrome_card(frame, area, "The sound has stopped", message);
    } else if (view->phase == PHASE_IDLE) {
        box area = draw_chrome(ui, frame, (hint){ACTION_TAP, "Start"}, NO_HINT, NO_HINT);
        step_draw_intro(frame, area, ui->guide.step);
    } else if (view->phase == PHASE_PAUSED) {
        box area = draw_chrome(ui, frame, (hint){ACTION_TAP, "Carry on"}, NO_HINT, NO_HINT);
        chrome_card(frame, area, "Paused",
                    view->paused_by_focus
                        ? "Come back to this window to carry on. Nothing so far is lost."
                        : "Take your time. Nothing so far is lost.");
    } else if (view->phase == PHASE_FINISHED) {
        const step_result *result = flow_result(view->flow);
        hint next = {ACTION_CONFIRM, result->error.status == THOCK_OK ? "Continue" : "Try again"};
        step_draw_result(frame, draw_chrome(ui, frame, next, NO_HINT, NO_HINT), result);
    } else {
        draw_running(ui, frame, frame_ns);
    }
}

static int64_t moment_ns(app *ui)
{
    const step_view *view = ui->state;
    int64_t cue_ns = 0;
    return ui->timed && flow_next_cue(view->flow, &cue_ns) ? cue_ns : NO_MOMENT;
}

static void presented(app *ui, int64_t presented_ns)
{
    step_view *view = ui->state;
    if (view->drew_cue)
        flow_cue_presented(view->flow, presented_ns);
}

const page step_page = {.name = "Step",
                        .state_bytes = sizeof(step_view),
                        .enter = enter,
                        .leave = leave,
                        .poll = poll,
                        .act = act,
                        .draw = draw,
                        .moment_ns = moment_ns,
                        .presented = presented};
