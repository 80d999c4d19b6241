/* Choose the output, and hear a test click. */
#include "calib/support/text.h"
#include "ui/screen/chrome.h"
#include "ui/screen/draw/menu.h"
#include "ui/screen/draw/text.h"
#include "ui/screen/draw/widgets.h"
#include "ui/screen/pages/pages.h"
#include "ui/screen/playback.h"

#include <string.h>

enum { VOLUME_HEIGHT = 48, VOLUME_LABEL_WIDTH = 132 };

typedef struct {
    audio_devices devices;
    const audio_device *outputs[AUDIO_MAX_DEVICES];
    int count;
    menu list;
} output_view;

static bool is_playing(const app *ui, const audio_device *device)
{
    return calibrator_is_open(ui->sound) && strcmp(device->name, ui->output.name) == 0 &&
           strcmp(device->host_api, ui->output.host_api) == 0;
}

static void enter(app *ui)
{
    output_view *view = ui->state;
    app_show_wait(ui, "Looking for speakers and headphones…");
    calibrator_close(ui->sound); /* only then is a new device seen */
    thock_error error;
    if (audio_list_devices(&view->devices, &error) != THOCK_OK) {
        app_fail(ui, &error, &output_page);
        return;
    }
    playback_test_click(ui);
    for (size_t index = 0; index < view->devices.count; index++) {
        const audio_device *device = &view->devices.items[index];
        if (device->outputs == 0)
            continue;
        if (is_playing(ui, device))
            view->list.focus = view->count;
        view->outputs[view->count++] = device;
    }
}

/* The first press tries an output, and the second takes it. */
static void choose(app *ui, const audio_device *device, bool may_continue)
{
    output_view *view = ui->state;
    if (!is_playing(ui, device)) {
        playback_choose_output(ui, &view->devices, device);
    } else if (may_continue) {
        ui->guide.output_known = true;
        app_follow_guide(ui);
        return;
    }
    playback_test_click(ui);
}

static void act(app *ui, const input_event *event)
{
    output_view *view = ui->state;
    if (menu_act(&view->list, view->count, event) || event->does == ACTION_AGAIN) {
        choose(ui, view->outputs[view->list.focus], event->does == ACTION_CONFIRM);
    } else if (event->does == ACTION_LEFT || event->does == ACTION_RIGHT) {
        app_step_volume(ui, event->does == ACTION_RIGHT ? 1 : -1);
        playback_test_click(ui);
    } else if (event->does == ACTION_SKIP) {
        app_go(ui, &output_page);
    } else if (event->does == ACTION_BACK) {
        app_back_out(ui);
    }
}

static void draw_volume(const app *ui, scene *frame, box area)
{
    text_format(frame, box_cut_left(&area, VOLUME_LABEL_WIDTH), TEXT_LABEL, "Volume %d%%",
                ui->chosen.volume_percent);
    widget_bar(frame, box_around(box_middle(area), area.width, SPACE_SMALL), app_volume(ui),
               COLOUR_TEAL);
    scene_add_target(frame, box_cut_left(&area, area.width * app_volume(ui)), ACTION_LEFT, NO_ROW);
    scene_add_target(frame, area, ACTION_RIGHT, NO_ROW);
}

static void draw(app *ui, scene *frame, int64_t frame_ns)
{
    (void)frame_ns;
    output_view *view = ui->state;
    menu_row rows[AUDIO_MAX_DEVICES];
    for (int index = 0; index < view->count; index++) {
        const audio_device *device = view->outputs[index];
        rows[index] = (menu_row){
            .title = device->name,
            .detail = device->simulated ? "Makes no sound; for trying thock out" : device->host_api,
            .value = is_playing(ui, device) ? "✓ In use" : NULL};
    }
    bool heard = is_playing(ui, view->outputs[view->list.focus]);
    const hint hints[] = {{ACTION_CONFIRM, heard ? "Continue" : "Try it"},
                          {ACTION_AGAIN, "Test click"},
                          {ACTION_LEFT, "Volume"},
                          {ACTION_SKIP, "Look again"},
                          {ACTION_BACK, "Home"},
                          {0}};
    page_layout layout = chrome_page(ui, frame, hints);
    chrome_stages(ui, frame, &layout, STAGE_OUTPUT);
    box area = layout.body;
    widget_title(frame, &area, ALIGN_LEFT, "Where do you listen?",
                 "Pick what you play your games on, and make sure that you hear the click.");
    if (ui->sound_trouble.status != THOCK_OK)
        widget_notice(frame, &area, COLOUR_AMBER, ui->sound_trouble.message);
    draw_volume(ui, frame, box_cut_bottom(&area, VOLUME_HEIGHT));
    menu_draw(frame, &view->list, area, rows, view->count);
}

const page output_page = {
    .name = "Output", .state_bytes = sizeof(output_view), .enter = enter, .act = act, .draw = draw};
