#include "calib/support/text.h"
#include "measure/delay/files.h"
#include "measure/sync/probe_video.h"
#include "ui/cli/flags.h"
#include "ui/cli/outcome.h"

#include <string.h>

enum { USUAL_RATE = 48000, LOWEST_RATE = 8000, HIGHEST_RATE = 384000 };

static const cli_file_kind PROBE_FILE = {.name = "a test sound", .is_own = is_probe_file};
static const cli_file_kind PROBE_VIDEO = {.name = "a test video", .is_own = is_probe_video};

#define PROBE_ROWS(X)                                                  \
    X(file, TEXT, path, "File")                                        \
    X(sample_rate, NUMBER, probe->sample_rate, "Sample rate", UNIT_HZ) \
    X(seconds, NUMBER, probe->seconds, "Length", UNIT_S)               \
    X(peak_dbfs, NUMBER, probe->peak_db, "Peak", UNIT_DB)
DECLARE_FIELDS(PROBE, PROBE_ROWS);
DEFINE_PRIVATE_FIELDS(PROBE, PROBE_ROWS,
                      probe_json(const char *path, const delay_probe_file *probe))

static bool ends_in(const char *path, const char *ending)
{
    return strrchr(path, '.') && thock_same_ignoring_case(strrchr(path, '.'), ending);
}

static cli_exit run(cli_call *call)
{
    const char *path = call->operands[0];
    if (ends_in(path, ".mov") || ends_in(path, ".mkv") || ends_in(path, ".webm") ||
        ends_in(path, ".avi"))
        return cli_fail_usage(call, "The test video is an MP4 file, so end its name in .mp4.");
    bool is_video = ends_in(path, ".mp4");
    double rate = cli_number(call, "rate", USUAL_RATE);
    delay_probe_file probe = {
        .sample_rate = rate, .seconds = PROBE_VIDEO_SECONDS, .peak_db = PROBE_VIDEO_PEAK_DB};
    thock_error error;
    thock_status status =
        cli_check_replacing(call, path, is_video ? &PROBE_VIDEO : &PROBE_FILE, &error);
    if (status == THOCK_OK)
        status = is_video ? sync_write_probe(path, rate, &error)
                          : delay_write_probe(path, rate, &probe, &error);
    if (status != THOCK_OK)
        return cli_fail(call, &error);
    if (is_video)
        cli_print("Wrote %s: %g s of flashes and chirps, at most three a second.\n"
                  "Play it and film or record it; then give that video to `thock sync`.\n",
                  path, probe.seconds);
    else
        cli_print("Wrote %s: %g s of hiss at %.0f Hz, peaking at %.0f dBFS.\n"
                  "Play it once and record it; then give both files to `thock analyze`.\n",
                  path, probe.seconds, probe.sample_rate, probe.peak_db);
    return cli_finish(call, probe_json(path, &probe));
}

static const cli_option options[] = {
    {"rate", CLI_WHOLE, "HZ", "the file's sample rate (48000)", LOWEST_RATE, HIGHEST_RATE},
    {0},
};

const cli_command probe_command = {
    .name = "probe",
    .audience = CLI_FOR_DEVELOPERS,
    .summary = "write a test sound or video to play and record elsewhere",
    .operands = "FILE",
    .description = "Writes a test file for a console, a phone, a TV or a call where thock cannot "
                   "run. A .wav, .flac, .aiff, .ogg or .mp3 holds a hiss for `thock analyze`. An "
                   ".mp4 holds flashes with sounds for `thock sync`. An earlier test file of that "
                   "name is replaced, and any other file is left alone.",
    .examples = "thock probe probe.wav\nthock probe probe.flac --rate 44100\nthock probe probe.mp4",
    .min_operands = 1,
    .max_operands = 1,
    .options = {options, cli_force_options},
    .run = run,
};
