#include "ui/screen/playback.h"

#include "calib/support/text.h"

#include <string.h>
#include <thock/time.h>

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

static void turn_to(app *ui, const audio_devices *devices, const audio_device *device)
{
    thock_copy_text(ui->output.route_name, sizeof ui->output.route_name,
                    playback_pick(devices, device).route_name);
    /* A real device and the virtual one cannot share a stream. */
    if (device->simulated != ui->output.device.simulated)
        ui->output.route.input = NULL;
    ui->output.route.output = ui->output.route_name;
    ui->output.device = *device;
}

static void note_games_output(app *ui)
{
    char *last = ui->stored.games_output;
    if (strcmp(last, ui->output.games_output) == 0)
        return;
    ui->output.games_output_changed = last[0] != '\0';
    if (ui->output.games_output_changed)
        ui->stored.output[0] = '\0';
    thock_copy_text(last, sizeof ui->stored.games_output, ui->output.games_output);
    (void)preferences_save(&ui->stored, NULL); /* a file that does not load was reported then */
}

/* A name may be a part of another device's, which must not pass for it. */
static void return_to_the_choice(app *ui, const audio_devices *devices)
{
    for (size_t index = 0; index < devices->count; index++) {
        const audio_device *device = &devices->items[index];
        if (device->outputs > 0 &&
            strcmp(playback_pick(devices, device).route_name, ui->stored.output) == 0)
            turn_to(ui, devices, device);
    }
}

thock_status playback_find_output_in(app *ui, const audio_devices *devices, thock_error *error)
{
    const audio_device *device = NULL;
    thock_status status = audio_choose_output_or_virtual(devices, ui->options->route.output,
                                                         &device, &ui->outcome->notices, error);
    if (status != THOCK_OK)
        return status;
    ui->output.route = ui->options->route;
    ui->output.device = *device;
    if (device->simulated && !ui->output.route.output)
        ui->output.route.output = ui->output.route.input = AUDIO_VIRTUAL_DEVICE;
    thock_copy_text(ui->output.games_output, sizeof ui->output.games_output, device->name);
    if (!ui->options->route.output && !device->simulated && ui->driver->guides) {
        note_games_output(ui);
        return_to_the_choice(ui, devices);
    }
    return THOCK_OK;
}

thock_status playback_find_output(app *ui, thock_error *error)
{
    audio_devices devices;
    thock_status status = audio_list_devices(&devices, error);
    ui->output.looked_ns = thock_now_ns();
    return status == THOCK_OK ? playback_find_output_in(ui, &devices, error) : status;
}

void playback_choose_output(app *ui, const audio_devices *devices, const audio_device *device)
{
    calibrator_close(ui->sound);
    turn_to(ui, devices, device);
    if (!device->simulated)
        app_keep_output(ui, ui->output.route_name);
}

bool playback_open(app *ui)
{
    ui->output.trouble.status = THOCK_OK;
    return calibrator_is_open(ui->sound) ||
           calibrator_open(ui->sound, &ui->output.route, &ui->output.trouble) == THOCK_OK;
}

void playback_poll(app *ui, int64_t now_ns)
{
    if (!calibrator_is_open(ui->sound))
        return;
    size_t notices = calibrator_warnings(ui->sound)->count;
    calibrator_set_volume(ui->sound, app_volume(ui));
    thock_status status = calibrator_poll(ui->sound, now_ns, &ui->output.trouble);
    if (status != THOCK_OK || calibrator_warnings(ui->sound)->count != notices)
        ui->window.needs_frame = true;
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
    thock_copy_printable(shown_on, sizeof shown_on, display_name(&ui->window.screen));
    thock_status status = calibrator_save(ui->sound, name, shown_on, ui->guide.tapped_on, error);
    return status == THOCK_OK ? thock_profile_load(name, &ui->outcome->saved, error) : status;
}
