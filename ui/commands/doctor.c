#include "calib/games/switch.h"
#include "calib/os/clock.h"
#include "calib/os/thread.h"
#include "calib/support/array.h"
#include "calib/support/units.h"
#include "measure/device/live.h"
#include "measure/loopback/loopback.h"
#include "measure/os/console.h"
#include "measure/os/system.h"
#include "ui/cli/anonymous.h"
#include "ui/cli/flags.h"
#include "ui/cli/outcome.h"
#include "ui/notices/notices.h"
#include "ui/results/stream.h"
#include "ui/screen/window/display.h"

#include <string.h>

enum { POLL_MS = 10, STREAM_S = 2, LABEL_COLUMNS = 10 };
/* In seconds from the start. A driver's call that hangs adds up to 6, and all must end within 30.
 */
enum { STREAM_DEADLINE_S = 10, LOOPBACK_DEADLINE_S = 22 };
/* Any microphone has more noise than this. */
static const double DEAD_INPUT_DB = -110;

typedef enum { CHECK_OK, CHECK_SKIPPED, CHECK_PROBLEM } check_state;

typedef struct {
    check_state state;
    prose facts, advice; /* lines, each with its end */
    thock_notices notices;
} finding;

typedef struct {
    audio_route route;
    int64_t started_ns;
    device_listing listing;
    const audio_device *output, *input; /* NULL where there is none */
    bool plays;
} machine;

static void conclude(finding *found, check_state state, const char *advice)
{
    found->state = state > found->state ? state : found->state;
    say(&found->advice, "%s\n", advice);
}

static bool is_past(const machine *pc, int deadline_s)
{
    return thock_now_ns() - pc->started_ns > deadline_s * NS_PER_S;
}

static void check_system(machine *pc, finding *found)
{
    (void)pc;
    char system[256];
    thock_os_describe_system(system, sizeof system);
    SDL_version sdl;
    SDL_GetVersion(&sdl);
    const char *portaudio = audio_library_version();
    say(&found->facts, "%s, cores: %d\n", system, (int)thock_os_core_count());
    say(&found->facts, "thock %s, %.*s, SDL %d.%d.%d\n", THOCK_PROGRAM_VERSION,
        (int)strcspn(portaudio, ","), portaudio, sdl.major, sdl.minor, sdl.patch);
}

static void check_devices(machine *pc, finding *found)
{
    thock_error error;
    const audio_devices *all = &pc->listing.all;
    if (list_devices(&pc->listing, true, &found->notices, &error) != THOCK_OK) {
        conclude(found, CHECK_PROBLEM, error.message);
        return;
    }
    if (found->notices.count)
        found->state = CHECK_PROBLEM;
    const audio_device *output = pc->listing.output;
    if (pc->route.output &&
        audio_choose_device(all, pc->route.output, AUDIO_OUTPUT, NULL, &output, &error) != THOCK_OK)
        conclude(found, CHECK_PROBLEM, error.message);
    pc->output = output;
    if (output && audio_choose_device(all, pc->route.input, AUDIO_INPUT, output, &pc->input,
                                      &error) != THOCK_OK)
        conclude(found, pc->route.input ? CHECK_PROBLEM : CHECK_OK, error.message);
    if (output && output->is_muted[AUDIO_OUTPUT])
        conclude(found, CHECK_PROBLEM, "The output is muted. Turn it up in the sound settings.");
    if (pc->input && pc->input->is_muted[AUDIO_INPUT])
        conclude(found, CHECK_PROBLEM, "The input is muted. Turn it up in the sound settings.");
    for (const audio_device *device = all->items; device < all->items + all->count; device++) {
        bool is_used = device == output || device == pc->input;
        if (is_used || !(device->is_hidden || device->simulated || device->is_monitor))
            say(&found->facts, "%s %s [%s, %.0f Hz, %d out, %d in%s]\n", is_used ? "*" : "-",
                device->name, device->host_api, device->sample_rate, device->outputs,
                device->inputs,
                device->is_headset || device->bus == AUDIO_BUS_BLUETOOTH ? ", Bluetooth" : "");
    }
}

static void play_silence(void *user, const audio_block *block, float *output)
{
    (void)user, (void)block, (void)output;
}

static thock_status hold_stream(const machine *pc, live_run *run, thock_error *error)
{
    thock_status status;
    while ((status = live_poll(run, error)) == THOCK_OK && !live_has_settled(run)) {
        if (is_past(pc, STREAM_DEADLINE_S))
            return THOCK_FAIL(error, THOCK_NOT_READY,
                              "The sound did not run steadily in %d s. Close other programs.",
                              STREAM_DEADLINE_S);
        thock_os_sleep_ms(POLL_MS);
    }
    if (status == THOCK_OK)
        status = live_begin(run, error);
    int64_t end_ns = thock_now_ns() + STREAM_S * NS_PER_S;
    for (; status == THOCK_OK && thock_now_ns() < end_ns; thock_os_sleep_ms(POLL_MS))
        status = live_poll(run, error);
    return status;
}

