/* One step of the calibration: what to do, the doing, and what it found. */
#include "ui/screen/pages/step.h"
#include "calib/support/text.h"
#include "calib/support/units.h"

#include <thock/time.h>

/* A player who is still tapping when the step ends must not tap its result away. */
enum { RESULT_GUARD_MS = 1200 };
enum { DRAG_PER_MS = 3 }; /* design units */

static void show_title(app *ui)
{
    static const char *const STATES[] = {[PHASE_IDLE] = "ready",
                                         [PHASE_PREPARING] = "starting",
                                         [PHASE_RUNNING] = "running",
                                         [PHASE_PAUSED] = "paused",
                                         [PHASE_FINISHED] = "finished"};
    static const char *const NAMES[CALIBRATION_STEPS] = {"Sound", "Sight", "Dial", "Check"};
    const step_view *view = ui->state;
    app_set_title(ui, prose_of("%s (%s)", NAMES[ui->guide.step], STATES[view->phase]).text);
}

static void enter(app *ui)
{
    if (!ui->sound.output)
        app_show_wait(ui, "Opening the output…");
    (void)playback_open(ui);
    show_title(ui);
    if (!ui->guided)
        flow_start(&ui->flow, ui->guide.step);
}

static void leave(app *ui)
{
    flow_leave(&ui->flow);
}

static void follow_focus(app *ui, int64_t now_ns)
{
    step_view *view = ui->state;
    bool is_away = ui->window.out_of_focus || ui->page.question;
    if (is_away && ui->flow.phase == PHASE_RUNNING) {
        flow_pause(&ui->flow, now_ns);
        view->paused_by_focus = true;
    } else if (!is_away && view->paused_by_focus) {
        view->paused_by_focus = false;
        if (ui->sound.output)
            flow_resume(&ui->flow);
    }
}

/* A single step ends the window, and saves if it was given a profile. */
static void end_with_result(app *ui)
{
    screen_outcome *outcome = ui->outcome;
    outcome->step = ui->flow.result;
    thock_add_notices(&outcome->notices, &ui->sound.notices);
    outcome->stream = ui->sound.stream;
    app_end(ui);
    if (!ui->options->profile || outcome->step.error.status != THOCK_OK || !app_has_new_offsets(ui))
        return;
    thock_error error;
    if (playback_save(ui, ui->options->profile, &error) == THOCK_OK)
        return;
    if (error.status == THOCK_SIMULATED || error.status == THOCK_NOT_MEASURED)
        THOCK_NOTIFY_WITH(&outcome->notices, NOTICE_NOT_SAVED, .text = {error.message});
    else
        thock_set_error(&ui->failure, error.status, "%s, but that was not saved. %s",
                        describe_step(&outcome->step).headline.text, error.message);
}

static void poll(app *ui, int64_t now_ns)
{
    step_view *view = ui->state;
    if (step_needs_device(ui) && !ui->guided) {
        ui->failure = ui->output.trouble;
        app_end(ui);
        return;
    }
    follow_focus(ui, now_ns);
    calibration_phase phase = ui->flow.phase;
    ui->page.timed = step_is_under_way(phase) && !step_needs_device(ui);
    ui->page.tapping = ui->page.timed && ui->guide.step != STEP_DIAL && ui->guided;
    if (phase == view->phase)
        return;
    view->phase = phase;
    show_title(ui);
    ui->window.needs_frame = true;
    if (phase != PHASE_FINISHED)
        return;
    view->finished_ns = now_ns;
    ui->page.focus = (button_focus){0};
    if (!ui->guided)
        end_with_result(ui);
}

static void tap(app *ui, const input_event *event)
{
    flow_key(&ui->flow, event->key, event->tap == TAP_DOWN, event->stamp_ns);
    if (event->source == SOURCE_MIDI) /* a drum need not end its note */
        flow_key(&ui->flow, event->key, false, event->stamp_ns);
    if (event->tap == TAP_DOWN)
        thock_copy_printable(ui->guide.tapped_on, sizeof ui->guide.tapped_on, event->device);
}

/* While every button is a tap, only Escape and a click on a hint keep their meanings. */
static bool is_deliberate(const input_event *event)
{
    return (event->control == CONTROL_BACK && event->source == SOURCE_KEYBOARD) ||
           (event->placed && event->tap == TAP_NONE);
}

/* True if the event is used up. A single step asks for no button, and leaves the keyboard and the
 * pointer all their meanings. */
static bool take_as_tap(app *ui, const input_event *event)
{
    step_view *view = ui->state;
    tap_button *chosen = &ui->guide.button;
    if (!ui->guided && event->source != SOURCE_PAD)
        return false;
    if (chosen->id == NO_TAP_BUTTON &&
        input_choose_button(&ui->window.input, &view->pad_choice, event))
        *chosen = view->pad_choice.latest;
    if (is_deliberate(event))
        return false;
    if (input_is_tap(event, chosen))
        tap(ui, event);
    else
        view->pressed_another |= event->tap == TAP_DOWN;
    return true;
}

