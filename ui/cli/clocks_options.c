#include "ui/cli/clocks_options.h"

#include "ui/cli/device_options.h"
#include "ui/cli/replacing.h"

#include <string.h>

const cli_option cli_clocks_options[] = {
    {"clock", CLI_CHOICE, "physics|render|timer|audio|all",
     .help = "the clock that the click rides"},
    {"clicks", CLI_WHOLE, "N", "hits on each clock (20; on screen, no end)", 1,
     (double)CLOCKS_MAX_CLICKS / GAME_CLOCK_COUNT},
    {"interval-ms", CLI_NUMBER, "MS", "game time between hits (200; on screen, 350)", 50, 10000},
    {"fps", CLI_NUMBER, "F", "your game's frame rate (144; on screen, the display's)", 5, 1000},
    {"physics-hz", CLI_NUMBER, "HZ", "your game's physics rate (60)", 5, 1000},
    {"frame-jitter-ms", CLI_NUMBER, "MS", "lengthen each frame by a random 0 to MS", 0, 500},
    {"time-scale", CLI_NUMBER, "X", "slow ticks, frames and timer to this speed (1)", 0.05, 1},
    {"lookahead-ms", CLI_NUMBER, "MS", "add a limiter with this lookahead", 0, 100},
    {"max-jitter-ms", CLI_NUMBER, "MS", "exit 4 if the game's share has a larger SD", 0, 1000},
    {"channel", CLI_WHOLE, "N", "listen on this input channel alone", 1, AUDIO_MAX_INPUT_CHANNELS},
    {"trace", CLI_TEXT, "FILE", .help = "write the run for thock trace"},
    {0},
};

thock_status cli_check_clocks_trace(const cli_call *call, thock_error *error)
{
    const char *path = cli_text(call, "trace", NULL);
    return path ? cli_check_replacing(call, path, &cli_clocks_trace_file, error) : THOCK_OK;
}

clocks_config cli_clocks_config(const cli_call *call)
{
    clocks_config config = {.route = cli_route(call),
                            .input_channel = (size_t)cli_number(call, "channel", 0),
                            .settings = {.interval_ms = cli_number(call, "interval-ms", 0),
                                         .fps = cli_number(call, "fps", 0),
                                         .physics_hz = cli_number(call, "physics-hz", 0),
                                         .frame_jitter_ms = cli_number(call, "frame-jitter-ms", 0),
                                         .time_scale = cli_number(call, "time-scale", 0),
                                         .lookahead_ms = cli_number(call, "lookahead-ms", 0)},
                            .click_limit = (size_t)cli_number(call, "clicks", 0),
                            .trace_path = cli_text(call, "trace", NULL),
                            .argument_count = call->argument_count,
                            .arguments = call->arguments};
    for (game_clock clock = GAME_CLOCK_PHYSICS; clock <= GAME_CLOCK_AUDIO; clock++)
        if (strcmp(cli_text(call, "clock", ""), game_clock_name(clock)) == 0)
            config.clock = clock;
    return config;
}
