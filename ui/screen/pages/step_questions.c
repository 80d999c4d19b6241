/* What is asked before the first step: whether a microphone may be opened, and what the player taps
 * with. */
#include "ui/screen/pages/pages.h"

static void answer(app *ui)
{
    ui->flow.microphone_allowed = ui->page.item;
    ui->guide.microphone_asked = true;
    app_go_on(ui);
}

static void buttons(const app *ui, button_list *list)
{
    (void)ui;
    ADD_ROW(list, "No, use my taps alone", answer, .item = false,
            .detail = "Works everywhere, headphones too");
    ADD_ROW(list, "Yes, listen while I tap", answer, .item = true,
            .detail = "More exact, if it can hear your speakers and your key");
    ADD_KEY(list, CONTROL_BACK, "Home", app_leave);
}

static void draw(app *ui, scene *frame, box area)
{
    chrome_stages(ui, frame, STAGE_SOUND);
    chrome_rows(ui, frame, &area);
    widget_notice(frame, &area, COLOUR_TEAL,
                  "Put it beside you. It is on for the next step only, and no sound is stored.");
}

const page microphone_page = {
    .name = "Microphone",
    .title = "May thock use a microphone?",
    .lead = "Most people tap a little early. With a microphone, that does not change the "
            "result.",
    .buttons = buttons,
    .draw = draw};

enum { CAP_WIDTH = 400, CAP_HEIGHT = 120 };

static void enter_button(app *ui)
{
    ui->page.tapping = true;
}

/* Any button may be the answer, so only Escape and a click on Leave go back. */
static bool take_button(app *ui, const input_event *event)
{
    tap_choice *choice = ui->state;
    if (event->control == CONTROL_BACK && event->source != SOURCE_PAD)
        return false;
    if (input_choose_button(&ui->window.input, choice, event)) {
        ui->guide.button = choice->latest;
        app_go_on(ui);
    }
    return true;
}

static void button_buttons(const app *ui, button_list *list)
{
    if (!app_on_pad(ui))
        ADD_KEY(list, CONTROL_BACK, "Leave", app_leave);
}

static void draw_button(app *ui, scene *frame, box area)
{
    const tap_choice *choice = ui->state;
    chrome_stages(ui, frame, ui->guide.step == STEP_CHECK ? STAGE_CHECK : STAGE_SOUND);
    box_cut_top(&area, SPACE_EDGE);
    widget_title(frame, &area, ALIGN_CENTRE, "What will you tap with?",
                 "Tap twice on what you play with: keys, drums or a pad. On a guitar, strum.");
    box_cut_bottom(&area, SPACE_EDGE);
    text_line(frame, box_cut_bottom(&area, SPACE_EDGE), centred(TEXT_BODY),
              "You can take turns on several keys or pads.");
    bool has_one = choice->latest.id != NO_TAP_BUTTON;
    box cap = box_around(box_middle(area), CAP_WIDTH, CAP_HEIGHT);
    scene_fill(frame, cap, RADIUS, COLOUR_PANEL);
    scene_outline(frame, cap, RADIUS, STROKE, has_one ? COLOUR_AMBER : COLOUR_LINE);
    if (has_one)
        text_line(frame, box_cut_bottom(&cap, SPACE_EDGE + SPACE), centred(TEXT_BODY), "Once more");
    text_line(frame, cap, centred(inked(TEXT_TITLE, has_one ? COLOUR_TEXT : COLOUR_MUTED)),
              has_one ? choice->latest.name : "?");
}

const page button_page = {
    .name = "Button",
    .state_bytes = sizeof(tap_choice),
    .enter = enter_button,
    .buttons = button_buttons,
    .handle = take_button,
    .draw = draw_button,
};
