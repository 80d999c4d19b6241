#include "ui/results/watch.h"
#include "calib/support/number.h"
#include "measure/capture/run.h"
#include "measure/os/console.h"
#include "measure/watch/result.h"
#include "ui/cli/outcome.h"
#include "ui/report/saved_result.h"
#include "ui/results/gate.h"

#include <stdlib.h>

enum { LEAST_GAP_MS = 300, MOST_GAP_MS = 5000 };

static const cli_option options[] = {
    {"key", CLI_TEXT, "KEY[,KEY]",
     .help = "the key that makes a sound, by X's name for it (space, Return, Down, a), or click; "
             "several are pressed in turn"},
    {"at", CLI_TEXT, "X,Y",
     .help = "where to click, in pixels from the window's top left (its middle)"},
    {"window", CLI_TEXT, "TITLE",
     .help = "the game's window, by its title or a part of it (the window that you click on)"},
    {"presses", CLI_WHOLE, "N", "how many presses to time (24)", CAPTURE_MIN_PRESSES, MAX_CUES},
    {"gap-ms", CLI_NUMBER, "MS",
     "the least time between presses, and the longest delay that can be found (600)", LEAST_GAP_MS,
     MOST_GAP_MS},
    {"by-hand", CLI_SWITCH, .help = "you press the key, and thock notes when"},
    {"sound", CLI_TEXT, "FILE",
     .help = "the sound's own file: finds it under louder music, and shows silence at its start"},
    {"profile", CLI_TEXT, "NAME", .help = "add the output's own delay, from this saved profile"},
    {"baseline", CLI_TEXT, "RESULT.json", .help = "compare with an earlier run, saved with --json"},
    {"max-ms", CLI_NUMBER, "MS",
     "exit 4 if the median from key to sound is longer, or two late outliers are", 0, 60000},
    {0}};

/* All that the flags name is read before the first key is pressed. */
typedef struct {
    capture_config config;
    effect_asset asset;
    watch_baseline baseline;
    thock_profile profile;
    size_t shown_step; /* of the progress line; 0: none yet */
} request;

static bool show_progress(void *user, const capture_progress *progress)
{
    request *asked = user;
    const capture_config *config = &asked->config;
    size_t step = 1 + progress->stage + progress->presses;
    if (step != asked->shown_step && progress->stage == CAPTURE_WANTS_FOCUS)
        cli_progress("Click on the game's window, and leave it in focus.");
    else if (step != asked->shown_step && progress->stage == CAPTURE_WANTS_PERMISSION)
        cli_progress("Allow input in the desktop's dialog, then click on the game.");
    else if (step != asked->shown_step)
        cli_progress(
            config->by_hand
                ? "%zu of %zu presses. Press the key unevenly, about once a second, in \"%s\"."
                : "%zu of %zu presses. Leave \"%s\" in focus.",
            progress->presses, config->presses, progress->window);
    asked->shown_step = step;
    return !thock_os_interrupted();
}

static thock_status read_point(const char *text, capture_keys *keys, thock_error *error)
{
    bool clicks = false;
    for (size_t key = 0; key < keys->count; key++)
        clicks |= capture_is_click(keys->names[key]);
    char *comma, *end = NULL;
    long x = strtol(text, &comma, 10),
         y = comma > text && *comma == ',' ? strtol(comma + 1, &end, 10) : -1;
    if (!clicks || !end || end == comma + 1 || *end || x < 0 || y < 0 || x > INT16_MAX ||
        y > INT16_MAX)
        return THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                          "--at takes a click's place in whole pixels, as in: thock watch --key "
                          "click --at 320,200");
    keys->has_point = true;
    keys->x = (int)x;
    keys->y = (int)y;
    return THOCK_OK;
}

