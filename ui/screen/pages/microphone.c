/* Asks before any microphone is opened. */
#include "ui/screen/chrome.h"
#include "ui/screen/draw/menu.h"
#include "ui/screen/draw/widgets.h"
#include "ui/screen/pages/pages.h"

enum { DECLINE, ALLOW, ANSWER_COUNT };

static const menu_row ANSWERS[ANSWER_COUNT] = {
    [DECLINE] = {.title = "No, use my taps alone", .detail = "Works everywhere, headphones too"},
    [ALLOW] = {.title = "Yes, listen while I tap",
               .detail = "More exact with speakers, and a key or button that you can hear"},
};

static void act(app *ui, const input_event *event)
{
    menu *list = ui->state;
    if (menu_act(list, ANSWER_COUNT, event)) {
        flow_allow_microphone(app_flow(ui), list->focus == ALLOW);
        ui->guide.microphone_asked = true;
        app_go_on(ui);
    } else if (event->control == CONTROL_BACK) {
        app_leave(ui);
    }
}

static void draw(app *ui, scene *frame, int64_t frame_ns)
{
    (void)frame_ns;
    static const hint hints[] = {
        {CONTROL_UP, "Choose"}, {CONTROL_CONFIRM, "Continue"}, {CONTROL_BACK, "Home"}, {0}};
    page_layout layout = chrome_page_with(ui, frame, hints);
    chrome_stages(ui, frame, &layout, STAGE_SOUND);
    box area = layout.body;
    widget_title(frame, &area, ALIGN_LEFT, "May thock use a microphone?",
                 "Most people tap a little ahead of the beat. A microphone that hears both your "
                 "key and the click can take that habit out of the result.");
    menu_draw(frame, ui->state, box_cut_top(&area, menu_height(ANSWERS, ANSWER_COUNT)), ANSWERS,
              ANSWER_COUNT);
    box_cut_top(&area, SPACE);
    widget_notice(frame, &area, COLOUR_TEAL,
                  "Put the microphone beside you: sound takes 3 ms to travel a metre.\n"
                  "It is open for the next step only, and nothing that it hears is stored.\n"
                  "A headset's own microphone is never used, since that would change its delay.");
}

const page microphone_page = {
    .name = "Microphone", .state_bytes = sizeof(menu), .act = act, .draw = draw};
