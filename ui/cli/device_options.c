#include "ui/cli/device_options.h"

const cli_option cli_device_options[] = {
    {"device", CLI_TEXT, "NAME",
     .help = "output and input: a name from thock devices, a unique part of one, or virtual"},
    {"output", CLI_TEXT, "NAME", .help = "the output alone"},
    {"input", CLI_TEXT, "NAME", .help = "the input alone"},
    {"rate", CLI_WHOLE, "HZ", "sample rate (the output's own)", 8000, 384000},
    {"buffer-ms", CLI_NUMBER, "MS", "latency to ask of the driver (its low one)", 0.1, 1000},
    {0},
};

audio_route cli_route(const cli_call *call)
{
    const char *both = cli_text(call, "device", NULL);
    return (audio_route){.output = cli_text(call, "output", both),
                         .input = cli_text(call, "input", both),
                         .sample_rate = cli_number(call, "rate", 0),
                         .buffer_ms = cli_number(call, "buffer-ms", 0)};
}

bool cli_fall_back_to_virtual(cli_call *call, audio_route *route)
{
    audio_devices devices;
    const audio_device *output;
    if (route->output || route->input || audio_list_devices(&devices, NULL) != THOCK_OK ||
        audio_choose_device(&devices, NULL, AUDIO_OUTPUT, NULL, &output, NULL) == THOCK_OK)
        return false;
    route->output = route->input = AUDIO_VIRTUAL_DEVICE;
    thock_warn(
        &call->warnings, "no_sound_card",
        "No sound card was found, so the virtual device was used. Its figures are simulated.");
    return true;
}
