#include "ui/cli/device_options.h"

const cli_option cli_device_options[] = {
    {"device", CLI_TEXT, "NAME",
     .help = "output and input: a name from thock devices, a unique part of one, or virtual"},
    {"output", CLI_TEXT, "NAME", .help = "the output alone"},
    {"input", CLI_TEXT, "NAME", .help = "the input alone"},
    {"rate", CLI_WHOLE, "HZ", "sample rate (the output's own)", 8000, 384000},
    {"buffer-ms", CLI_NUMBER, "MS", "the length of the stream's buffer (a short one that holds)",
     0.1, 1000},
    {"two-streams", CLI_SWITCH, NULL,
     "open the input apart from the output, even where one stream would do", 0, 0},
    {0},
};

audio_route cli_route(const cli_call *call)
{
    const char *both = cli_text(call, "device", NULL);
    return (audio_route){.output = cli_text(call, "output", both),
                         .input = cli_text(call, "input", both),
                         .sample_rate = cli_number(call, "rate", 0),
                         .buffer_ms = cli_number(call, "buffer-ms", 0),
                         .two_streams = cli_has(call, "two-streams")};
}

void cli_fall_back_to_virtual(cli_call *call, audio_route *route)
{
    audio_devices devices;
    const audio_device *output;
    if (!route->output && !route->input && audio_list_devices(&devices, NULL) == THOCK_OK &&
        audio_choose_output_or_virtual(&devices, NULL, &output, &call->notices, NULL) == THOCK_OK &&
        output->simulated)
        route->output = route->input = AUDIO_VIRTUAL_DEVICE;
}
