#include "ui/results/sync.h"
#include "measure/capture/run.h"
#include "measure/os/console.h"
#include "ui/cli/outcome.h"
#include "ui/report/saved_result.h"
#include "ui/results/gate.h"

enum { USUAL_SECONDS = 30, LEAST_SECONDS = 8 };

static const cli_option options[] = {
    {"window", CLI_TEXT, "TITLE",
     .help = "watch a running game instead, by its window's title or a part of it"},
    {"seconds", CLI_NUMBER, "S", "how long to watch the window (30)", LEAST_SECONDS,
     CAPTURE_MAX_SECONDS},
    {"baseline", CLI_TEXT, "RESULT.json",
     .help = "give the change from an earlier run, saved with --json; that cancels any shift "
             "that the recorder adds"},
    {"max-ms", CLI_NUMBER, "MS",
     "exit 4 if the sound is typically further from the picture, early or late", 0, 60000},
    {"keep-frame", CLI_SWITCH,
     .help = "store one coarse grey frame in the JSON, for the report to show"},
    {0}};

typedef struct {
    double total_s, shown_s;
} progress_line;

static bool show_reading(void *user, double done_s, double total_s)
{
    progress_line *line = user;
    if (floor(done_s) != line->shown_s && total_s >= done_s)
        cli_progress("%.0f of %.0f s", done_s, total_s);
    else if (floor(done_s) != line->shown_s)
        cli_progress("%.0f s", done_s);
    line->shown_s = floor(done_s);
    return !thock_os_interrupted();
}

static bool show_watching(void *user, const capture_progress *progress)
{
    if (progress->stage == CAPTURE_RUNNING)
        return show_reading(user, progress->seconds, ((progress_line *)user)->total_s);
    cli_progress("Click on the game's window.");
    return !thock_os_interrupted();
}

static thock_status watch_window(cli_call *call, game_capture *capture, sync_result *result,
                                 thock_error *error)
{
    progress_line line = {cli_number(call, "seconds", USUAL_SECONDS), -1};
    capture_config config = {.seconds = line.total_s,
                             .window = cli_text(call, "window", NULL),
                             .is_attended =
                                 thock_os_is_terminal(stdin) || thock_os_is_terminal(stderr),
                             .progress = show_watching,
                             .user = &line};
    thock_status status = capture_run(&config, capture, &call->notices, error);
    if (status != THOCK_OK)
        return status;
    if (thock_os_interrupted())
        THOCK_NOTIFY_WITH(&call->notices, NOTICE_WATCHING_STOPPED,
                          .number = {line.shown_s, line.total_s});
    return sync_capture(capture, result, &call->notices, error);
}

static cli_exit show(cli_call *call, const sync_view *view)
{
    cli_gate gate = {"max-ms",
                     sync_is_constant(&view->result->trend)
                         ? "The median distance from picture to sound"
                         : "In the worst stretch, the distance from picture to sound",
                     UNIT_MS};
    json_t *json = sync_json(view);
    print_sync(json, cli_has(call, "details"));
    gate_evidence evidence = sync_evidence(view->result);
    return finish_checked(call, json, &gate, &evidence);
}

static cli_exit run(cli_call *call)
{
    bool is_live = cli_has(call, "window");
    if (is_live == (call->operand_count > 0))
        return cli_fail_usage(call, "Give either a video or a running game, as in: thock sync "
                                    "clip.mp4, or thock sync --window TITLE");
    if (cli_has(call, "seconds") && !is_live)
        return cli_fail_usage(call, "--seconds goes with --window. A video is read to its end.");

    const char *baseline_path = cli_text(call, "baseline", NULL);
    json_t *saved = NULL;
    figure_sample before;
    figure_change change;
    game_capture capture = {0};
    sync_result result = {0};
    thock_error error;
    thock_status status =
        baseline_path ? read_saved_result(baseline_path, &saved, &error) : THOCK_OK;
    if (status == THOCK_OK && saved)
        status = read_sync_baseline(saved, baseline_path, &before, &error);
    if (status == THOCK_OK)
        status = is_live
                     ? watch_window(call, &capture, &result, &error)
                     : sync_video(call->operands[0], show_reading, &(progress_line){.shown_s = -1},
                                  &result, &call->notices, &error);
    if (status == THOCK_OK && saved) {
        change = figure_compare(&before, &result.sample);
        warn_of_sync_baseline(saved, &result, &call->notices);
    }
    sync_view view = {&result, is_live ? capture.window : call->operands[0], saved ? &change : NULL,
                      cli_has(call, "keep-frame")};
    cli_exit code = status == THOCK_OK ? show(call, &view) : cli_fail(call, &error);
    sync_free(&result);
    capture_free(&capture);
    json_decref(saved);
    return code;
}

const cli_command sync_command = {
    .name = "sync",
    .audience = CLI_FOR_PLAYERS,
    .summary = "tell how far the sound is from the picture, in a video or a game",
    .operands = "[VIDEO]",
    .description = "Finds what flashes with what sound, and times each hit. Give it a screen "
                   "recording, a capture, or a phone's film of a screen, with ten hits or more. "
                   "The music may stay on. It presses nothing, and stores no picture unasked.",
    .examples = "thock sync clip.mp4\n"
                "thock sync desk.mov --json > desk.json\n"
                "thock sync tv.mov --baseline desk.json\n"
                "thock sync --window StepMania --max-ms 40",
    .max_operands = 1,
    .options = {options},
    .opens_devices = true,
    .run = run,
};
