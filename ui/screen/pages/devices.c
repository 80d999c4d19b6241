/* The pages that list devices: the output to tap on, and those of the comparison. */
#include "ui/screen/pages/parts.h"

#include <string.h>

enum { VOLUME_HEIGHT = 48, VOLUME_LABEL_WIDTH = 132 };

typedef struct {
    audio_devices devices;
    const audio_device *shown[AUDIO_MAX_DEVICES];
    int count;
    thock_error refusal; /* of the last pick */
} device_list;

/* Closes the output, since a new device is seen only then, and looks afresh. It leaves out
 * monitors, and the virtual device unless that is in use. On failure it goes to the trouble page
 * and returns false. */
static bool list_devices(app *ui, device_list *found, audio_direction direction)
{
    app_show_wait(ui, direction == AUDIO_OUTPUT ? "Looking for speakers and headphones…"
                                                : "Looking for microphones…");
    calibrator_close(&ui->sound);
    if (!app_succeeds(ui, audio_list_devices(&found->devices, &ui->failure)))
        return false;
    /* The output in use may have gone, and one that was missing may be back. */
    if (!ui->options->route.output)
        (void)playback_find_output_in(ui, &found->devices, NULL);
    for (size_t index = 0; index < found->devices.count; index++) {
        const audio_device *device = &found->devices.items[index];
        bool is_of_use = device->simulated ? strcmp(device->name, ui->output.device.name) == 0
                                           : direction == AUDIO_OUTPUT || !device->is_monitor;
        if (is_of_use && (direction == AUDIO_OUTPUT ? device->outputs : device->inputs) > 0)
            found->shown[found->count++] = device;
    }
    return true;
}

/* Puts the focus on the device of that name, if it is there. */
static void focus_on(app *ui, const char *name)
{
    const device_list *found = ui->state;
    for (int row = found->count - 1; row >= 0; row--)
        if (strcmp(found->shown[row]->name, name) == 0)
            ui->page.focus.row = row;
}

static const char *remark_on(const app *ui, const device_list *found, const audio_device *device)
{
    if (device->simulated)
        return "Makes no sound";
    if ((device->is_headset || device->may_be_headset) && device->outputs == 0)
        return device->is_headset ? "A headset's own" : "May be a headset's own";
    if (device->outputs > 0 && strcmp(device->name, ui->output.games_output) == 0)
        return "Games play here";
    /* Only its sound system tells it from a namesake. */
    bool has_namesake =
        strcmp(playback_pick(&found->devices, device).route_name, device->name) != 0;
    return has_namesake ? device->host_api : NULL;
}

/* A row for each, with its index in `shown` as its item, and a key to look again. `ticked` gets a
 * tick, and may be NULL. */
static void add_device_rows(const app *ui, button_list *list, void (*action)(app *ui),
                            const audio_device *ticked)
{
    const device_list *found = ui->state;
    for (int row = 0; row < found->count; row++) {
        const audio_device *device = found->shown[row];
        ADD_ROW(list, device->name, action, .item = row,
                .value = device == ticked ? "✓ Playing here" : remark_on(ui, found, device));
    }
    ADD_KEY(list, CONTROL_TAB, "Look again", .opens = ui->page.current);
    ADD_KEY(list, CONTROL_BACK, "Home", app_leave);
}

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

static void enter_listening(app *ui)
{
    device_list *found = ui->state;
    if (!list_devices(ui, found, AUDIO_OUTPUT))
        return;
    focus_on(ui, ui->output.device.name);
    /* By name, so that the sound stays there if the system turns to another. */
    if (!ui->options->route.output)
        playback_choose_output(ui, &found->devices, &ui->output.device);
    playback_test_click(ui);
}

/* A profile stays with its output, so another output starts from nothing. */
static void settle_profile(app *ui)
{
    guide_state *guide = &ui->guide;
    const char *output = ui->output.device.name;
    if (guide->profile_known && (ui->options->profile || profile_suits(&guide->profile, output)))
        return;
    guide->profile = (thock_profile){0};
    flow_reset(&ui->flow, &guide->profile);
    guide_start_at(guide, STEP_SOUND);
}

/* The first press tries an output, and the second takes it. */
static void choose(app *ui)
{
    const device_list *found = ui->state;
    const audio_device *device = found->shown[ui->page.item];
    if (is_playing(ui, device)) {
        settle_profile(ui);
        ui->guide.output_known = true;
        app_go_on(ui);
    } else {
        playback_choose_output(ui, &found->devices, device);
        playback_test_click(ui);
    }
}