static thock_status read_request(cli_call *call, request *asked, thock_error *error)
{
    capture_config *config = &asked->config;
    *config =
        (capture_config){.presses = (size_t)cli_number(call, "presses", CAPTURE_DEFAULT_PRESSES),
                         .gap_ms = cli_number(call, "gap-ms", CAPTURE_DEFAULT_GAP_MS),
                         .window = cli_text(call, "window", NULL),
                         .by_hand = cli_has(call, "by-hand"),
                         .is_attended = thock_os_is_terminal(stdin) || thock_os_is_terminal(stderr),
                         .progress = show_progress,
                         .user = asked};
    if (!cli_has(call, "key"))
        return THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                          "Name the key that makes a sound in the game, as in: thock watch --key "
                          "space");
    if ((double)config->presses * config->gap_ms * 1.5 > 1000.0 * CAPTURE_MAX_SECONDS)
        return THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                          "That run could take over %d s, the limit. Lower --presses or --gap-ms.",
                          CAPTURE_MAX_SECONDS);
    thock_status status = capture_parse_keys(cli_text(call, "key", NULL), &config->keys, error);
    if (status == THOCK_OK && cli_has(call, "at"))
        status = read_point(cli_text(call, "at", NULL), &config->keys, error);
    if (status == THOCK_OK && cli_has(call, "sound"))
        status =
            watch_read_asset(cli_text(call, "sound", NULL), &asked->asset, &call->notices, error);
    if (status == THOCK_OK && cli_has(call, "baseline"))
        status = read_saved_result(cli_text(call, "baseline", NULL), &asked->baseline.saved, error);
    if (status == THOCK_OK && cli_has(call, "baseline"))
        status = read_watch_baseline(cli_text(call, "baseline", NULL), &asked->baseline, error);
    if (status == THOCK_OK && cli_has(call, "profile"))
        status = thock_profile_load(cli_text(call, "profile", NULL), &asked->profile, error);
    if (status == THOCK_OK && cli_has(call, "profile"))
        status = watch_hardware_share(&asked->profile, false, &(audio_output_share){0}, error);
    return status;
}

static cli_exit show(cli_call *call, const request *asked, const game_capture *capture,
                     const watch_result *result)
{
    watch_view view = {capture, &asked->config.keys, result, .by_hand = asked->config.by_hand};
    if (cli_has(call, "profile") &&
        watch_hardware_share(&asked->profile, capture->stamps_count_output_latency, &view.hardware,
                             NULL) == THOCK_OK)
        view.profile = asked->profile.name;
    if (cli_has(call, "baseline")) {
        view.baseline = &asked->baseline;
        warn_of_other_setup(&view, &call->notices);
    }
    json_t *json = watch_json(&view);
    print_watch(json, cli_has(call, "details"));
    const cli_gate gate = {"max-ms",
                           result->outliers > 1 ? "The second longest time from key to sound"
                                                : "The median time from key to sound",
                           UNIT_MS};
    gate_evidence evidence = watch_evidence(result, asked->config.presses);
    return finish_checked(call, json, &gate, &evidence);
}

static cli_exit run(cli_call *call)
{
    request asked = {0};
    game_capture capture = {0};
    watch_result result;
    thock_error error;
    thock_status status = read_request(call, &asked, &error);
    if (status == THOCK_OK)
        status = capture_run(&asked.config, &capture, &call->notices, &error);
    if (status == THOCK_OK) {
        cli_progress("Looking for the sound.");
        status = watch_analyze(&capture, asked.asset.sound.samples ? &asked.asset : NULL, &result,
                               &call->notices, &error);
    }
    cli_exit code =
        status == THOCK_OK ? show(call, &asked, &capture, &result) : cli_fail(call, &error);
    capture_free(&capture);
    thock_signal_free(&asked.asset.sound);
    json_decref(asked.baseline.saved);
    return code;
}

const cli_command watch_command = {
    .name = "watch",
    .audience = CLI_FOR_DEVELOPERS,
    .summary = "time a running game's sound and picture from the key press",
    .description =
        "Presses a key in a running game for some 20 seconds, and tells how late its sound and "
        "picture are, where the time goes, and what to change first.\n"
        "Go to a place where the key makes a sound every time, such as a menu. Then run this and "
        "click on the game. Keys go only to that window. No sound or picture is stored.",
    .examples = "thock watch --key space\n"
                "thock watch --key Down,Up --window LBreakout --json > before.json\n"
                "thock watch --key space --sound jump.wav --baseline before.json --max-ms 60",
    .options = {options},
    .opens_devices = true,
    .run = run,
};
