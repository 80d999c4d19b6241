/* Asks before any microphone is opened. */
#include "ui/screen/chrome.h"
#include "ui/screen/draw/widgets.h"
#include "ui/screen/pages/pages.h"

static void answer(app *ui)
{
    ui->flow.microphone_allowed = app_item(ui);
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

static void draw(app *ui, scene *frame, int64_t frame_ns)
{
    (void)frame_ns;
    page_layout layout = chrome_page(ui, frame);
    chrome_stages(ui, frame, &layout, STAGE_SOUND);
    box area = layout.body;
    widget_title(frame, &area, ALIGN_LEFT, "May thock use a microphone?",
                 "Most people tap a little early. With a microphone, that does not change the "
                 "result.");
    chrome_rows(ui, frame, &area);
    widget_notice(frame, &area, COLOUR_TEAL,
                  "Put it beside you. It is on for the next step only, and no sound is stored.");
}

const page microphone_page = {.name = "Microphone", .buttons = buttons, .draw = draw};
