#include "ui/screen/screen.h"
#include "ui/cli/flags.h"
#include "ui/cli/outcome.h"
#include "ui/cli/terminal.h"
#include "ui/results/calibration.h"
#include "ui/results/clocks.h"
#include "ui/results/profile.h"

#include <string.h>

static const cli_option screen_flags[] = {
    {"step", CLI_CHOICE, "clocks|sound|sight|dial|check",
     .help = "start this step at once, end with it, and print its result"},
    {"profile", CLI_TEXT, "NAME", .help = "start from this profile, and save into it"},
    {"listen", CLI_SWITCH, .help = "let the sound step use a microphone, without asking"},
    {"marker", CLI_SWITCH,
     .help = "light the top left 48 x 48 pixels at each flash or bounce, for a photodiode"},
    {"no-flash", CLI_SWITCH, .help = "show the beat by a bouncing ball, never by a flash"},
    {"fullscreen", CLI_SWITCH, .help = "fill the display"},
    {0},
};

static screen_options read_options(const cli_call *call)
{
    screen_options options = {.route = cli_route(call),
                              .clocks = cli_clocks_config(call),
                              .profile = cli_text(call, "profile", NULL),
                              .marker = cli_has(call, "marker"),
                              .listen = cli_has(call, "listen"),
                              .no_flash = cli_has(call, "no-flash"),
                              .fullscreen = cli_has(call, "fullscreen")};
    const char *name = cli_text(call, "step", "");
    if (strcmp(name, "clocks") == 0)
        options.mode = SCREEN_CLOCKS;
    for (calibration_step step = STEP_SOUND; step <= STEP_CHECK; step++) {
        if (strcmp(name, calibration_step_name(step)) == 0) {
            options.mode = SCREEN_ONE_STEP;
            options.step = step;
        }
    }
    return options;
}

/* A bare `thock` is still of use over ssh. */
static bool may_do_without_window(const cli_call *call, const screen_options *options)
{
    bool named = call->argument_count > 0 && call->arguments[0][0] != '-';
    return !named && options->mode == SCREEN_GUIDED && !options->profile;
}

static cli_exit finish_guided(cli_call *call, const thock_profile *saved)
{
    bool has_saved = saved->name[0] != '\0';
    if (call->json)
        return cli_finish(call, has_saved ? profile_json(saved)
                                          : json_pack("{s:s}", "verdict", "Nothing was saved."));
    if (has_saved)
        print_profile(saved, false);
    return cli_finish(call, NULL);
}

static cli_exit run(cli_call *call)
{
    screen_options options = read_options(call);
    screen_outcome outcome;
    thock_error error;
    if (cli_check_clocks_trace(call, &error) != THOCK_OK)
        return cli_fail(call, &error);
    thock_status status = screen_run(&options, &outcome, &error);
    thock_add_notices(&call->notices, &outcome.notices);
    if (status == THOCK_NO_DISPLAY && may_do_without_window(call, &options)) {
        cli_tell("There is no display to open a window on, so this runs thock clocks instead.");
        call->command = cli_find_command("clocks");
        return call->command->run(call);
    }
    if (status != THOCK_OK)
        return cli_fail(call, &error);
    if (options.mode == SCREEN_GUIDED)
        return finish_guided(call, &outcome.saved);
    if (options.mode == SCREEN_ONE_STEP)
        return finish_with_step(call, &outcome.step, &outcome.stream,
                                outcome.saved.name[0] ? outcome.saved.name : NULL);
    cli_exit code = finish_with_clocks(call, &outcome.clocks, outcome.dial_ms);
    clocks_free_result(&outcome.clocks);
    return code;
}

const cli_command screen_command = {
    .name = "screen",
    .audience = CLI_FOR_PLAYERS,
    .summary = "calibrate and switch games in a window (what a bare thock does)",
    .description = "Opens thock's window. It shows whether your games are set for the output in "
                   "use, measures a new output by microphone or by taps, and switches the games. "
                   "It works with a keyboard, a mouse, a touch screen or a controller.\n"
                   "--step runs one step and prints its result. Escape leaves it and saves "
                   "nothing.\n"
                   "--step clocks is thock clocks live, and takes its flags.",
    .examples = "thock\n"
                "thock screen --step sound --profile TV\n"
                "thock screen --step clocks --clock render --fps 144",
    .options = {screen_flags, cli_device_options, cli_clocks_options, cli_force_options},
    .opens_devices = true,
    .run = run,
};
