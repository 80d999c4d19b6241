/* One step of the calibration: what to do, the doing, and what it found. */
#include "calib/support/text.h"
#include "calib/support/units.h"
#include "ui/results/calibration_words.h"
#include "ui/screen/pages/pages.h"
#include "ui/screen/pages/step_choices.h"
#include "ui/screen/pages/step_page.h"
#include "ui/screen/playback.h"

/* A player who is still tapping when the step ends must not tap its result away. */
enum { RESULT_GUARD_MS = 1200 };

static void show_title(app *ui)
{
    static const char *const STATES[] = {[PHASE_IDLE] = "ready",
                                         [PHASE_PREPARING] = "starting",
                                         [PHASE_RUNNING] = "running",
                                         [PHASE_PAUSED] = "paused",
                                         [PHASE_FINISHED] = "finished"};
    static const char *const NAMES[CALIBRATION_STEPS] = {"Sound", "Sight", "Dial", "Check"};
    const step_view *view = ui->state;
    char title[HEADLINE_BYTES];
    thock_print_to(title, sizeof title, "%s (%s)", NAMES[ui->guide.step], STATES[view->phase]);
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
    if (app_is_single_step(ui))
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
    thock_add_notices(&outcome->notices, calibrator_warnings(ui->sound));
    outcome->stream = calibrator_stream(ui->sound);
    app_end(ui);
    if (!ui->options->profile || outcome->step.error.status != THOCK_OK ||
        !findings_change(flow_findings(flow), &ui->guide.profile))
        return;
    thock_error error;
    if (playback_save(ui, ui->options->profile, &error) == THOCK_OK)
        return;
    if (error.status == THOCK_SIMULATED || error.status == THOCK_NOT_MEASURED)
        THOCK_NOTIFY_WITH(&outcome->notices, NOTICE_NOT_SAVED, .text = {error.message});
    else
        thock_set_error(&ui->failure, error.status, "%s, but that was not saved. %s",
                        describe_step(&outcome->step).headline, error.message);
}

static void follow_focus(app *ui, int64_t now_ns)
{
    step_view *view = ui->state;
    bool is_away = ui->out_of_focus || ui->asking;
    if (is_away && flow_phase(view->flow) == PHASE_RUNNING) {
        flow_pause(view->flow, now_ns);
        view->paused_by_focus = true;
    } else if (!is_away && view->paused_by_focus) {
        view->paused_by_focus = false;
        if (calibrator_is_open(ui->sound))
            flow_resume(view->flow);
    }
}

static void poll(app *ui, int64_t now_ns)
{
    step_view *view = ui->state;
    if (step_needs_device(ui) && app_is_single_step(ui)) {
        app_fail(ui, &ui->sound_trouble, &step_page);
        return;
    }
    follow_focus(ui, now_ns);
    calibration_phase phase = flow_phase(view->flow);
    ui->timed = step_is_under_way(phase) && !step_needs_device(ui);
    ui->tapping = ui->timed && ui->guide.step != STEP_DIAL && !app_is_single_step(ui);
    if (phase == view->phase)
        return;
    view->phase = phase;
    show_title(ui);
    ui->needs_frame = true;
    if (phase != PHASE_FINISHED)
        return;
    view->finished_ns = now_ns;
    view->choices = (menu){0};
    if (app_is_single_step(ui))
        end_single_step(ui, view->flow);
}

static void tap(app *ui, const input_event *event)
{
    const step_view *view = ui->state;
    flow_key(view->flow, event->key, event->tap == TAP_DOWN, event->stamp_ns);
    if (event->tap == TAP_DOWN)
        thock_copy_printable(ui->guide.tapped_on, sizeof ui->guide.tapped_on, event->device);
}

/* What is left to do while the chosen button alone counts: Escape, or a click on a hint. */
static bool is_deliberate(const input_event *event)
{
    return (event->does == ACTION_BACK && event->source == SOURCE_KEYBOARD) ||
           (event->placed && event->tap == TAP_NONE);
}

/* True if the event is used up. A single step asks for no button, and leaves the keyboard and the
 * pointer all their meanings. */
