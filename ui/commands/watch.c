#include "ui/results/watch.h"
#include "calib/support/number.h"
#include "measure/os/console.h"
#include "measure/watch/capture/run.h"
#include "ui/cli/outcome.h"
#include "ui/cli/terminal.h"
#include "ui/results/gate.h"

enum { LEAST_GAP_MS = 300, MOST_GAP_MS = 5000 };

static const cli_option options[] = {
    {"key", CLI_TEXT, "KEY[,KEY]",
     .help = "the key that makes a sound, by X's name for it: space, Return, Down, a; several "
             "are pressed in turn"},
    {"window", CLI_TEXT, "TITLE",
     .help = "the game's window, by its title or a part of it (the window that you click on)"},
    {"presses", CLI_WHOLE, "N", "how many presses to time (24)", WATCH_MIN_PRESSES,
     WATCH_MAX_PRESSES},
    {"gap-ms", CLI_NUMBER, "MS",
     "the least time between presses, and the longest delay that can be found (600)", LEAST_GAP_MS,
     MOST_GAP_MS},
    {"by-hand", CLI_SWITCH, NULL, .help = "you press the key, and thock notes when"},
    {"sound", CLI_TEXT, "FILE",
     .help = "the sound's own file: finds it under louder music, and shows silence at its start"},
    {"profile", CLI_TEXT, "NAME", .help = "add the output's own delay, from this saved profile"},
    {"baseline", CLI_TEXT, "RESULT.json", .help = "compare with an earlier run, saved with --json"},
    {"max-ms", CLI_NUMBER, "MS", "exit 4 if the median time from key to sound is longer", 0, 60000},
    {0}};

/* All that the flags name is read before the first key is pressed. */
typedef struct {
    watch_config config;
    watch_asset asset;
    watch_baseline baseline;
    thock_profile profile;
    size_t shown_step; /* of the progress line; 0: none yet */
} request;

static bool show_progress(void *user, const watch_progress *progress)
{
    request *asked = user;
    const watch_config *config = &asked->config;
    size_t step = progress->window ? 2 + progress->presses : 1;
    if (step != asked->shown_step && !progress->window)
        cli_progress("Click on the game's window, and leave it in focus.");
    else if (step != asked->shown_step)
        cli_progress(config->by_hand
                         ? "%zu of %zu presses. Press the key about once a second in \"%s\"."
                         : "%zu of %zu presses. Leave \"%s\" in focus.",
                     progress->presses, config->presses, progress->window);
    asked->shown_step = step;
    return !thock_os_interrupted();
}

static thock_status read_request(cli_call *call, request *asked, thock_error *error)
{
    watch_config *config = &asked->config;
    *config =
        (watch_config){.presses = (size_t)cli_number(call, "presses", WATCH_DEFAULT_PRESSES),
                       .gap_ms = cli_number(call, "gap-ms", WATCH_DEFAULT_GAP_MS),
                       .window = cli_text(call, "window", NULL),
                       .by_hand = cli_has(call, "by-hand"),
                       .is_attended = thock_os_is_terminal(stdin) || thock_os_is_terminal(stderr),
                       .progress = show_progress,
                       .user = asked};
    if (!cli_has(call, "key"))
        return THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                          "Name the key that makes a sound in the game, as in: thock watch --key "
                          "space");
    if ((double)config->presses * config->gap_ms * 1.5 > 1000.0 * WATCH_MAX_SECONDS)
        return THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                          "That run could take over %d s, the limit. Lower --presses or --gap-ms.",
                          WATCH_MAX_SECONDS);
    thock_status status = watch_parse_keys(cli_text(call, "key", NULL), &config->keys, error);
    if (status == THOCK_OK && cli_has(call, "sound"))
        status =
            watch_read_asset(cli_text(call, "sound", NULL), &asked->asset, &call->notices, error);
    if (status == THOCK_OK && cli_has(call, "baseline"))
        status = read_watch_baseline(cli_text(call, "baseline", NULL), &asked->baseline, error);
    if (status == THOCK_OK && cli_has(call, "profile"))
        status = thock_profile_load(cli_text(call, "profile", NULL), &asked->profile, error);
    if (status == THOCK_OK && cli_has(call, "profile"))
        status = watch_hardware_share(&asked->profile, false, &(audio_output_share){0}, error);
    return status;
}

static cli_exit show(cli_call *call, const request *asked, const watch_capture *capture,
                     const watch_result *result)
{
    watch_view view = {capture, &asked->config.keys, result, .by_hand = asked->config.by_hand};
    if (cli_has(call, "profile") &&
        watch_hardware_share(&asked->profile, capture->stamps_count_output_latency, &view.hardware,
                             NULL) == THOCK_OK)
        view.profile = asked->profile.name;
    if (cli_has(call, "baseline")) {
        watch_sample now = watch_sample_of(result);
        view.baseline = &asked->baseline.sample;
        warn_of_other_setup(&asked->baseline, &view, &call->notices);
        view.change = watch_compare(view.baseline, &now);
    }
    json_t *json = call->json ? watch_json(&view) : NULL;
    if (!call->json)
        print_watch(&view, cli_has(call, "details"));
    static const cli_gate gate = {"max-ms", "The median time from key to sound", UNIT_MS};
    gate_evidence evidence = {
        {checked_count(CHECKED_PRESSES, asked->config.presses, result->key_to_sound.n)},
        .part_count = 1,
        .figure = result->key_to_sound.median,
        .uncertainty = result->margin_ms};
    return finish_checked(call, json, &gate, &evidence);
}

static cli_exit run(cli_call *call)
{
    request asked = {0};
    watch_capture capture = {0};
    watch_result result;
    thock_error error;
    thock_status status = read_request(call, &asked, &error);
    if (status == THOCK_OK)
        status = watch_run(&asked.config, &capture, &call->notices, &error);
    if (status == THOCK_OK) {
        cli_progress("Looking for the sound.");
        status = watch_analyze(&capture, asked.asset.sound.samples ? &asked.asset : NULL, &result,
                               &call->notices, &error);
    }
    cli_exit code =
        status == THOCK_OK ? show(call, &asked, &capture, &result) : cli_fail(call, &error);
    watch_capture_free(&capture);
    thock_signal_free(&asked.asset.sound);
    return code;
}

const cli_command watch_command = {
    .name = "watch",
    .audience = CLI_FOR_DEVELOPERS,
    .summary = "time a running game's sound and picture from the key press",
    .description =
        "Presses a key in a running game, records what the game plays and watches its window. In "
        "about 20 seconds it tells how long after the key the sound and the picture come, where "
        "that time goes, and what to change first. The game needs no change, and its music may "
        "stay on.\n"
        "Start the game, and go to a place where the key makes a sound every time, such as a "
        "menu. Then run this and click on the game. Keys go only to that window, and only while "
        "it has the focus. No sound or picture is stored.",
    .examples = "thock watch --key space\n"
                "thock watch --key Down,Up --window LBreakout --json > before.json\n"
                "thock watch --key space --sound jump.wav --baseline before.json --max-ms 60",
    .options = {options},
    .opens_devices = true,
    .run = run,
};
