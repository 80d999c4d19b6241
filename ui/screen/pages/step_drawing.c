/* What the step page shows in each phase. */
#include "calib/support/text.h"
#include "ui/notices/notices.h"
#include "ui/screen/chrome.h"
#include "ui/screen/pages/step_page.h"
#include "ui/screen/pages/step_views.h"

static void draw_tapping(app *ui, scene *frame, box area, step_frame now)
{
    const step_view *view = ui->state;
    if (view->pressed_another && now.taps == 0 && ui->guide.button.id != NO_TAP_BUTTON)
        now.hint = input_is_strum(&ui->guide.button) ? "Only a strum counts as a tap."
                                                     : "Tap on what you chose to tap with.";
    if (now.step == STEP_SOUND)
        step_draw_sound(frame, area, &now);
    else if (now.step == STEP_SIGHT)
        step_draw_sight(frame, area, &now);
    else
        step_draw_check(frame, area, &now);
}

static void draw_running(app *ui, scene *frame, box area, int64_t frame_ns)
{
    step_view *view = ui->state;
    int64_t cue_ns = 0;
    view->drew_cue = flow_next_cue(&ui->flow, &cue_ns) && app_frame_shows(ui, frame_ns, cue_ns);
    if (view->drew_cue)
        (void)flash_start(&ui->window.flash, frame_ns);
    step_frame now = step_frame_at(&ui->flow, view->drew_cue ? cue_ns : frame_ns);
    if (now.step == STEP_DIAL)
        step_draw_dial(frame, area, &now, step_dial_task(ui), ui->chosen.no_flash,
                       flash_brightness(&ui->window.flash, frame_ns));
    else
        draw_tapping(ui, frame, area, now);
}

static void draw_without_sound(const app *ui, scene *frame, box area)
{
    char message[sizeof ui->output.trouble.message + HEADLINE_BYTES];
    thock_print_to(message, sizeof message, "%s Nothing so far is lost.",
                   ui->output.trouble.message);
    chrome_card(frame, area, "The sound has stopped", message);
}

void step_page_draw(app *ui, scene *frame, int64_t frame_ns)
{
    static const int STAGES[CALIBRATION_STEPS] = {[STEP_SOUND] = STAGE_SOUND,
                                                  [STEP_SIGHT] = STAGE_SIGHT,
                                                  [STEP_DIAL] = STAGE_SIGHT,
                                                  [STEP_CHECK] = STAGE_CHECK};
    step_view *view = ui->state;
    page_layout layout = chrome_page(ui, frame);
    chrome_stages(ui, frame, &layout, STAGES[ui->guide.step]);
    view->drew_cue = false;
    if (step_needs_device(ui))
        draw_without_sound(ui, frame, layout.body);
    else if (view->phase == PHASE_FINISHED)
        step_draw_result(frame, layout.body, &ui->flow.result, &ui->sound.notices);
    else if (step_is_under_way(view->phase))
        draw_running(ui, frame, layout.body, frame_ns);
    else if (view->phase == PHASE_PAUSED)
        chrome_card(frame, layout.body, "Paused",
                    view->paused_by_focus ? "Come back to this window to carry on."
                                          : "Take your time.");
    else
        step_draw_intro(frame, layout.body, ui->guide.step, &ui->sound.notices);
}
