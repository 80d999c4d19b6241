#include "ui/screen/playback.h"

#include "calib/support/text.h"

#include <string.h>

picked_device playback_pick(const audio_devices *devices, const audio_device *device)
{
    picked_device picked = {.device = *device};
    for (size_t index = 0; index < devices->count; index++) {
        const audio_device *other = &devices->items[index];
        if (strcmp(other->name, device->name) == 0 &&
            strcmp(other->host_api, device->host_api) != 0)
            thock_print_to(picked.route_name, sizeof picked.route_name, "%s:", device->host_api);
    }
    thock_append_to(picked.route_name, sizeof picked.route_name, "%s", device->name);
    return picked;
}

thock_status playback_find_output_in(app *ui, const audio_devices *devices, thock_error *error)
{
    output_state *output = &ui->output;
    const audio_device *device = NULL;
    thock_status status = audio_choose_output_or_virtual(devices, ui->options->route.output,
                                                         &device, &ui->outcome->notices, error);
    if (status != THOCK_OK)
        return status;
    output->route = ui->options->route;
    output->device = *device;
    output->was_picked = false;
    if (device->simulated && !output->route.output)
        output->route.output = output->route.input = AUDIO_VIRTUAL_DEVICE;
    thock_copy_text(output->games_output, sizeof output->games_output, device->name);
    return THOCK_OK;
}

thock_status playback_find_output(app *ui, thock_error *error)
{
    audio_devices devices;
    calibrator_close(&ui->sound);
    thock_status status = audio_list_devices(&devices, error);
    return status == THOCK_OK ? playback_find_output_in(ui, &devices, error) : status;
}

bool playback_follow_system(app *ui)
{
    output_state *output = &ui->output;
    if (!output->system)
        return false;
    (void)system_output_wait(output->system, 0);
    const char *name = system_output_name(output->system);
    if (!name[0] || strcmp(name, output->games_output) == 0)
        return false;
    (void)playback_find_output(ui, NULL);
    thock_copy_text(output->games_output, sizeof output->games_output, name);
    return true;
}

void playback_choose_output(app *ui, const audio_devices *devices, const audio_device *device)
{
    output_state *output = &ui->output;
    calibrator_close(&ui->sound);
    thock_copy_text(output->route_name, sizeof output->route_name,
                    playback_pick(devices, device).route_name);
    /* A real device and the virtual one cannot share a stream. */
    if (device->simulated != output->device.simulated)
        output->route.input = NULL;
    output->route.output = output->route_name;
    output->device = *device;
    output->was_picked = true;
}

/* By its whole name, since that may be a part of another device's. */
thock_status playback_choose_output_of(app *ui, const thock_profile *profile, thock_error *error)
{
    audio_devices devices;
    calibrator_close(&ui->sound);
    thock_status status = audio_list_devices(&devices, error);
    if (status != THOCK_OK)
        return status;
    const audio_device *found = NULL;
    for (const audio_device *device = devices.items; device < devices.items + devices.count;
         device++)
        if (device->outputs > 0 && strcmp(device->name, profile->output) == 0 &&
            (!found || strcmp(device->host_api, profile->host_api) == 0))
            found = device;
    if (!found)
        return THOCK_FAIL(error, THOCK_NO_DEVICE,
                          "“%s” is not connected. Connect it, and try again.", profile->output);
    playback_choose_output(ui, &devices, found);
    return THOCK_OK;
}

bool playback_open(app *ui)
{
    ui->output.trouble.status = THOCK_OK;
    return ui->sound.output ||
           calibrator_open(&ui->sound, &ui->output.route, &ui->output.trouble) == THOCK_OK;
}

void playback_poll(app *ui, int64_t now_ns)
{
    if (!ui->sound.output)
        return;
    size_t notices = ui->sound.notices.count;
    thock_status status = calibrator_poll(&ui->sound, now_ns, &ui->output.trouble);
    if (status != THOCK_OK || ui->sound.notices.count != notices)
        ui->window.needs_frame = true;
}

void playback_test_click(app *ui)
{
    if (playback_open(ui))
        calibrator_play_test_click(&ui->sound);
}

void playback_turn_volume(app *ui, int by)
{
    app_step_volume(ui, by > 0 ? 1 : -1);
    playback_test_click(ui);
}

thock_status playback_save(app *ui, const char *name, thock_error *error)
{
    char shown_on[THOCK_PROFILE_TEXT_BYTES];
    thock_copy_printable(shown_on, sizeof shown_on, display_name(&ui->window.screen));
    calibration_setup setup = {&ui->sound.stream, shown_on, ui->guide.tapped_on};
    thock_status status = save_calibration(&ui->flow, name, &setup, error);
    return status == THOCK_OK ? thock_profile_load(name, &ui->outcome->saved, error) : status;
}
