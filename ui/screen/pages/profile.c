/* One saved profile, and what can be done with it. */
#include "calib/support/text.h"
#include "ui/screen/chrome.h"
#include "ui/screen/draw/menu.h"
#include "ui/screen/draw/text.h"
#include "ui/screen/draw/widgets.h"
#include "ui/screen/pages/pages.h"
#include "ui/screen/pages/profile_view.h"

enum { CHECK, RECALIBRATE, DIAL, USE_IN_GAME, CHOICE_COUNT };
enum { FACT_NAME_WIDTH = 112, FACT_HEIGHT = 30, DATE_BYTES = sizeof "2026-01-31" };

static const menu_row CHOICES[CHOICE_COUNT] = {
    [CHECK] = {.title = "Check it"},
    [RECALIBRATE] = {.title = "Calibrate again"},
    [DIAL] = {.title = "Fine-tune by eye"},
    [USE_IN_GAME] = {.title = "Use it in a game"},
};

typedef struct {
    menu list;
    bool confirming_removal;
} profile_view;

static void remove_profile(app *ui)
{
    thock_error error;
    if (thock_profile_remove(ui->guide.profile.name, &error) != THOCK_OK) {
        app_fail(ui, &error, &profile_page);
        return;
    }
    app_toast(ui, "Removed");
    app_go(ui, &profiles_page);
}

static void choose(app *ui, int choice)
{
    static const calibration_step FIRST_STEPS[] = {
        [CHECK] = STEP_CHECK, [RECALIBRATE] = STEP_SOUND, [DIAL] = STEP_DIAL};
    if (choice == USE_IN_GAME) {
        app_go(ui, &games_page);
    } else {
        flow_reset(app_flow(ui), &ui->guide.profile);
        guide_start_at(&ui->guide, FIRST_STEPS[choice]);
        app_go_on(ui);
    }
}

/* Removing takes another key than the one that asked for it, so that a double press cannot. */
static void act(app *ui, const input_event *event)
{
    profile_view *view = ui->state;
    if (view->confirming_removal) {
        if (event->control == CONTROL_CONFIRM)
            remove_profile(ui);
        view->confirming_removal = event->control != CONTROL_BACK;
    } else if (menu_act(&view->list, CHOICE_COUNT, event)) {
        choose(ui, view->list.focus);
    } else if (event->control == CONTROL_R) {
        view->confirming_removal = true;
    } else if (event->control == CONTROL_BACK) {
        app_go(ui, &profiles_page);
    }
}

static void draw_fact(scene *frame, box *area, const char *name, const char *value)
{
    box row = box_cut_top(area, FACT_HEIGHT);
    text_line(frame, box_cut_left(&row, FACT_NAME_WIDTH), TEXT_SMALL, name);
    text_line(frame, row, inked(TEXT_SMALL, COLOUR_TEXT), value[0] ? value : "–");
}

static void draw_facts(scene *frame, box area, const thock_profile *profile)
{
    char date[DATE_BYTES];
    thock_copy_text(date, sizeof date, profile->date);
    area = widget_panel(frame, area);
    draw_fact(frame, &area, "Saved", date);
    draw_fact(frame, &area, "Output", profile->output);
    draw_fact(frame, &area, "Display", profile->display);
    draw_fact(frame, &area, "Played on", profile->input);
    if (profile->bias.method != THOCK_METHOD_NONE)
        draw_fact(frame, &area, "Your habit", describe_figure(profile->bias).value);
    const thock_figure *trip = &profile->round_trip;
    figure_text words = text_ms(trip->ms, 1, false);
    if (trip->margin_ms > 0)
        thock_print_to(words.text, sizeof words.text, "%s ms",
                       figure_to_decimals(trip->ms, trip->margin_ms, 1).text);
    if (trip->method != THOCK_METHOD_NONE)
        draw_fact(frame, &area, "Round trip", words.text);
}

static void draw(app *ui, scene *frame, int64_t frame_ns)
{
    (void)frame_ns;
    static const hint hints[] = {{CONTROL_UP, "Choose"},
                                 {CONTROL_CONFIRM, "Go"},
                                 {CONTROL_R, "Remove"},
                                 {CONTROL_BACK, "Back"},
                                 {0}};
    static const hint removal_hints[] = {
        {CONTROL_CONFIRM, "Remove"}, {CONTROL_BACK, "Keep it"}, {0}};
    profile_view *view = ui->state;
    const thock_profile *profile = &ui->guide.profile;
    if (view->confirming_removal) {
        chrome_card(frame, chrome_page_with(ui, frame, removal_hints).body, "Remove this profile?",
                    profile->name);
        return;
    }
    box area = chrome_page_with(ui, frame, hints).body;
    widget_title(frame, &area, ALIGN_LEFT, profile->name, "");
    profile_draw_offsets(frame, &area, profile);
    area.y -= SPACE_SMALL;
    area.height = menu_height(CHOICES, CHOICE_COUNT);
    menu_draw(frame, &view->list, box_column(area, 0, 2, SPACE_SMALL), CHOICES, CHOICE_COUNT);
    draw_facts(frame, box_column(area, 1, 2, SPACE_SMALL), profile);
}

const page profile_page = {
    .name = "Profile", .state_bytes = sizeof(profile_view), .act = act, .draw = draw};
