#include "ui/cli/outcome.h"
#include "ui/results/stream.h"

#define DEVICE_ROWS(X)                                           \
    X(name, TEXT, device->name, "Name")                          \
    X(host_api, TEXT, device->host_api, "Through")               \
    X(inputs, COUNT, device->inputs, "In")                       \
    X(outputs, COUNT, device->outputs, "Out")                    \
    X(sample_rate, NUMBER, device->sample_rate, "Rate", UNIT_HZ) \
    X(default_output, FLAG, device == listing->output, NULL)     \
    X(default_input, FLAG, device == listing->input, NULL)       \
    X(monitor, FLAG, device->is_monitor, NULL)                   \
    X(headset, FLAG, device->is_headset, NULL)                   \
    X(simulated, FLAG, device->simulated, NULL)
DECLARE_FIELDS(DEVICE, DEVICE_ROWS);
DEFINE_PRIVATE_FIELDS(DEVICE, DEVICE_ROWS,
                      device_json(const device_listing *listing, const audio_device *device))

static void print_side(const device_listing *listing, bool of_inputs, bool details)
{
    cli_print("%s\n", of_inputs ? "Inputs" : "Outputs");
    for (size_t i = 0; i < listing->all.count; i++) {
        const audio_device *device = &listing->all.items[i];
        int channels = of_inputs ? device->inputs : device->outputs;
        if (channels == 0)
            continue;
        cli_print("  %s", device->name);
        if (details)
            cli_print("  [%s, %.0f Hz, %d ch]", device->host_api, device->sample_rate, channels);
        cli_print("%s%s%s\n",
                  device == (of_inputs ? listing->input : listing->output) ? "  (default)" : "",
                  of_inputs && device->is_headset ? "  (Bluetooth)" : "",
                  device->simulated ? "  (simulated)" : "");
    }
}

static cli_exit run(cli_call *call)
{
    device_listing listing;
    thock_error error;
    if (list_devices(&listing, cli_has(call, "all"), &call->notices, &error) != THOCK_OK)
        return cli_fail(call, &error);
    bool details = cli_has(call, "details") || cli_has(call, "all");
    print_side(&listing, false, details);
    print_side(&listing, true, details);
    json_t *devices = json_array();
    for (size_t i = 0; i < listing.all.count; i++)
        (void)json_array_append_new(devices, device_json(&listing, &listing.all.items[i]));
    return cli_finish(call, json_pack("{s:o}", "devices", devices));
}

static const cli_option options[] = {
    {"all", CLI_SWITCH, .help = "also list the other ways to each device"},
    {0},
};

const cli_command devices_command = {
    .name = "devices",
    .audience = CLI_FOR_DEVELOPERS,
    .summary = "list the sound devices",
    .description = "Lists the devices that --device, --output and --input can name, each on the "
                   "path that games use. To choose another way to one, write SYSTEM:NAME, as in "
                   "\"MME:Speakers\".",
    .examples = "thock devices",
    .options = {options},
    .opens_devices = true,
    .run = run,
};
