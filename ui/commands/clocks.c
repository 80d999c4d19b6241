#include "ui/results/clocks.h"
#include "measure/clocks/session.h"
#include "ui/cli/flags.h"
#include "ui/cli/outcome.h"

#include <math.h>
#include <string.h>

enum { DEFAULT_CLICKS = 20 };

static void show_click(game_clock clock, const clocks_click *click)
{
    cli_progress("%s clock: click %llu waited %.1f ms in the game", game_clock_name(clock),
                 (unsigned long long)click->voice, click->game_ms);
}

/* If the route names no device and the machine has none, makes it `virtual` and warns so. */
static void fall_back_to_virtual(cli_call *call, audio_route *route)
{
    audio_devices devices;
    const audio_device *output;
    if (!route->output && !route->input && audio_list_devices(&devices, NULL) == THOCK_OK &&
        audio_choose_output_or_virtual(&devices, NULL, &output, &call->notices, NULL) == THOCK_OK &&
        output->simulated)
        route->output = route->input = AUDIO_VIRTUAL_DEVICE;
}

static cli_exit run(cli_call *call)
{
    thock_error error;
    if (cli_check_clocks_trace(call, &error) != THOCK_OK)
        return cli_fail(call, &error);
    clocks_config config = cli_clocks_config(call);
    if (config.click_limit == 0)
        config.click_limit = DEFAULT_CLICKS;
    if (!cli_has(call, "max-jitter-ms")) /* a gate is simulated only when told to be */
        fall_back_to_virtual(call, &config.route);
    bool all = strcmp(cli_text(call, "clock", "all"), "all") == 0;

    clocks_result result;
    if (clocks_run(&config, all ? GAME_CLOCK_AUDIO : config.clock, show_click, &result, &error) !=
        THOCK_OK)
        return cli_fail(call, &error);
    cli_exit code = finish_with_clocks(call, &result, NAN);
    clocks_free_result(&result);
    return code;
}

const cli_command clocks_command = {
    .name = "clocks",
    .audience = CLI_FOR_DEVELOPERS,
    .summary = "split a sound's delay between the game and the hardware",
    .description =
        "Runs a game loop of thock's own at your game's rates, plays a click for each hit, and "
        "times every step of its way. The click rides one of four clocks, or each in turn: the "
        "physics tick that dealt the hit, the next rendered frame, a timer that counts frames, or "
        "the audio clock, scheduled ahead to the sample.\n\n"
        "With a cable or a microphone from output to input it measures the hardware's share too.",
    .examples = "thock clocks --fps 144 --physics-hz 60\n"
                "thock clocks --clock timer --fps 50 --frame-jitter-ms 15\n"
                "thock clocks --clock audio --max-jitter-ms 0.5 --json",
    .options = {cli_clocks_options, cli_force_options, cli_device_options},
    .opens_devices = true,
    .run = run,
};