static bool take_as_tap(app *ui, const input_event *event)
{
    step_view *view = ui->state;
    tap_button *button = &ui->guide.button;
    if (app_is_single_step(ui) && event->source != SOURCE_PAD)
        return false;
    if (button->id == NO_TAP_BUTTON && input_choose_button(&view->pad_choice, event))
        *button = view->pad_choice.latest;
    if (input_is_button(event, button)) {
        tap(ui, event);
        return true;
    }
    view->pressed_another |= event->tap == TAP_DOWN;
    return !is_deliberate(event);
}

static void act_while_running(app *ui, const input_event *event)
{
    step_view *view = ui->state;
    calibration_step step = ui->guide.step;
    if (event->does == ACTION_PAUSE) {
        flow_pause(view->flow, event->stamp_ns);
    } else if (step == STEP_DIAL && event->does == ACTION_CONFIRM) {
        if (app_is_single_step(ui))
            flow_confirm_dial(view->flow);
        else
            flow_mark_dial(view->flow);
    } else if (step == STEP_DIAL) {
        flow_turn_dial(view->flow, dial_turn_of(ui, &view->grip, event));
    } else if (step == STEP_CHECK && event->does == ACTION_COMPARE) {
        flow_compare(view->flow, !flow_status_of(view->flow).comparing);
    } else if (event->tap != TAP_NONE) {
        tap(ui, event);
    }
}

static void act_on_result(app *ui, const input_event *event)
{
    step_view *view = ui->state;
    step_choices choices = step_choices_for(flow_result(view->flow));
    if (ui->guide.step != STEP_DIAL && !is_deliberate(event) &&
        event->stamp_ns - view->finished_ns < ns_from_ms(RESULT_GUARD_MS))
        return;
    if (choices_act(&view->choices, choices.count, event) && event->does == ACTION_CONFIRM)
        step_choose(ui, choices.does[view->choices.focus]);
    else if (event->does == ACTION_AGAIN)
        step_choose(ui, CHOICE_AGAIN);
    else if (event->does == ACTION_BACK)
        app_back_out(ui);
}

static void act_without_sound(app *ui, const input_event *event)
{
    const step_view *view = ui->state;
    if (event->does == ACTION_AGAIN)
        app_go(ui, &output_page);
    else if (event->does == ACTION_CONFIRM && playback_open(ui))
        flow_resume(view->flow);
}

static void act(app *ui, const input_event *event)
{
    step_view *view = ui->state;
    calibration_phase phase = flow_phase(view->flow);
    bool is_tap = event->tap == TAP_DOWN && input_is_button(event, &ui->guide.button);
    bool go_on = is_tap || event->does == ACTION_CONFIRM || event->does == ACTION_TAP ||
                 event->does == ACTION_PAUSE || (event->placed && event->tap == TAP_DOWN);
    if (step_is_under_way(phase) && ui->guide.step != STEP_DIAL && take_as_tap(ui, event))
        return;
    if (phase == PHASE_FINISHED) {
        if (view->phase == PHASE_FINISHED)
            act_on_result(ui, event);
    } else if (event->does == ACTION_BACK && !is_tap) {
        app_back_out(ui);
    } else if (event->does == ACTION_SKIP && !is_tap && !app_is_single_step(ui)) {
        step_choose(ui, CHOICE_GO_ON);
    } else if (step_needs_device(ui)) {
        act_without_sound(ui, event);
    } else if (phase == PHASE_PAUSED && go_on) {
        ui->out_of_focus = false;
        flow_resume(view->flow);
    } else if (event->does == ACTION_AGAIN || (phase == PHASE_IDLE && go_on)) {
        flow_start(view->flow, ui->guide.step);
    } else if (phase == PHASE_IDLE && ui->guide.step == STEP_CHECK &&
               event->does == ACTION_COMPARE) {
        flow_start(view->flow, STEP_CHECK);
        flow_compare(view->flow, true);
    } else if (step_is_under_way(phase)) {
        act_while_running(ui, event);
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
                        .draw = step_page_draw,
                        .moment_ns = moment_ns,
                        .presented = presented};
