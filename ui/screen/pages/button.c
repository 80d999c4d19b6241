/* Asks for what the player taps with. */
#include "ui/screen/chrome.h"
#include "ui/screen/draw/text.h"
#include "ui/screen/draw/widgets.h"
#include "ui/screen/pages/pages.h"

enum { CAP_WIDTH = 400, CAP_HEIGHT = 120 };

static void enter(app *ui)
{
    ui->page.tapping = true;
}

/* Any button may be the answer, so only Escape and a click on Leave go back. */
static bool take(app *ui, const input_event *event)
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

static void buttons(const app *ui, button_list *list)
{
    if (!app_on_pad(ui))
        ADD_KEY(list, CONTROL_BACK, "Leave", app_leave);
}

static void draw(app *ui, scene *frame, int64_t frame_ns)
{
    (void)frame_ns;
    const tap_choice *choice = ui->state;
    page_layout layout = chrome_page(ui, frame);
    chrome_stages(ui, frame, &layout, ui->guide.step == STEP_CHECK ? STAGE_CHECK : STAGE_SOUND);
    box area = layout.body;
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
    .enter = enter,
    .buttons = buttons,
    .take = take,
    .draw = draw,
};
