#include "measure/device/devices.h"
#include "ui/cli/outcome.h"
#include "ui/cli/terminal.h"
#include "ui/fields/fields.h"

typedef struct {
    audio_devices all;
    const audio_device *output, *input; /* the defaults; NULL where there is none */
} device_listing;

static json_t *listing_json(const device_listing *listing)
{
    json_t *list = json_array();
    for (size_t i = 0; i < listing->all.count; i++) {
        const audio_device *device = &listing->all.items[i];
        json_t *entry = json_object();
        json_object_set_new(entry, "name", json_text(device->name));
        json_object_set_new(entry, "host_api", json_text(device->host_api));
        json_object_set_new(entry, "inputs", json_integer(device->inputs));
        json_object_set_new(entry, "outputs", json_integer(device->outputs));
        json_object_set_new(entry, "sample_rate", json_number(device->sample_rate, 3));
        json_object_set_new(entry, "default_output", json_boolean(device == listing->output));
        json_object_set_new(entry, "default_input", json_boolean(device == listing->input));
        json_object_set_new(entry, "monitor", json_boolean(device->is_monitor));
        json_object_set_new(entry, "headset", json_boolean(device->is_headset));
        json_object_set_new(entry, "simulated", json_boolean(device->simulated));
        json_array_append_new(list, entry);
    }
    return json_pack("{s:o}", "devices", list);
}

static void print_listing(const device_listing *listing)
{
    cli_print("%-20s %4s %4s %7s  %s\n", "Sound system", "In", "Out", "Hz", "Name");
    for (size_t i = 0; i < listing->all.count; i++) {
        const audio_device *device = &listing->all.items[i];
        bool output = device == listing->output, input = device == listing->input;
        const char *note = device->simulated ? "  (a simulated loopback)"
                           : output && input ? "  (default)"
                           : output          ? "  (default output)"
                           : input           ? "  (default input)"
                                             : "";
        cli_print("%-20s %4d %4d %7.0f  %s%s%s\n", device->host_api, device->inputs,
                  device->outputs, device->sample_rate, device->name, note,
                  device->is_headset ? "  (a headset's microphone)" : "");
    }
}

static cli_exit run(cli_call *call)
{
    device_listing listing = {0};
    thock_error error;
    if ((cli_has(call, "all") ? audio_list_all_devices : audio_list_devices)(&listing.all,
                                                                             &error) != THOCK_OK)
        return cli_fail(call, &error);
    if (audio_choose_device(&listing.all, NULL, AUDIO_OUTPUT, NULL, &listing.output, &error) !=
        THOCK_OK)
        THOCK_NOTIFY_WITH(&call->notices, NOTICE_NO_OUTPUT, .text = {error.message});
    (void)audio_choose_device(&listing.all, NULL, AUDIO_INPUT, listing.output, &listing.input,
                              NULL);
    if (call->json)
        return cli_finish(call, listing_json(&listing));
    print_listing(&listing);
    return cli_finish(call, NULL);
}

static const cli_option options[] = {
    {"all", CLI_SWITCH, NULL, "also list the other ways to each device", 0, 0},
    {0},
};

const cli_command devices_command = {
    .name = "devices",
    .audience = CLI_FOR_DEVELOPERS,
    .summary = "list the sound devices",
    .description = "Lists the devices that --device, --output and --input can name. Each is shown "
                   "once, on the path that games use: the sound server on Linux, WASAPI on "
                   "Windows. An input called a monitor is a copy of an output, not a microphone.\n"
                   "--all shows the other ways to them too. To choose one of those, write "
                   "SYSTEM:NAME, as in \"WDM:Speakers\".",
    .examples = "thock devices",
    .options = {options},
    .opens_devices = true,
    .run = run,
};