static void listening_buttons(const app *ui, button_list *list)
{
    const device_list *found = ui->state;
    bool is_heard = found->count > 0 && playing(ui) == found->shown[ui->page.focus.row];
    ADD_KEY(list, CONTROL_R, "Test click", playback_test_click);
    ADD_KEY(list, CONTROL_LEFT, "Volume", .turn = playback_turn_volume);
    add_device_rows(ui, list, choose, playing(ui));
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

static void draw_listening(app *ui, scene *frame, box area)
{
    chrome_stages(ui, frame, STAGE_OUTPUT);
    draw_volume(ui, frame, box_cut_bottom(&area, VOLUME_HEIGHT));
    chrome_warnings(frame, &area, &ui->sound.notices);
    chrome_error(frame, &area, &ui->output.trouble);
    chrome_rows(ui, frame, &area);
}

const page output_page = {
    .name = "Output",
    .title = "Where do you listen?",
    .lead = "Pick what you play your games on, and make sure that you hear the click.",
    .state_bytes = sizeof(device_list),
    .enter = enter_listening,
    .buttons = listening_buttons,
    .draw = draw_listening,
};

/* An input that may be a headset's can be picked, but the focus never starts on it. */
static bool is_safe_choice(const audio_device *microphone)
{
    return comparison_check_microphone(microphone, NULL) == THOCK_OK && !microphone->may_be_headset;
}

static void enter_microphone(app *ui)
{
    device_list *found = ui->state;
    if (!list_devices(ui, found, AUDIO_INPUT))
        return;
    for (int row = found->count - 1; row >= 0; row--)
        if (is_safe_choice(found->shown[row]) && !found->shown[row]->simulated)
            ui->page.focus.row = row;
    const audio_device *usual = NULL;
    if (audio_choose_device(&found->devices, ui->output.route.input, AUDIO_INPUT,
                            &ui->output.device, &usual, NULL) == THOCK_OK &&
        is_safe_choice(usual))
        focus_on(ui, usual->name);
    focus_on(ui, ui->guide.comparison.wanted_microphone);
}

static void pick_microphone(app *ui)
{
    device_list *found = ui->state;
    const audio_device *microphone = found->shown[ui->page.item];
    if (comparison_check_microphone(microphone, &found->refusal) != THOCK_OK)
        return;
    ui->guide.comparison.microphone = playback_pick(&found->devices, microphone);
    app_go(ui, &compare_output_page);
}

static void microphone_buttons(const app *ui, button_list *list)
{
    add_device_rows(ui, list, pick_microphone, NULL);
}

static void draw_microphone(app *ui, scene *frame, box area)
{
    device_list *found = ui->state;
    chrome_comparison_stages(ui, frame, COMPARISON_MICROPHONE);
    if (found->count == 0)
        chrome_message(frame, &area,
                       "No microphone was found. Connect one and look again, or go back and tap "
                       "along instead.");
    chrome_error(frame, &area, &found->refusal);
    chrome_rows(ui, frame, &area);
}

const page compare_microphone_page = {
    .name = "Compare: microphone",
    .title = "Which microphone may listen?",
    .lead = "It listens to your new earbuds or TV, and to what you usually play on. A "
            "laptop's or a webcam's will do. No sound is stored.",
    .state_bytes = sizeof(device_list),
    .enter = enter_microphone,
    .buttons = microphone_buttons,
    .draw = draw_microphone};

static void enter_output(app *ui)
{
    const comparison_state *compare = &ui->guide.comparison;
    device_list *found = ui->state;
    if (!list_devices(ui, found, AUDIO_OUTPUT))
        return;
    focus_on(ui, ui->output.games_output);
    int *focus = &ui->page.focus.row;
    if (compare->side == COMPARED_USUAL && found->count > 0 &&
        strcmp(found->shown[*focus]->name, compare->found.results[COMPARED_NEW].stream.output) == 0)
        *focus = *focus == 0 && found->count > 1;
    focus_on(ui, compare->wanted_output);
}

static void pick_output(app *ui)
{
    const device_list *found = ui->state;
    ui->guide.comparison.output = playback_pick(&found->devices, found->shown[ui->page.item]);
    app_go(ui, &compare_listen_page);
}

static void output_buttons(const app *ui, button_list *list)
{
    add_device_rows(ui, list, pick_output, NULL);
}

static void draw_output(app *ui, scene *frame, box area)
{
    static const char *const WORDS[COMPARED_SIDES][2] = {
        [COMPARED_NEW] = {"Which is the new one?",
                          "Pick the earbuds, headphones or TV that you want to play on. If they "
                          "are missing, connect them and look again."},
        [COMPARED_USUAL] = {"What do you usually play on?",
                            "Pick the speakers or headphones that your games already feel right "
                            "on. If they share a socket with the first, swap the plugs now."}};
    compared_side side = ui->guide.comparison.side;
    chrome_comparison_stages(ui, frame, COMPARISON_FIRST_SIDE + (int)side);
    widget_title(frame, &area, ALIGN_LEFT, WORDS[side][0], WORDS[side][1]);
    chrome_rows(ui, frame, &area);
}

const page compare_output_page = {.name = "Compare: output",
                                  .state_bytes = sizeof(device_list),
                                  .enter = enter_output,
                                  .buttons = output_buttons,
                                  .draw = draw_output};