static void check_stream(machine *pc, finding *found)
{
    if (!pc->output) {
        conclude(found, CHECK_SKIPPED, "There is no output.");
        return;
    }
    live_config config = {.route = pc->route, .render = play_silence};
    live_run *run;
    thock_error error;
    thock_status status = live_open(&config, &run, &found->notices, &error);
    if (status == THOCK_OK)
        status = hold_stream(pc, run, &error);
    pc->plays = status == THOCK_OK;
    if (pc->plays) {
        audio_stream_info info = live_info(run);
        audio_progress progress = live_progress(run);
        say(&found->facts, "%.0f Hz, blocks of %zu, queue %.0f ms, reported %s ms%s\n",
            info.sample_rate, info.buffer_frames, info.queue_ms,
            figure_with_uncertainty(info.reported_output_ms, info.reported_output_uncertainty_ms)
                .text,
            info.simulated ? " (simulated)" : "");
        say(&found->facts, "%u underruns in %d s, jitter %.2f ms, %s priority\n", progress.xruns,
            STREAM_S, progress.jitter_ms, live_has_realtime(run) ? "real-time" : "ordinary");
        if (progress.xruns)
            conclude(found, CHECK_PROBLEM,
                     "The sound broke up. Close other programs; `thock soak` finds the cause.");
    } else {
        conclude(found, CHECK_PROBLEM, error.message);
    }
    live_close(run);
}

static void check_loopback(machine *pc, finding *found)
{
    if (!pc->plays || !pc->input || pc->input->is_headset) {
        conclude(found, CHECK_SKIPPED,
                 "It needs a working output, and a microphone or cable that is not Bluetooth.");
        return;
    }
    if (pc->output->is_muted[AUDIO_OUTPUT] || pc->input->is_muted[AUDIO_INPUT]) {
        conclude(found, CHECK_SKIPPED, "A muted device passes no hiss.");
        return;
    }
    loopback_test *test;
    loopback_result result;
    double input_db = -INFINITY;
    thock_error error;
    thock_status status =
        loopback_start(&(loopback_config){.route = pc->route, .runs = 1}, &test, &error);
    if (status == THOCK_OK) {
        for (; !is_past(pc, LOOPBACK_DEADLINE_S); thock_os_sleep_ms(POLL_MS)) {
            loopback_progress progress = loopback_poll(test);
            input_db = fmax(input_db, progress.input_db);
            if (progress.phase == LOOPBACK_ENDED)
                break;
        }
        loopback_cancel(test);
        status = loopback_finish(test, &result, &found->notices, &error);
    }
    if (status == THOCK_OK) {
        say(&found->facts, "round trip %s ms%s%s\n",
            figure_with_uncertainty(result.reading.delay_ms, result.reading.uncertainty_ms).text,
            result.stream.input_is_raw ? ", raw input" : "",
            result.stream.simulated ? " (simulated)" : "");
        found->state = result.stream.input_is_monitor ? CHECK_SKIPPED : CHECK_OK;
    } else if (status == THOCK_CANCELLED) {
        conclude(found, CHECK_SKIPPED, "Time ran out. `thock measure` listens for longer.");
    } else if (status == THOCK_NO_SIGNAL && input_db > DEAD_INPUT_DB) {
        say(&found->facts, "the input works, and peaks at %.0f dBFS\n", input_db);
        conclude(found, CHECK_SKIPPED,
                 "It did not hear the hiss, as is usual with headphones. To check the loopback, "
                 "hold them to the microphone.");
    } else {
        conclude(found, CHECK_PROBLEM, error.message);
    }
}

static void check_display(machine *pc, finding *found)
{
    (void)pc;
    if (!display_connect()) {
        conclude(found, CHECK_SKIPPED, "There is no display, so the window cannot open.");
        return;
    }
    display screen;
    if (display_open(&screen, false)) {
        pacer pace = display_find_pace(&screen);
        say(&found->facts, "%s, drawn by the %s, %s\n", SDL_GetCurrentVideoDriver(),
            screen.renderer ? "GPU" : "CPU",
            pace.vsync
                ? prose_of("vsync at %.0f Hz", (double)NS_PER_S / (double)pace.period_ns).text
                : "no vsync");
        if (!pace.vsync)
            conclude(found, CHECK_OK,
                     "Without vsync a picture is timed only to a frame. Turn it on in the "
                     "graphics driver, if it can be.");
    } else {
        conclude(
            found, CHECK_PROBLEM,
            prose_of("The window did not open: %s. Update the graphics driver.", SDL_GetError())
                .text);
    }
    display_close(&screen);
    display_disconnect();
}

