#include "calib/os/clock.h"
#include "calib/support/text.h"
#include "measure/figure/rounding.h"
#include "measure/loopback/loopback.h"
#include "ui/cli/flags.h"
#include "ui/cli/outcome.h"
#include "ui/results/gate.h"
#include "ui/results/loopback.h"

#include <string.h>
#include <thock/profile.h>

enum { POLL_MS = 10, POLLS_PER_REDRAW = 3, SECONDS_PER_DAY = 86400 };

static void show_progress(loopback_progress progress)
{
    prose line = {""};
    if (progress.runs > 1)
        say(&line, "Start %zu of %zu: ", progress.run + 1, progress.runs);
    if (progress.phase == LOOPBACK_OPENING) {
        cli_progress("%sOpening the device", line.text);
        return;
    }
    if (isnan(progress.reading_ms))
        say(&line, "Listening");
    else
        say(&line, "%s ms%s",
            figure_with_uncertainty(progress.reading_ms, progress.reading_uncertainty_ms).text,
            progress.simulated ? " (simulated)" : "");
    cli_progress("%s  out %.0f dBFS, in %.0f dBFS  %.0f%%", line.text, progress.output_db,
                 progress.input_db, 100 * progress.share_done);
}

static thock_status measure(const loopback_config *config, loopback_result *result,
                            thock_notices *notices, thock_error *error)
{
    loopback_test *test;
    thock_status status = loopback_start(config, &test, error);
    if (status != THOCK_OK)
        return status;
    for (unsigned polls = 0;; polls++) {
        loopback_progress progress = loopback_poll(test);
        if (progress.phase == LOOPBACK_ENDED)
            return loopback_finish(test, result, notices, error);
        if (polls % POLLS_PER_REDRAW == 0)
            show_progress(progress);
        thock_os_sleep_ms(POLL_MS);
    }
}

/* Finds what would stop a save before any sound is played. */
static thock_status check_profile(const char *name, const audio_route *route, thock_error *error)
{
    if (route->output && strcmp(route->output, AUDIO_VIRTUAL_DEVICE) == 0)
        return THOCK_FAIL(error, THOCK_SIMULATED,
                          "The virtual device is simulated, and its figures are not saved. Leave "
                          "out --profile, or measure a real device.");
    thock_profile profile;
    return thock_profile_load_or_new(name, &profile, error);
}

static cli_exit run(cli_call *call)
{
    loopback_config config = {
        .route = cli_route(call),
        .runs = (size_t)cli_number(call, "runs", 0),
        .seconds = cli_number(call, "seconds", 0),
        .distance_m = cli_number(call, "distance-m", 0),
        .input_channel = (size_t)cli_number(call, "channel", 0),
        .gated = cli_has(call, "max-ms"),
    };
    const char *profile = cli_text(call, "profile", NULL);
    loopback_result result;
    thock_error error;
    if ((profile && check_profile(profile, &config.route, &error) != THOCK_OK) ||
        measure(&config, &result, &call->notices, &error) != THOCK_OK)
        return cli_fail(call, &error);

    if (profile && loopback_save(&result, profile, &call->notices, &error) != THOCK_OK) {
        thock_append_to(error.message, sizeof error.message, " Not saved: %s",
                        loopback_verdict(&result).text);
        return cli_fail(call, &error);
    }
    json_t *json = loopback_json(&result, profile);
    print_stream(&result.stream);
    print_fields(json, LOOPBACK.rows, cli_has(call, "details"));
    cli_paragraph(0, "\n%s", loopback_meaning(&result).text);
    static const cli_gate gate = {"max-ms", "The longest round trip", UNIT_MS};
    return finish_checked(call, json, &gate, &result.evidence);
}

static const cli_option options[] = {
    {"runs", CLI_WHOLE, "N",
     "start the stream N times, to see whether the delay changes (1 on JACK, else up to 3)", 1,
     LOOPBACK_MAX_RUNS},
    {"seconds", CLI_NUMBER, "S", "follow one stream for S seconds, for drift and steps", 1,
     SECONDS_PER_DAY},
    {"max-ms", CLI_NUMBER, "MS", "exit with 4 if the round trip is ever longer", 0,
     THOCK_PROFILE_MAX_MS},
    {"distance-m", CLI_NUMBER, "M",
     "take out the time that sound needs from loudspeaker to microphone", 0, 500},
    {"channel", CLI_WHOLE, "N", "listen on this input channel alone", 1, AUDIO_MAX_INPUT_CHANNELS},
    {"profile", CLI_TEXT, "NAME", .help = "save the round trip in this profile"},
    {0},
};

const cli_command measure_command = {
    .name = "measure",
    .audience = CLI_FOR_DEVELOPERS,
    .summary = "measure the round trip through a cable or a microphone",
    .description = "Plays a hiss and listens for it, through a cable from output to input, or from "
                   "a loudspeaker or an earbud to a microphone. It finds the level, the input "
                   "channel, the polarity and any delay up to 2.5 s by itself, and stops as soon "
                   "as it is certain.\nThe hiss starts at -20 dBFS and may rise to -6 dBFS: take "
                   "headphones off, or turn them down.",
    .examples = "thock measure\n"
                "thock measure --output HDMI --input USB --distance-m 2.5\n"
                "thock measure --runs 5 --max-ms 40\n"
                "thock measure --device virtual --seconds 10",
    .options = {options, cli_device_options},
    .opens_devices = true,
    .run = run,
};