static void start(app *ui)
{
    flow_start(&ui->flow, ui->guide.step);
}

static void pause_step(app *ui)
{
    flow_pause(&ui->flow, thock_now_ns());
}

static void carry_on(app *ui)
{
    ui->window.out_of_focus = false;
    if (playback_open(ui))
        flow_resume(&ui->flow);
}

/* A tap starts a step that waits, unless its button has another job there. A guitarist's fingers
 * rest on the frets, so those do nothing. */
static bool take_while_waiting(app *ui, const input_event *event, calibration_phase phase)
{
    const tap_button *chosen = &ui->guide.button;
    bool is_chosen = input_is_button(event, chosen);
    if (input_is_strum(chosen) && event->source == SOURCE_PAD && !is_chosen)
        return true;
    bool is_free = event->control == CONTROL_NONE && input_is_tap(event, chosen);
    bool goes_on = event->control == CONTROL_CONFIRM || event->control == CONTROL_P ||
                   (event->tap == TAP_DOWN && (event->placed || is_chosen || is_free));
    if (goes_on && phase == PHASE_PAUSED)
        carry_on(ui);
    else if (goes_on)
        start(ui);
    return goes_on;
}

/* How far the event turns the dial: arrows, the wheel, a held pointer and a drag all do. */
static int dial_turn_of(app *ui, const input_event *event)
{
    step_view *view = ui->state;
    if (event->tap == TAP_UP)
        view->is_dragging = false;
    if (event->control == CONTROL_UP || event->control == CONTROL_DOWN)
        return (event->control == CONTROL_UP ? 1 : -1) * input_dial_step_ms(event);
    if (event->control == CONTROL_LEFT || event->control == CONTROL_RIGHT) {
        if (event->placed)
            input_hold(&ui->window.input, event);
        return input_dial_step_ms(event);
    }
    double at_ms = event->at.x * ui->window.frame.area.width / DRAG_PER_MS;
    if (event->placed && event->tap == TAP_DOWN) {
        view->is_dragging = true;
        view->drag_ms = at_ms;
    }
    int by_ms = view->is_dragging && event->dragging ? (int)(at_ms - view->drag_ms) : 0;
    view->drag_ms += by_ms;
    return by_ms;
}

static bool handle(app *ui, const input_event *event)
{
    step_view *view = ui->state;
    calibration_phase phase = ui->flow.phase;
    bool is_dial = ui->guide.step == STEP_DIAL;
    if (phase == PHASE_FINISHED)
        return view->phase != PHASE_FINISHED || event->control == CONTROL_SPACE ||
               (!is_dial && !is_deliberate(event) &&
                event->stamp_ns - view->finished_ns < ns_from_ms(RESULT_GUARD_MS));
    if (step_needs_device(ui))
        return false;
    if (!step_is_under_way(phase))
        return take_while_waiting(ui, event, phase);
    if (!is_dial && take_as_tap(ui, event))
        return true;
    const button *keyed = buttons_with_key(&ui->page.buttons, event->control);
    if (keyed && keyed->action)
        return false;
    if (is_dial)
        flow_turn_dial(&ui->flow, dial_turn_of(ui, event));
    else if (event->tap != TAP_NONE)
        tap(ui, event);
    return true;
}

/* After a step, whether it was done or skipped. The dial is no part of the usual order. */
static void pass(app *ui)
{
    guide_state *guide = &ui->guide;
    if (guide->step == STEP_CHECK || guide->step == STEP_DIAL ||
        guide->comparison.is_timing_pictures)
        guide->steps_done = true;
    else
        guide->step =
            guide->step == STEP_SIGHT || guide->check_comes_next ? STEP_CHECK : STEP_SIGHT;
    app_go_on(ui);
}

static void repeat(app *ui)
{
    flow_take_back_step(&ui->flow);
    app_go_on(ui);
}

static void drop_result(app *ui)
{
    flow_take_back_step(&ui->flow);
    pass(ui);
}

static void use_own_feel(app *ui)
{
    flow_use_own_feel(&ui->flow);
    pass(ui);
}

static void apply_residual(app *ui)
{
    flow_apply_residual(&ui->flow);
    pass(ui);
}

static void redo_sound(app *ui)
{
    guide_start_at(&ui->guide, STEP_SOUND);
    ui->guide.check_comes_next = true;
    app_go_on(ui);
}

/* The residual can always be corrected, and that comes first where it is more than chance. */
static void list_check_choices(const step_result *result, button_list *list)
{
    check_grade grade = grade_check(result);
    double left_ms = round(result->figure.ms);
    if (grade == CHECK_HABIT_ONLY) {
        ADD_CHOICE(list, "Keep the true delay", pass);
        ADD_CHOICE(list, "Use my own feel", use_own_feel);
    } else if (grade != CHECK_FAILED) {
        ADD_CHOICE(list, "Continue", pass);
    }
    if (left_ms != 0)
        ADD_CHOICE(list, buttons_text(list, "Correct by %.0f ms", fabs(left_ms)), apply_residual);
    if (grade == CHECK_FAILED) {
        ADD_CHOICE(list, "Redo the sound step", redo_sound);
        ADD_CHOICE(list, "Leave it", pass);
    }
}