/* A profile's name is the player's own, so the reasons are left to `status`. */
static void check_games(machine *pc, finding *found)
{
    static const char *const states[] = {[THOCK_STATE_RIGHT] = "right",
                                         [THOCK_STATE_ELSEWHERE] = "on another profile",
                                         [THOCK_STATE_RUNNING] = "running, on another profile",
                                         [THOCK_STATE_NO_PROFILE] = "no profile for this output",
                                         [THOCK_STATE_PROBLEM] = "cannot be switched"};
    thock_switch status;
    thock_error error;
    if (thock_games_status(pc->output ? pc->output->name : "", &status, &error) != THOCK_OK)
        conclude(found, CHECK_PROBLEM, error.message);
    bool any_is_off = false;
    for (size_t i = 0; i < status.game_count; i++) {
        const thock_switched_game *game = &status.games[i];
        if (game->plan.by_hand)
            continue;
        say(&found->facts, "%s (%s): %s\n", game->plan.game->name, states[game->state],
            game->plan.path);
        any_is_off |= game->state != THOCK_STATE_RIGHT && game->state != THOCK_STATE_NO_PROFILE;
    }
    thock_free_switch(&status);
    if (any_is_off)
        conclude(found, CHECK_PROBLEM,
                 "A game is not set for this output. `thock status` says what to do.");
    if (!found->facts.text[0] && found->state == CHECK_OK)
        conclude(found, CHECK_SKIPPED,
                 "None was found. Start a game once, or show thock its folder in the window.");
}

static const struct {
    const char *name;
    void (*run)(machine *pc, finding *found);
} CHECKS[] = {{"system", check_system},     {"devices", check_devices}, {"stream", check_stream},
              {"loopback", check_loopback}, {"display", check_display}, {"games", check_games}};

/* The report is meant to be pasted in public, so it names nobody. */
static json_t *public_lines_json(const prose *lines, const audio_devices *devices)
{
    char text[sizeof lines->text];
    copy_anonymous(text, sizeof text, lines->text);
    for (size_t i = 0; i < devices->count; i++)
        hide_owner(text, sizeof text, devices->items[i].name);
    json_t *list = json_array();
    for (char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n"))
        (void)json_array_append_new(list, json_text(line));
    return list;
}

/* Prints the check, and returns its JSON. */
static json_t *report_check(const char *name, const finding *found, const audio_devices *devices)
{
    static const char *const states[] = {"ok", "skipped", "problem"};
    static const char *const leads[] = {"", "Not checked. ", "PROBLEM: "};
    json_t *facts = public_lines_json(&found->facts, devices);
    json_t *advice = public_lines_json(&found->advice, devices);
    const char *label = name;
    for (size_t i = 0; i < json_array_size(facts); i++, label = "")
        cli_print("%-*s%s\n", LABEL_COLUMNS, label, json_string_value(json_array_get(facts, i)));
    for (size_t i = 0; i < json_array_size(advice); i++, label = "")
        cli_labelled(label, LABEL_COLUMNS, "%s%s", i ? "" : leads[found->state],
                     json_string_value(json_array_get(advice, i)));
    return json_pack("{s:s, s:s, s:o, s:o}", "name", name, "state", states[found->state], "facts",
                     facts, "advice", advice);
}

static cli_exit run(cli_call *call)
{
    machine pc = {.route = cli_route(call), .started_ns = thock_now_ns()};
    finding found[THOCK_COUNT(CHECKS)] = {0};
    if (!call->json)
        cli_tell("A hiss will play for some seconds. Take headphones off, or turn them down.");
    for (size_t i = 0; i < THOCK_COUNT(CHECKS); i++) {
        cli_progress("Checking the %s", CHECKS[i].name);
        CHECKS[i].run(&pc, &found[i]);
        if (thock_os_interrupted())
            return cli_fail(call, &(thock_error){THOCK_CANCELLED, "Stopped before the end."});
    }

    json_t *checks = json_array();
    thock_notices told = {0}; /* the devices' warnings come again with each stream */
    prose troubled = {""};
    cli_print("```\n");
    for (size_t i = 0; i < THOCK_COUNT(CHECKS); i++) {
        size_t known = notices_shown(&told);
        thock_add_notices(&told, &found[i].notices);
        for (; known < notices_shown(&told); known++)
            conclude(&found[i], CHECK_OK, notice_shown(&told, known, NOTICE_FOR_TERMINAL).text);
        if (found[i].state == CHECK_PROBLEM)
            say(&troubled, "%s%s", *troubled.text ? ", " : "See PROBLEM under: ", CHECKS[i].name);
        (void)json_array_append_new(checks,
                                    report_check(CHECKS[i].name, &found[i], &pc.listing.all));
    }
    cli_print("```\n%s. For a bug report, paste the block above.\n",
              *troubled.text ? troubled.text : "No problem in what was checked");
    return cli_finish_as(call, json_pack("{s:o}", "checks", checks),
                         *troubled.text ? CLI_EXIT_FAILED : CLI_EXIT_RESULT);
}

const cli_command doctor_command = {
    .name = "doctor",
    .audience = CLI_FOR_PLAYERS,
    .summary = "check this computer, and say how to mend what is wrong",
    .description = "Goes through the sound devices, a stream, the loopback, the display and the "
                   "games, in under 30 s. It plays a hiss, and changes nothing. What it prints "
                   "can be pasted into a bug report. It exits with 1 if it found a problem.",
    .examples = "thock doctor\n"
                "thock doctor --output HDMI",
    .options = {cli_device_options},
    .opens_devices = true,
    .run = run,
};
