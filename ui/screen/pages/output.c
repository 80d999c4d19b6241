/* Choose the output, and hear a test click. */
#include "ui/screen/chrome.h"
#include "ui/screen/draw/text.h"
#include "ui/screen/draw/widgets.h"
#include "ui/screen/pages/device_list.h"
#include "ui/screen/pages/pages.h"
#include "ui/screen/pages/profile_view.h"
#include "ui/screen/playback.h"

#include <string.h>

enum { VOLUME_HEIGHT = 48, VOLUME_LABEL_WIDTH = 132 };

static bool is_playing(const app *ui, const audio_device *device)
{
    return ui->sound.output && strcmp(device->name, ui->output.device.name) == 0 &&
           strcmp(device->host_api, ui->output.device.host_api) == 0;
}

static const audio_device *playing(const app *ui)
{
    const device_list *found = ui->state;
    for (int row = 0; row < found->count; row++)
        if (is_playing(ui, found->shown[row]))
            return found->shown[row];
    return NULL;
}

static void enter(app *ui)
{
    device_list *found = ui->state;
    if (!device_list_look(ui, found, AUDIO_OUTPUT))
        return;
    device_list_focus(ui, found, ui->output.device.name);
    /* By name, so that the sound stays there if the system turns to another. */
    if (!ui->options->route.output)
        playback_choose_output(ui, &found->devices, &ui->output.device);
    playback_test_click(ui);
}

/* A profile stays with its output, so another output starts from nothing. */
static void settle_profile(app *ui)
{
    guide *way = &ui->guide;
    const char *output = ui->output.device.name;
    if (way->profile_known && (ui->options->profile || profile_suits(&way->profile, output)))
        return;
    way->profile = (thock_profile){0};
    flow_reset(&ui->flow, &way->profile);
    guide_start_at(way, STEP_SOUND);
}

/* The first press tries an output, and the second takes it. */
static void choose(app *ui)
{
    const device_list *found = ui->state;
    const audio_device *device = found->shown[app_item(ui)];
    if (is_playing(ui, device)) {
        settle_profile(ui);
        ui->guide.output_known = true;
        app_go_on(ui);
    } else {
        playback_choose_output(ui, &found->devices, device);
        playback_test_click(ui);
    }
}

static void turn_volume(app *ui, int by)
{
    app_step_volume(ui, by > 0 ? 1 : -1);
    playback_test_click(ui);
}

static void buttons(const app *ui, button_list *list)
{
    const device_list *found = ui->state;
    bool is_heard = found->count > 0 && playing(ui) == found->shown[ui->page.focus.rows.focus];
    ADD_KEY(list, CONTROL_R, "Test click", playback_test_click);
    ADD_KEY(list, CONTROL_LEFT, "Volume", .turn = turn_volume);
    device_list_add_rows(ui, list, found, choose, playing(ui));
    list->enter_label = is_heard ? "Continue" : "Try it";
}

static void draw_volume(const app *ui, scene *frame, box area)
{
    text_format(frame, box_cut_left(&area, VOLUME_LABEL_WIDTH), TEXT_LABEL, "Volume %d%%",
                ui->chosen.volume_percent);
    widget_bar(frame, box_around(box_middle(area), area.width, SPACE_SMALL), ui->sound.volume,
               COLOUR_TEAL);
    scene_add_target(frame, box_cut_left(&area, area.width * ui->sound.volume), CONTROL_LEFT,
                     NO_ROW);
    scene_add_target(frame, area, CONTROL_RIGHT, NO_ROW);
}

static void draw(app *ui, scene *frame, int64_t frame_ns)
{
    (void)frame_ns;
    page_layout layout = chrome_page(ui, frame);
    chrome_stages(ui, frame, &layout, STAGE_OUTPUT);
    box area = layout.body;
    widget_title(frame, &area, ALIGN_LEFT, "Where do you listen?",
                 "Pick what you play your games on, and make sure that you hear the click.");
    draw_volume(ui, frame, box_cut_bottom(&area, VOLUME_HEIGHT));
    chrome_warnings(frame, &area, &ui->sound.notices);
    if (ui->output.trouble.status != THOCK_OK)
        chrome_message(frame, &area, ui->output.trouble.message);
    chrome_rows(ui, frame, &area);
}

const page output_page = {
    .name = "Output",
    .state_bytes = sizeof(device_list),
    .enter = enter,
    .buttons = buttons,
    .draw = draw,
};
