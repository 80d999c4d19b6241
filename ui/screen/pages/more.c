/* What the home page has no room for. */
#include "ui/screen/chrome.h"
#include "ui/screen/draw/widgets.h"
#include "ui/screen/pages/pages.h"

enum { SETTINGS, LOOPBACK, CLOCKS, ENTRY_COUNT };

static const menu_row ENTRIES[ENTRY_COUNT] = {
    [SETTINGS] = {.title = "Settings", .detail = "Volume, flashes and fullscreen"},
    [LOOPBACK] = {.title = "Loopback test",
                  .detail = "Time one output with a cable or a microphone"},
    [CLOCKS] = {.title = "Clocks", .detail = "For developers: see where a game's delay comes from"},
};

static void act(app *ui, const input_event *event)
{
    static const page *const PAGES[ENTRY_COUNT] = {
        [SETTINGS] = &settings_page, [LOOPBACK] = &loopback_page, [CLOCKS] = &clocks_page};
    menu *list = ui->state;
    if (menu_act(list, ENTRY_COUNT, event))
        app_go(ui, PAGES[list->focus]);
    else if (event->control == CONTROL_BACK)
        app_leave(ui);
}

static void draw(app *ui, scene *frame, int64_t frame_ns)
{
    (void)frame_ns;
    static const hint hints[] = {
        {CONTROL_UP, "Choose"}, {CONTROL_CONFIRM, "Open"}, {CONTROL_BACK, "Home"}, {0}};
    box area = chrome_page_with(ui, frame, hints).body;
    widget_title(frame, &area, ALIGN_LEFT, "More", "");
    menu_draw(frame, ui->state, area, ENTRIES, ENTRY_COUNT);
}

const page more_page = {.name = "More", .state_bytes = sizeof(menu), .act = act, .draw = draw};
