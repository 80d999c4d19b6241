#include "ui/results/devices.h"
#include "ui/cli/outcome.h"

static cli_exit run(cli_call *call)
{
    device_listing listing;
    thock_error error;
    if (list_devices(&listing, cli_has(call, "all"), &call->notices, &error) != THOCK_OK)
        return cli_fail(call, &error);
    json_t *result = devices_json(&listing);
    if (call->json)
        return cli_finish(call, result);
    print_devices(result, cli_has(call, "details") || cli_has(call, "all"));
    json_decref(result);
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
    .description = "Lists the devices that --device, --output and --input can name, each on the "
                   "path that games use. To choose another way to one, write SYSTEM:NAME, as in "
                   "\"MME:Speakers\".",
    .examples = "thock devices",
    .options = {options},
    .opens_devices = true,
    .run = run,
};
