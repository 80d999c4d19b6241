/* The comparison without taps asks for its microphone, and for each output in turn. */
#include "ui/screen/chrome.h"
#include "ui/screen/draw/widgets.h"
#include "ui/screen/pages/device_list.h"
#include "ui/screen/pages/pages.h"
#include "ui/screen/playback.h"

#include <string.h>

typedef struct {
    device_list found;
    thock_error refusal;
} devices_view;

/* One that may be a headset's can be picked, but the focus never starts on it. */
static bool is_safe_choice(const audio_device *microphone)
{
    return comparison_check_microphone(microphone, NULL) == THOCK_OK && !microphone->may_be_headset;
}

static void enter_microphone(app *ui)
{
    device_list *found = &((devices_view *)ui->state)->found;
    if (!device_list_look(ui, found, AUDIO_INPUT))
        return;
    for (int row = found->count - 1; row >= 0; row--)
        if (is_safe_choice(found->shown[row]) && !found->shown[row]->simulated)
            ui->page.focus.rows.focus = row;
    const audio_device *usual = NULL;
    if (audio_choose_device(&found->devices, ui->output.route.input, AUDIO_INPUT,
                            &ui->output.device, &usual, NULL) == THOCK_OK &&
        is_safe_choice(usual))
        device_list_focus(ui, found, usual->name);
    device_list_focus(ui, found, ui->guide.comparison.wanted_microphone);
}

static void pick_microphone(app *ui)
{
    devices_view *view = ui->state;
    const audio_device *microphone = view->found.shown[app_item(ui)];
    if (comparison_check_microphone(microphone, &view->refusal) != THOCK_OK)
        return;
    ui->guide.comparison.microphone = playback_pick(&view->found.devices, microphone);
    app_go(ui, &compare_output_page);
}

static void microphone_buttons(const app *ui, button_list *list)
{
    device_list_add_rows(ui, list, &((const devices_view *)ui->state)->found, pick_microphone,
                         NULL);
}

static void draw_microphone(app *ui, scene *frame, int64_t frame_ns)
{
    (void)frame_ns;
    devices_view *view = ui->state;
    page_layout layout = chrome_page(ui, frame);
    chrome_comparison_stages(ui, frame, &layout, COMPARISON_MICROPHONE);
    box area = layout.body;
    widget_title(frame, &area, ALIGN_LEFT, "Which microphone may listen?",
                 "It listens to your new earbuds or TV, and to what you usually play on. A "
                 "laptop's or a webcam's will do. No sound is stored.");
    if (view->found.count == 0)
        chrome_message(frame, &area,
                       "No microphone was found. Connect one and look again, or go back and tap "
                       "along instead.");
    if (view->refusal.status != THOCK_OK)
        chrome_message(frame, &area, view->refusal.message);
    chrome_rows(ui, frame, &area);
}

const page compare_microphone_page = {.name = "Compare: microphone",
                                      .state_bytes = sizeof(devices_view),
                                      .enter = enter_microphone,
                                      .buttons = microphone_buttons,
                                      .draw = draw_microphone};

static void enter_output(app *ui)
{
    const comparison_way *way = &ui->guide.comparison;
    device_list *found = &((devices_view *)ui->state)->found;
    if (!device_list_look(ui, found, AUDIO_OUTPUT))
        return;
    device_list_focus(ui, found, ui->output.games_output);
    int *focus = &ui->page.focus.rows.focus;
    if (way->side == COMPARED_USUAL && found->count > 0 &&
        strcmp(found->shown[*focus]->name, way->found.results[COMPARED_NEW].stream.output) == 0)
        *focus = *focus == 0 && found->count > 1;
    device_list_focus(ui, found, way->wanted_output);
}

static void pick_output(app *ui)
{
    const device_list *found = &((devices_view *)ui->state)->found;
    ui->guide.comparison.output = playback_pick(&found->devices, found->shown[app_item(ui)]);
    app_go(ui, &compare_listen_page);
}

static void output_buttons(const app *ui, button_list *list)
{
    device_list_add_rows(ui, list, &((const devices_view *)ui->state)->found, pick_output, NULL);
}

static void draw_output(app *ui, scene *frame, int64_t frame_ns)
{
    (void)frame_ns;
    static const char *const WORDS[COMPARED_SIDES][2] = {
        [COMPARED_NEW] = {"Which is the new one?",
                          "Pick the earbuds, headphones or TV that you want to play on. If they "
                          "are missing, connect them and look again."},
        [COMPARED_USUAL] = {"What do you usually play on?",
                            "Pick the speakers or headphones that your games already feel right "
                            "on. If they share a socket with the first, swap the plugs now."}};
    compared_side side = ui->guide.comparison.side;
    page_layout layout = chrome_page(ui, frame);
    chrome_comparison_stages(ui, frame, &layout, COMPARISON_FIRST_SIDE + (int)side);
    box area = layout.body;
    widget_title(frame, &area, ALIGN_LEFT, WORDS[side][0], WORDS[side][1]);
    chrome_rows(ui, frame, &area);
}

const page compare_output_page = {.name = "Compare: output",
                                  .state_bytes = sizeof(devices_view),
                                  .enter = enter_output,
                                  .buttons = output_buttons,
                                  .draw = draw_output};
