/* The whole result in plain words, before it is saved. */
#include "measure/calibration/grade.h"
#include "ui/screen/chrome.h"
#include "ui/screen/draw/widgets.h"
#include "ui/screen/pages/pages.h"
#include "ui/screen/pages/profile_view.h"

enum { FINISH, START_AGAIN, FINE_TUNE, CHOICE_COUNT };

static bool can_save(const app *ui)
{
    return app_has_new_offsets(ui) && !ui->output.device.simulated;
}

/* The dial needs one offset to find the other from. */
static int choice_count(const app *ui)
{
    thock_profile profile = flow_profile(app_flow(ui));
    return profile.audio.method || profile.video.method ? CHOICE_COUNT : FINE_TUNE;
}

static void act(app *ui, const input_event *event)
{
    menu *choices = ui->state;
    if (event->control == CONTROL_BACK)
        app_leave(ui);
    if (!choices_act(choices, choice_count(ui), event))
        return;
    if (choices->focus == FINISH) {
        app_go(ui, can_save(ui) ? &name_page : &home_page);
    } else {
        guide_start_at(&ui->guide, choices->focus == FINE_TUNE ? STEP_DIAL : STEP_SOUND);
        app_go_on(ui);
    }
}

static void draw_advice(scene *frame, box *area, offset_kind kind, thock_figure offset)
{
    widget_notice(frame, area, grade_offset(offset) == GRADE_FINE ? COLOUR_TEAL : COLOUR_AMBER,
                  offset_advice(kind, offset));
}

static void draw(app *ui, scene *frame, int64_t frame_ns)
{
    (void)frame_ns;
    static const hint hints[] = {
        {CONTROL_LEFT, "Choose"}, {CONTROL_CONFIRM, "OK"}, {CONTROL_BACK, "Leave"}, {0}};
    const char *const labels[CHOICE_COUNT] = {can_save(ui) ? "Save" : "Home", "Start again",
                                              "Fine-tune by eye"};
    const calibration_flow *flow = app_flow(ui);
    thock_profile profile = flow_profile(flow);
    page_layout layout = chrome_page_with(ui, frame, hints);
    chrome_stages(ui, frame, &layout, STAGE_SAVE);
    box area = layout.body;
    choices_draw(frame, ui->state, &area, labels, choice_count(ui));
    widget_title(frame, &area, ALIGN_LEFT, "Your result", "");
    profile_draw_offsets(frame, &area, &profile);
    if (ui->output.device.simulated) {
        widget_notice(frame, &area, COLOUR_VIOLET,
                      "Simulated: the virtual device makes no sound, so this is not saved.");
        return;
    }
    if (!app_has_new_offsets(ui))
        widget_notice(frame, &area, COLOUR_TEAL, "No offset changed, so there is nothing to save.");
    if (flow_findings(flow)->residual.method && flow_findings(flow)->check_failed) {
        widget_notice(frame, &area, COLOUR_AMBER,
                      "The check failed with these offsets, so do not rely on them.");
        return;
    }
    draw_advice(frame, &area, SOUND_OFFSET, profile.audio);
    draw_advice(frame, &area, PICTURE_OFFSET, profile.video);
}

const page result_page = {.name = "Result", .state_bytes = sizeof(menu), .act = act, .draw = draw};
