#include "ui/results/soak.h"
#include "ui/cli/flags.h"
#include "ui/cli/outcome.h"

enum { DEFAULT_SECONDS = 30, MAX_SECONDS = 30 * 24 * 3600 };

static void show_progress(void *user, double elapsed_s, size_t glitch_count)
{
    long *shown_s = user;
    if ((long)elapsed_s != *shown_s)
        cli_progress("%ld s, glitches so far: %zu. Ctrl-C ends it.", (long)elapsed_s, glitch_count);
    *shown_s = (long)elapsed_s;
}

static cli_exit run(cli_call *call)
{
    long shown_s = -1;
    soak_config config = {.route = cli_route(call),
                          .seconds = cli_number(call, "seconds", DEFAULT_SECONDS),
                          .stall_ms = cli_number(call, "stall-ms", 0),
                          .stress = cli_has(call, "stress"),
                          .ordinary_priority = cli_has(call, "no-realtime"),
                          .needs_realtime = cli_has(call, "realtime"),
                          .pinned = cli_has(call, "cpu"),
                          .cpu = (int)cli_number(call, "cpu", 0),
                          .progress = show_progress,
                          .user = &shown_s};
    soak_outcome outcome;
    thock_error error;
    if (soak_run(&config, &outcome, &call->notices, &error) != THOCK_OK)
        return cli_fail(call, &error);
    glitch_result *glitches = &outcome.result.glitches;
    glitches->own_block_frames = (int64_t)cli_number(call, "frame-size", 0);
    json_t *json = soak_json(&config, &outcome);
    cli_paragraph(0, "%s", field_text(json, &GLITCHES.verdict, ""));
    print_stream(&outcome.stream);
    cli_exit code = finish_with_glitches(call, glitches, json, SOAK.rows);
    soak_result_free(&outcome.result);
    return code;
}

static const cli_option options[] = {
    {"seconds", CLI_NUMBER, "S", "how long to play (30); Ctrl-C prints the result so far", 1,
     MAX_SECONDS},
    {"stall-ms", CLI_NUMBER, "MS", "block the callback once, half-way, to prove the detector", 0,
     1000},
    {"stress", CLI_SWITCH, .help = "keep every CPU busy meanwhile"},
    {"realtime", CLI_SWITCH, .help = "warn if the callback is refused real-time priority"},
    {"no-realtime", CLI_SWITCH, .help = "run the callback at ordinary priority, as many games do"},
    {"cpu", CLI_WHOLE, "N", "keep the callback, and --stress, on this CPU, counted from 0", 0,
     1023},
    {0}};

const cli_command soak_command = {
    .name = "soak",
    .audience = CLI_FOR_DEVELOPERS,
    .summary = "play through a loopback, and find each glitch and its cause",
    .description =
        "Plays a chord on every output and checks it as it comes back, for seconds or hours. Each "
        "glitch is set beside how the audio callback fared at that moment.\n"
        "Wire the output to the input first: the chord peaks at -12 dBFS.",
    .examples = "thock soak --seconds 600 --max-glitches 0\n"
                "thock soak --device virtual --seconds 4 --stall-ms 50",
    .options = {options, glitch_options, cli_device_options},
    .opens_devices = true,
    .run = run,
};