/* The best comes first. */
static void list_result_choices(const step_result *result, button_list *list)
{
    if (result->error.status != THOCK_OK) {
        ADD_CHOICE(list, "Try again", repeat);
        ADD_CHOICE(list, "Skip this step", pass);
    } else if (result->step == STEP_CHECK) {
        list_check_choices(result, list);
    } else if (result->step == STEP_DIAL && !result->dial_unmoved) {
        ADD_CHOICE(list, "Use it", pass);
        ADD_CHOICE(list, "Keep what I had", drop_result);
    } else if (grade_offset(without_queue(result->figure, result->queue_ms)) == GRADE_TOO_EARLY) {
        ADD_CHOICE(list, "Try again", repeat);
        ADD_CHOICE(list, "Skip this step", drop_result);
    } else if (result->step == STEP_SOUND && result->bias.method) {
        ADD_CHOICE(list, "Keep the true delay", pass);
        ADD_CHOICE(list, "Use my own feel", use_own_feel);
    } else {
        ADD_CHOICE(list, "Continue", pass);
    }
    ADD_KEY(list, CONTROL_R, "Do this step again", repeat);
}

static void confirm_dial(app *ui)
{
    if (ui->guided)
        flow_mark_dial(&ui->flow);
    else
        flow_confirm_dial(&ui->flow);
}

static const char *tap_name(const app *ui)
{
    return ui->guide.button.id != NO_TAP_BUTTON ? ui->guide.button.name : NULL;
}

static void list_dial_keys(const app *ui, button_list *list)
{
    ADD_KEY(list, CONTROL_LEFT, app_on_pad(ui) ? "Turn" : "Turn, faster with Shift");
    ADD_KEY(list, CONTROL_CONFIRM, ui->guided ? "Mark it" : "Confirm", confirm_dial);
    ADD_KEY(list, CONTROL_P, "Pause", pause_step, .unnamed = true);
    ADD_KEY(list, CONTROL_R, "Again", start);
}

/* Where every key is a tap, the only other key is Escape. */
static void list_tapping_keys(const app *ui, button_list *list)
{
    ADD_KEY(list, CONTROL_SPACE, "Tap", .key_name = tap_name(ui));
    if (app_on_pad(ui))
        return;
    ADD_KEY(list, CONTROL_BACK, "Leave", app_leave);
    if (ui->guided)
        return;
    ADD_KEY(list, CONTROL_P, "Pause", pause_step);
    ADD_KEY(list, CONTROL_R, "Again", start);
}

static void buttons(const app *ui, button_list *list)
{
    calibration_phase phase = ui->flow.phase;
    /* The keyboard's keys are named where the frets do nothing. */
    bool frets_rest = input_is_strum(&ui->guide.button) && !step_needs_device(ui) &&
                      (phase == PHASE_IDLE || phase == PHASE_PAUSED);
    if (step_needs_device(ui)) {
        ADD_CHOICE(list, "Try again", carry_on);
        ADD_KEY(list, CONTROL_R, "Choose an output", .opens = &output_page);
    } else if (phase == PHASE_FINISHED) {
        list_result_choices(&ui->flow.result, list);
    } else if (phase == PHASE_PAUSED) {
        ADD_KEY(list, CONTROL_SPACE, "Carry on", carry_on, .key_name = tap_name(ui));
        ADD_KEY(list, CONTROL_R, "Again", start, .key_name = frets_rest ? "R" : NULL);
    } else if (phase == PHASE_IDLE) {
        ADD_CHOICE(list, "Start", start, .key = CONTROL_SPACE, .key_name = tap_name(ui));
    } else if (ui->guide.step == STEP_DIAL) {
        list_dial_keys(ui, list);
    } else {
        list_tapping_keys(ui, list);
        return;
    }
    if (ui->guided && phase != PHASE_FINISHED)
        ADD_KEY(list, CONTROL_TAB, "Skip", pass, .key_name = frets_rest ? "Tab" : NULL);
    ADD_KEY(list, CONTROL_BACK, "Leave", app_leave, .key_name = frets_rest ? "Esc" : NULL);
}

static int64_t moment_ns(app *ui)
{
    int64_t cue_ns = 0;
    return ui->page.timed && flow_next_cue(&ui->flow, &cue_ns) ? cue_ns : NO_MOMENT;
}

static void presented(app *ui, int64_t presented_ns)
{
    step_view *view = ui->state;
    if (view->drew_cue)
        flow_cue_presented(&ui->flow, presented_ns);
}

const page step_page = {.name = "Step",
                        .state_bytes = sizeof(step_view),
                        .enter = enter,
                        .leave = leave,
                        .poll = poll,
                        .buttons = buttons,
                        .handle = handle,
                        .draw = step_page_draw,
                        .moment_ns = moment_ns,
                        .presented = presented};
