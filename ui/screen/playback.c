#include "ui/screen/playback.h"

#include "calib/support/text.h"

#include <string.h>

thock_status playback_find_output(app *ui, thock_error *error)
{
    ui->route = ui->options->route;
    audio_devices devices;
    thock_status status = audio_list_devices(&devices, error);
    if (status != THOCK_OK)
        return status;
    const audio_device *device = NULL;
    status = audio_choose_device(&devices, ui->route.output, AUDIO_OUTPUT, NULL, &device, error);
    if (status == THOCK_OK) {
        ui->output = *device;
    } else if (!ui->route.output) {
        thock_warn(&ui->outcome->warnings, "no_sound_card",
                   "No sound card was found, so the virtual device is used. What it yields is "
                   "simulated, and is never saved.");
        playback_choose_output(ui, &devices, &devices.items[devices.count - 1]);
        status = THOCK_OK;
    }
    return status;
}

void playback_choose_output(app *ui, const audio_devices *devices, const audio_device *device)
{
    size_t namesakes = 0;
    for (size_t index = 0; index < devices->count; index++)
        namesakes += strcmp(devices->items[index].name, device->name) == 0;
    if (namesakes > 1)
        thock_print_to(ui->output_name, sizeof ui->output_name, "%s:%s", device->host_api,
                       device->name);
    else
        thock_copy_text(ui->output_name, sizeof ui->output_name, device->name);

    calibrator_close(ui->sound);
    /* A real device and the virtual one cannot share a stream. */
    if (device->simulated != ui->output.simulated)
        ui->route.input = NULL;
    ui->route.output = ui->output_name;
    ui->output = *device;
}

bool playback_open(app *ui)
{
    ui->sound_trouble.status = THOCK_OK;
    return calibrator_is_open(ui->sound) ||
           calibrator_open(ui->sound, &ui->route, &ui->sound_trouble) == THOCK_OK;
}

void playback_poll(app *ui, int64_t now_ns)
{
    if (!calibrator_is_open(ui->sound))
        return;
    calibrator_set_volume(ui->sound, app_volume(ui));
    if (calibrator_poll(ui->sound, now_ns, &ui->sound_trouble) != THOCK_OK)
        ui->needs_frame = true;
}

void playback_test_click(app *ui)
{
    if (!playback_open(ui))
        return;
    calibrator_set_volume(ui->sound, app_volume(ui));
    calibrator_play_test_click(ui->sound);
}

thock_status playback_save(app *ui, const char *name, thock_error *error)
{
    char shown_on[THOCK_PROFILE_TEXT_BYTES];
    thock_copy_printable(shown_on, sizeof shown_on, display_name(&ui->screen));
    thock_status status = calibrator_save(ui->sound, name, shown_on, ui->guide.tapped_on, error);
    return status == THOCK_OK ? thock_profile_load(name, &ui->outcome->saved, error) : status;
}
