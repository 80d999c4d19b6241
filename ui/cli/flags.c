#include "ui/cli/flags.h"

#include "calib/os/files.h"
#include "calib/support/array.h"

#include <string.h>

enum { HEAD_BYTES = 4096 };

const cli_option cli_device_options[] = {
    {"device", CLI_TEXT, "NAME",
     .help = "output and input: a name from thock devices, a unique part of one, or virtual"},
    {"output", CLI_TEXT, "NAME", .help = "the output alone"},
    {"input", CLI_TEXT, "NAME", .help = "the input alone"},
    {"rate", CLI_WHOLE, "HZ", "sample rate (the output's own)", 8000, 384000},
    {"buffer-ms", CLI_NUMBER, "MS", "the length of the stream's buffer (a short one that holds)",
     0.1, 1000},
    {"two-streams", CLI_SWITCH,
     .help = "open the input apart from the output, even where one stream would do"},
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

const cli_option cli_force_options[] = {
    {.name = "force", .kind = CLI_SWITCH, .help = "replace a file that thock did not write"},
    {0},
};

static bool has_text_of(const char *path, const cli_file_kind *kind)
{
    char head[HEAD_BYTES + 1];
    FILE *file = thock_os_open(path, "rb");
    if (!file)
        return false;
    head[fread(head, 1, HEAD_BYTES, file)] = '\0';
    (void)fclose(file);

    bool is_marked = !kind->marks[0];
    for (size_t i = 0; i < THOCK_COUNT(kind->marks); i++)
        is_marked |= kind->marks[i] && strstr(head, kind->marks[i]);
    return is_marked && strncmp(head, kind->opening, strlen(kind->opening)) == 0;
}

thock_status cli_check_replacing(const cli_call *call, const char *path, const cli_file_kind *kind,
                                 thock_error *error)
{
    if (!path || cli_has(call, "force") || thock_os_file_bytes(path) == 0 ||
        (kind->is_own ? kind->is_own(path) : has_text_of(path, kind)))
        return THOCK_OK;
    return THOCK_FAIL(error, THOCK_BAD_FILE,
                      "%s already exists and is not %s that thock wrote, so it was left as it is. "
                      "Choose another name, or add --force to replace it.",
                      path, kind->name);
}

thock_status cli_check_clocks_trace(const cli_call *call, thock_error *error)
{
    /* A game's trace has the same form, and cannot be made again. */
    static const cli_file_kind kind = {.name = "a trace of the clocks test",
                                       .opening = "{\"type\":\"session\"",
                                       .marks = {"\"args\":[\"clocks\"", "\"args\":[\"screen\""}};
    return cli_check_replacing(call, cli_text(call, "trace", NULL), &kind, error);
}
