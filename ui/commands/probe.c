#include "measure/delay/files.h"
#include "measure/delay/probe_file.h"
#include "ui/cli/outcome.h"
#include "ui/cli/replacing.h"
#include "ui/cli/terminal.h"
#include "ui/fields/fields.h"

enum { USUAL_RATE = 48000, LOWEST_RATE = 8000, HIGHEST_RATE = 384000 };

static const cli_file_kind PROBE_FILE = {.name = "a test sound", .is_own = is_probe_file};

static cli_exit run(cli_call *call)
{
    const char *path = call->operands[0];
    delay_probe_file probe;
    thock_error error;
    if (cli_check_replacing(call, path, &PROBE_FILE, &error) != THOCK_OK ||
        delay_write_probe(path, cli_number(call, "rate", USUAL_RATE), &probe, &error) != THOCK_OK)
        return cli_fail(call, &error);
    if (call->json)
        return cli_finish(call, json_pack("{s:o, s:o, s:o, s:o}", "file", json_text(path),
                                          "sample_rate", json_number(probe.sample_rate, 0),
                                          "seconds", json_number(probe.seconds, 3), "peak_dbfs",
                                          json_number(probe.peak_db, 1)));
    cli_print("Wrote %s: %g s of hiss at %.0f Hz, peaking at %.0f dBFS.\n", path, probe.seconds,
              probe.sample_rate, probe.peak_db);
    cli_print("Play it once and record it; then give both files to `thock analyze`.\n");
    return cli_finish(call, NULL);
}

static const cli_option options[] = {
    {"rate", CLI_WHOLE, "HZ", "the file's sample rate (48000)", LOWEST_RATE, HIGHEST_RATE},
    {0},
};

const cli_command probe_command = {
    .name = "probe",
    .audience = CLI_FOR_DEVELOPERS,
    .summary = "write a test sound to play and record elsewhere",
    .operands = "FILE",
    .description = "Writes the hiss that `thock measure` plays, for a console, a phone or a call "
                   "where thock cannot run. Play it there, record it, and give both files to "
                   "`thock analyze`. The name's ending picks the format: .wav, .flac, .aiff, .ogg "
                   "or .mp3. An earlier test sound of that name is replaced, and any other file is "
                   "left alone.",
    .examples = "thock probe probe.wav\nthock probe probe.flac --rate 44100",
    .min_operands = 1,
    .max_operands = 1,
    .options = {options, cli_force_options},
    .run = run,
};
