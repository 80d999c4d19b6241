#include "ui/screen/pages/device_list.h"

#include "ui/screen/playback.h"

#include <string.h>

bool device_list_look(app *ui, device_list *found, audio_direction direction)
{
    app_show_wait(ui, direction == AUDIO_OUTPUT ? "Looking for speakers and headphones…"
                                                : "Looking for microphones…");
    calibrator_close(&ui->sound);
    thock_error error;
    if (audio_list_devices(&found->devices, &error) != THOCK_OK) {
        app_fail(ui, &error, ui->page.current);
        return false;
    }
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

void device_list_focus(app *ui, const device_list *found, const char *name)
{
    for (int row = found->count - 1; row >= 0; row--)
        if (strcmp(found->shown[row]->name, name) == 0)
            ui->page.focus.rows.focus = row;
}

static const char *remark_on(const app *ui, const device_list *found, const audio_device *device)
{
    if (device->simulated)
        return "Makes no sound";
    if (device->is_headset && device->outputs == 0)
        return "A headset's own";
    if (device->may_be_headset && device->outputs == 0)
        return "May be a headset's own";
    if (device->outputs > 0 && strcmp(device->name, ui->output.games_output) == 0)
        return "Games play here";
    /* Only its sound system tells it from a namesake. */
    bool has_namesake =
        strcmp(playback_pick(&found->devices, device).route_name, device->name) != 0;
    return has_namesake ? device->host_api : NULL;
}

void device_list_add_rows(const app *ui, button_list *list, const device_list *found,
                          void (*action)(app *ui), const audio_device *ticked)
{
    for (int row = 0; row < found->count; row++) {
        const audio_device *device = found->shown[row];
        ADD_ROW(list, device->name, action, .item = row,
                .value = device == ticked ? "✓ Playing here" : remark_on(ui, found, device));
    }
    ADD_KEY(list, CONTROL_TAB, "Look again", .opens = ui->page.current);
    ADD_KEY(list, CONTROL_BACK, "Home", app_leave);
}
