/* What the step page shows in each phase, with the keys that work in it. */
#include "calib/support/text.h"
#include "ui/notices/notices.h"
#include "ui/screen/chrome.h"
#include "ui/screen/pages/step_choices.h"
#include "ui/screen/pages/step_page.h"
#include "ui/screen/pages/step_views.h"

/* Draws the header and the keys, and returns the room between them. */
static box draw_chrome(const app *ui, scene *frame, const hint *hints)
{
    static const int STAGES[CALIBRATION_STEPS] = {[STEP_SOUND] = STAGE_SOUND,
                                                  [STEP_SIGHT] = STAGE_SIGHT,
                                                  [STEP_DIAL] = STAGE_SIGHT,
                                                  [STEP_CHECK] = STAGE_CHECK};
    page_layout layout = chrome_page(ui, frame, hints);
    chrome_stages(ui, frame, &layout, STAGES[ui->guide.step]);
    return layout.body;
}

static const char *skip_label(const app *ui)
{
    return app_is_single_step(ui) ? NULL : "Skip";
}

static void draw_dial(app *ui, scene *frame, const step_frame *now, int64_t frame_ns)
{
    static const char *const CONFIRM_LABELS[] = {[DIAL_LINE_UP] = "Confirm",
                                                 [DIAL_FIND_EARLY] = "It is early",
                                                 [DIAL_FIND_LATE] = "It is late"};
    const step_view *view = ui->state;
    dial_task task = flow_status_of(view->flow).has_early_mark ? DIAL_FIND_LATE : DIAL_FIND_EARLY;
    if (app_is_single_step(ui))
        task = DIAL_LINE_UP;
    const hint hints[] = {{ACTION_LEFT, ui->on_pad ? "Turn" : "Turn, faster with Shift"},
                          {ACTION_CONFIRM, CONFIRM_LABELS[task]},
                          {ACTION_AGAIN, "Again"},
                          {ACTION_SKIP, skip_label(ui)},
                          {ACTION_BACK, "Leave"},
                          {0}};
    step_draw_dial(frame, draw_chrome(ui, frame, hints), now, task, ui->chosen.no_flash,
                   flash_brightness(&ui->flash, frame_ns));
}

static void draw_tapping(app *ui, scene *frame, step_frame now)
{
    const step_view *view = ui->state;
    bool has_keys = app_is_single_step(ui) && !ui->on_pad;
    const char *compare = now.comparing ? "With offsets" : "Without offsets";
    const hint hints[] = {{ACTION_TAP, "Tap"},
                          {ACTION_COMPARE, has_keys && now.step == STEP_CHECK ? compare : NULL},
                          {ACTION_PAUSE, has_keys ? "Pause" : NULL},
                          {ACTION_AGAIN, has_keys ? "Again" : NULL},
                          {ACTION_BACK, ui->on_pad ? NULL : "Leave"},
                          {0}};
    char reminder[HEADLINE_BYTES];
    if (view->pressed_another && now.taps == 0 && ui->guide.button.id != NO_TAP_BUTTON) {
        thock_print_to(reminder, sizeof reminder, "Only %s counts as a tap.",
                       ui->guide.button.name);
        now.hint = reminder;
    }
    box area = draw_chrome(ui, frame, hints);
    if (now.step == STEP_SOUND)
        step_draw_sound(frame, area, &now);
    else if (now.step == STEP_SIGHT)
        step_draw_sight(frame, area, &now);
    else
        step_draw_check(frame, area, &now);
}

static void draw_running(app *ui, scene *frame, int64_t frame_ns)
{
    step_view *view = ui->state;
    int64_t cue_ns = 0;
    view->drew_cue = flow_next_cue(view->flow, &cue_ns) && app_frame_shows(ui, frame_ns, cue_ns);
    if (view->drew_cue)
        (void)flash_start(&ui->flash, frame_ns);
    step_frame now = step_frame_at(view->flow, view->drew_cue ? cue_ns : frame_ns);
    if (now.step == STEP_DIAL)
        draw_dial(ui, frame, &now, frame_ns);
    else
        draw_tapping(ui, frame, now);
}

static void draw_waiting(app *ui, scene *frame)
{
    const step_view *view = ui->state;
    bool is_paused = view->phase == PHASE_PAUSED;
    bool offers_comparing = !is_paused && ui->guide.step == STEP_CHECK;
    const hint hints[] = {{ACTION_TAP, is_paused ? "Carry on" : "Start"},
                          {ACTION_COMPARE, offers_comparing ? "Try without offsets first" : NULL},
                          {ACTION_AGAIN, is_paused ? "Again" : NULL},
                          {ACTION_SKIP, skip_label(ui)},
                          {ACTION_BACK, "Leave"},
                          {0}};
    box area = draw_chrome(ui, frame, hints);
    if (!is_paused)
        step_draw_intro(frame, area, ui->guide.step, calibrator_warnings(ui->sound));
    else
        chrome_card(frame, area, "Paused",
                    view->paused_by_focus
                        ? "Come back to this window to carry on. Nothing so far is lost."
                        : "Take your time. Nothing so far is lost.");
}

static void draw_without_sound(app *ui, scene *frame)
{
    const hint hints[] = {{ACTION_CONFIRM, "Try again"},
                          {ACTION_AGAIN, "Choose an output"},
                          {ACTION_SKIP, skip_label(ui)},
                          {ACTION_BACK, "Leave"},
                          {0}};
    char message[sizeof ui->sound_trouble.message + sizeof ui->toast];
    thock_print_to(message, sizeof message, "%s Nothing so far is lost.",
                   ui->sound_trouble.message);
    chrome_card(frame, draw_chrome(ui, frame, hints), "The sound has stopped", message);
}

static void draw_result(app *ui, scene *frame)
{
    const step_view *view = ui->state;
    const step_result *result = flow_result(view->flow);
    step_choices choices = step_choices_for(result);
    const hint hints[] = {{ACTION_LEFT, choices.count > 1 ? "Choose" : NULL},
                          {ACTION_CONFIRM, "OK"},
                          {ACTION_AGAIN, "Do this step again"},
                          {ACTION_BACK, "Leave"},
                          {0}};
    box area = draw_chrome(ui, frame, hints);
    choices_draw(frame, &view->choices, &area, choices.labels, choices.count);
    step_draw_result(frame, area, result, calibrator_warnings(ui->sound));
}

void step_page_draw(app *ui, scene *frame, int64_t frame_ns)
{
    step_view *view = ui->state;
    view->drew_cue = false;
    if (step_needs_device(ui))
        draw_without_sound(ui, frame);
    else if (view->phase == PHASE_FINISHED)
        draw_result(ui, frame);
    else if (step_is_under_way(view->phase))
        draw_running(ui, frame, frame_ns);
    else
        draw_waiting(ui, frame);
}
