/* The whole result in plain words, before it is saved. */
#include "calib/support/text.h"
#include "ui/screen/chrome.h"
#include "ui/screen/draw/text.h"
#include "ui/screen/draw/widgets.h"
#include "ui/screen/pages/pages.h"
#include "ui/screen/pages/profile_view.h"

typedef struct {
    thock_profile profile;
    char verdict[2 * VERDICT_BYTES];
    bool has_news;
} result_view;

static bool can_save(const app *ui)
{
    const result_view *view = ui->state;
    return view->has_news && !ui->output.simulated;
}

static void enter(app *ui)
{
    result_view *view = ui->state;
    const calibration_flow *flow = calibrator_flow(ui->sound);
    const calibration_findings *findings = flow_findings(flow);
    view->profile = flow_profile(flow);
    view->has_news = findings_change(findings, &ui->guide.profile);
    describe_profile(&view->profile, view->verdict);
    if (findings->residual.method != THOCK_METHOD_NONE)
        thock_append_to(view->verdict, sizeof view->verdict, "\nYour hits in the check: %s.",
                        describe_figure(findings->residual).value);
}

static void act(app *ui, const input_event *event)
{
    if (event->does == ACTION_CONFIRM && can_save(ui)) {
        app_go(ui, &name_page);
    } else if (event->does == ACTION_CONFIRM || event->does == ACTION_BACK) {
        app_back_out(ui);
    } else if (event->does == ACTION_AGAIN) {
        guide_start_at(&ui->guide, STEP_SOUND);
        app_follow_guide(ui);
    }
}

static void draw(app *ui, scene *frame, int64_t frame_ns)
{
    (void)frame_ns;
    const result_view *view = ui->state;
    const hint hints[] = {{ACTION_CONFIRM, can_save(ui) ? "Save" : "Home"},
                          {ACTION_AGAIN, "Go through the steps again"},
                          {ACTION_BACK, can_save(ui) ? "Discard" : NULL},
                          {0}};
    page_layout layout = chrome_page(ui, frame, hints);
    chrome_stages(ui, frame, &layout, STAGE_SAVE);
    box area = layout.body;
    widget_title(frame, &area, ALIGN_LEFT, "Your result", "");
    profile_draw_offsets(frame, &area, &view->profile);
    if (ui->output.simulated)
        widget_notice(frame, &area, COLOUR_VIOLET,
                      "Simulated: the virtual device makes no sound, so this is not saved.");
    else if (!view->has_news)
        widget_notice(frame, &area, COLOUR_TEAL, "No offset changed, so there is nothing to save.");
    else
        widget_button(frame, box_cut_bottom(&area, BUTTON_ROW_HEIGHT), "Save", ACTION_CONFIRM);
    text_paragraph(frame, &area, TEXT_BODY, view->verdict);
}

const page result_page = {
    .name = "Result", .state_bytes = sizeof(result_view), .enter = enter, .act = act, .draw = draw};
