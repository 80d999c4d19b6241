/* Something failed: what it was, and a way to try again. */
#include "ui/notices/notices.h"
#include "ui/screen/chrome.h"
#include "ui/screen/pages/pages.h"

static void act(app *ui, const input_event *event)
{
    if (event->does == ACTION_CONFIRM)
        app_go(ui, ui->retry_page);
    else if (event->does == ACTION_BACK)
        app_back_out(ui);
}

static void draw(app *ui, scene *frame, int64_t frame_ns)
{
    (void)frame_ns;
    static const hint hints[] = {{ACTION_CONFIRM, "Try again"}, {ACTION_BACK, "Home"}, {0}};
    chrome_card(frame, chrome_page(ui, frame, hints).body, "That did not work",
                ui->failure.message);
}

const page trouble_page = {.name = "Trouble", .act = act, .draw = draw};
