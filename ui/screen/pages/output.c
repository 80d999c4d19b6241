/* Choose the output, and hear a test click. */
#include "ui/screen/chrome.h"
#include "ui/screen/draw/text.h"
#include "ui/screen/draw/widgets.h"
#include "ui/screen/pages/device_list.h"
#include "ui/screen/pages/pages.h"
#include "ui/screen/playback.h"

#include <string.h>

enum { VOLUME_HEIGHT = 48, VOLUME_LABEL_WIDTH = 132 };

static bool is_playing(const app *ui, const audio_device *device)
{
    return calibrator_is_open(ui->sound) && strcmp(device->name, ui->output.device.name) == 0 &&
           strcmp(device->host_api, ui->output.device.host_api) == 0;
}

/* The output in use may have gone, and one that was missing may be back. */
static void enter(app *ui)
{
    device_list *found = ui->state;
    if (!device_list_look(ui, found, AUDIO_OUTPUT))
        return;
    if (!ui->options->route.output)
        (void)playback_find_output_in(ui, &found->devices, NULL);
    playback_test_click(ui);
    for (int row = 0; row < found->count; row++)
        if (is_playing(ui, found->shown[row]))
            found->list.focus = row;
}

/* The first press tries an output, and the second takes it. */
static void choose(app *ui, const audio_device *device, bool may_continue)
{
    device_list *found = ui->state;
    if (!is_playing(ui, device)) {
        playback_choose_output(ui, &found->devices, device);
    } else if (may_continue) {
        ui->guide.output_known = true;
        app_go_on(ui);
        return;
    }
    playback_test_click(ui);
}

static void act(app *ui, const input_event *event)
{
    device_list *found = ui->state;
    if (menu_act(&found->list, found->count, event) || event->control == CONTROL_R) {
        choose(ui, device_list_in_focus(found), event->control == CONTROL_CONFIRM);
    } else if (event->control == CONTROL_LEFT || event->control == CONTROL_RIGHT) {
        app_step_volume(ui, event->control == CONTROL_RIGHT ? 1 : -1);
        playback_test_click(ui);
    } else if (event->control == CONTROL_TAB) {
        app_go(ui, &output_page);
    } else if (event->control == CONTROL_BACK) {
        app_leave(ui);
    }
}

static void draw_volume(const app *ui, scene *frame, box area)
{
    text_format(frame, box_cut_left(&area, VOLUME_LABEL_WIDTH), TEXT_LABEL, "Volume %d%%",
                ui->chosen.volume_percent);
    widget_bar(frame, box_around(box_middle(area), area.width, SPACE_SMALL), app_volume(ui),
               COLOUR_TEAL);
    scene_add_target(frame, box_cut_left(&area, area.width * app_volume(ui)), CONTROL_LEFT, NO_ROW);
    scene_add_target(frame, area, CONTROL_RIGHT, NO_ROW);
}

static void draw(app *ui, scene *frame, int64_t frame_ns)
{
    (void)frame_ns;
    device_list *found = ui->state;
    const audio_device *playing = NULL;
    for (int row = 0; row < found->count; row++)
        if (is_playing(ui, found->shown[row]))
            playing = found->shown[row];
    bool heard = playing == device_list_in_focus(found);
    const hint hints[] = {{CONTROL_CONFIRM, heard ? "Continue" : "Try it"},
                          {CONTROL_R, "Test click"},
                          {CONTROL_LEFT, "Volume"},
                          {CONTROL_TAB, "Look again"},
                          {CONTROL_BACK, "Home"},
                          {0}};
    page_layout layout = chrome_page_with(ui, frame, hints);
    chrome_stages(ui, frame, &layout, STAGE_OUTPUT);
    box area = layout.body;
    widget_title(frame, &area, ALIGN_LEFT, "Where do you listen?",
                 "Pick what you play your games on, and make sure that you hear the click.");
    draw_volume(ui, frame, box_cut_bottom(&area, VOLUME_HEIGHT));
    chrome_warnings(frame, &area, calibrator_warnings(ui->sound));
    if (ui->output.trouble.status != THOCK_OK)
        chrome_message(frame, &area, ui->output.trouble.message);
    device_list_draw(ui, frame, area, found, playing);
}

const page output_page = {
    .name = "Output", .state_bytes = sizeof(device_list), .enter = enter, .act = act, .draw = draw};
