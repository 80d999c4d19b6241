#include "ui/results/devices.h"

#include "ui/cli/terminal.h"

static json_t *device_json(const device_listing *listing, const audio_device *device);
DEFINE_FIELDS(DEVICE, DEVICE_ROWS,
              device_json(const device_listing *listing, const audio_device *device))
DEFINE_FIELDS(DEVICES, DEVICES_ROWS, devices_json(const device_listing *listing))

thock_status list_devices(device_listing *listing, bool with_hidden, thock_notices *notices,
                          thock_error *error)
{
    audio_devices *all = &listing->all;
    listing->output = listing->input = NULL;
    thock_status status = (with_hidden ? audio_list_all_devices : audio_list_devices)(all, error);
    if (status != THOCK_OK)
        return status;
    (void)audio_choose_device(all, NULL, AUDIO_OUTPUT, NULL, &listing->output, NULL);
    (void)audio_choose_device(all, NULL, AUDIO_INPUT, listing->output, &listing->input, NULL);
    audio_warn_of_default(all, listing->output ? listing->output : &all->items[all->count - 1],
                          notices);
    if (!listing->output && !all->default_is_busy && !all->server_is_unreachable)
        THOCK_NOTIFY(notices, NOTICE_NO_OUTPUT);
    return THOCK_OK;
}

static void print_side(field_list devices, const char *title, const field *channels,
                       const field *is_default, bool details)
{
    cli_print("%s\n", title);
    for (size_t i = 0; i < devices.count; i++) {
        const json_t *device = item_at(devices, i);
        if (field_number(device, channels) == 0)
            continue;
        cli_print("  %s", field_text(device, &DEVICE.name, ""));
        if (details)
            cli_print("  [%s, %.0f Hz, %.0f ch]", field_text(device, &DEVICE.host_api, ""),
                      field_number(device, &DEVICE.sample_rate), field_number(device, channels));
        bool is_headset = channels == &DEVICE.inputs && field_flag(device, &DEVICE.headset);
        cli_print("%s%s%s\n", field_flag(device, is_default) ? "  (default)" : "",
                  is_headset ? "  (Bluetooth)" : "",
                  field_flag(device, &DEVICE.simulated) ? "  (simulated)" : "");
    }
}

void print_devices(const json_t *result, bool details)
{
    field_list devices = field_items(result, &DEVICES.devices, AUDIO_MAX_DEVICES);
    print_side(devices, "Outputs", &DEVICE.outputs, &DEVICE.default_output, details);
    print_side(devices, "Inputs", &DEVICE.inputs, &DEVICE.default_input, details);
}
