/* Volume, flashes and fullscreen. */
#include "calib/support/text.h"
#include "ui/screen/chrome.h"
#include "ui/screen/draw/menu.h"
#include "ui/screen/draw/widgets.h"
#include "ui/screen/pages/pages.h"
#include "ui/screen/playback.h"

enum { VOLUME, FLASHES, FULLSCREEN, SETTING_COUNT };

static void act(app *ui, const input_event *event)
{
    menu *list = ui->state;
    bool chosen = menu_act(list, SETTING_COUNT, event);
    int turn = (event->control == CONTROL_RIGHT) - (event->control == CONTROL_LEFT);
    if (event->control == CONTROL_BACK)
        app_leave(ui);
    if (!chosen && turn == 0)
        return;
    if (list->focus == FLASHES) {
        app_toggle_flashes(ui);
    } else if (list->focus == FULLSCREEN) {
        app_toggle_fullscreen(ui);
    } else {
        app_step_volume(ui, turn);
        playback_test_click(ui);
    }
}

static void draw(app *ui, scene *frame, int64_t frame_ns)
{
    (void)frame_ns;
    static const hint hints[] = {
        {CONTROL_UP, "Choose"}, {CONTROL_LEFT, "Change"}, {CONTROL_BACK, "Home"}, {0}};
    char volume[16];
    thock_print_to(volume, sizeof volume, "%d%%", ui->chosen.volume_percent);
    const menu_row rows[SETTING_COUNT] = {
        [VOLUME] = {.title = "Volume",
                    "How loud the clicks are. The − and + keys change it too",
                    volume,
                    true},
        [FLASHES] = {.title = "Flashes",
                     "When off, a bouncing ball shows the beat instead",
                     ui->chosen.no_flash ? "Off" : "On",
                     true},
        [FULLSCREEN] = {.title = "Fullscreen",
                        "Calibrate the way that you play. F11 changes it too",
                        ui->chosen.fullscreen ? "On" : "Off",
                        true},
    };
    box area = chrome_page_with(ui, frame, hints).body;
    widget_title(frame, &area, ALIGN_LEFT, "Settings", "They are kept for next time.");
    menu_draw(frame, ui->state, box_cut_top(&area, menu_height(rows, SETTING_COUNT)), rows,
              SETTING_COUNT);
    box_cut_top(&area, SPACE);
    if (ui->output.trouble.status != THOCK_OK)
        chrome_message(frame, &area, ui->output.trouble.message);
}

const page settings_page = {
    .name = "Settings", .state_bytes = sizeof(menu), .act = act, .draw = draw};
