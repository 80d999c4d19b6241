#include "ui/results/glitch.h"
#include "calib/support/number.h"
#include "calib/support/units.h"
#include "measure/glitch/find.h"
#include "measure/os/console.h"
#include "ui/cli/outcome.h"
#include "ui/cli/terminal.h"
#include "ui/fields/fields.h"

static bool show_progress(void *user, double share)
{
    int *shown_percent = user, percent = (int)(100 * share);
    if (percent != *shown_percent)
        cli_progress("Checking: %d%%", percent);
    *shown_percent = percent;
    return !thock_os_interrupted();
}

static json_t *file_json(const cli_call *call, const glitch_result *result)
{
    json_t *json = glitches_json(result), *reference = json_null();
    if (result->mode == GLITCH_AGAINST_REFERENCE)
        reference =
            json_pack("{s:o, s:o, s:o, s:I}", "file", json_text(cli_text(call, "reference", NULL)),
                      "at_s", json_number(result->reference_at_s, 3), "gain_db",
                      json_number(db_from_gain(fabs(result->reference_gain)), 1), "plays",
                      (json_int_t)result->reference_plays);
    json_object_set_new(json, "file", json_text(call->operands[0]));
    json_object_set_new(json, "mode", json_text(glitch_mode_name(result->mode)));
    json_object_set_new(json, "tone_hz", json_number(result->tone_hz, 1));
    json_object_set_new(json, "reference", reference);
    return json;
}

static void print_method(const glitch_result *result)
{
    if (result->mode == GLITCH_IN_MUSIC)
        cli_paragraph(0, "Checked only for dropouts, exact repeats and clipping. To find every "
                         "other kind, give the sound that was played as --reference.");
    else if (result->mode == GLITCH_IN_TONE)
        cli_paragraph(0, "Checked for every break in a tone of %s Hz.",
                      thock_format_number(result->tone_hz, 1).text);
    else if (result->reference_plays > 1)
        cli_paragraph(0, "Checked against the reference, which plays %lld times from %s s on.",
                      (long long)result->reference_plays,
                      thock_format_number(result->reference_at_s, 3).text);
    else
        cli_paragraph(0,
                      "Checked against the reference, which starts at %s s with a gain of %s dB.",
                      thock_format_number(result->reference_at_s, 3).text,
                      thock_format_number(db_from_gain(fabs(result->reference_gain)), 1).text);
}

static thock_status check_files(cli_call *call, glitch_result *result, thock_error *error)
{
    const char *reference_path = cli_text(call, "reference", NULL);
    glitch_audio recording = {0}, reference = {0};
    int shown_percent = 0;
    glitch_config config = {.reference = reference_path ? &reference : NULL,
                            .own_block_frames = (int64_t)cli_number(call, "frame-size", 0),
                            .progress = show_progress,
                            .user = &shown_percent};
    thock_status status = glitch_open_file(call->operands[0], &recording, error);
    if (status == THOCK_OK && reference_path)
        status = glitch_open_file(reference_path, &reference, error);
    if (status == THOCK_OK)
        status = glitch_find(&recording, &config, result, &call->notices, error);
    glitch_close_file(&recording, &call->notices);
    glitch_close_file(&reference, &call->notices);
    return status;
}

static cli_exit run(cli_call *call)
{
    glitch_result result;
    thock_error error;
    if (check_files(call, &result, &error) != THOCK_OK)
        return cli_fail(call, &error);
    if (!call->json) {
        cli_paragraph(0, "%s", result.verdict);
        print_method(&result);
        print_glitches(&result, NULL, NULL);
    }
    cli_exit code =
        finish_with_glitches(call, &result, call->json ? file_json(call, &result) : NULL);
    glitch_result_free(&result);
    return code;
}

static const cli_option options[] = {
    {"reference", CLI_TEXT, "FILE", "what was played: the source asset, or a soloed bus", 0, 0},
    {0}};

const cli_command glitch_command = {
    .name = "glitch",
    .audience = CLI_FOR_DEVELOPERS,
    .summary = "find the glitches in a recording, and name their kind",
    .operands = "FILE",
    .description =
        "Finds dropouts, stutters, skips, pops, clipping, zipper noise, double triggers, and lost "
        "or swapped channels. It measures each one and says where to look for its cause.\n"
        "With --reference it finds all of these in any sound, whatever the delay and the gain. "
        "Without it, thock reports what the recording alone can prove: every break in a steady "
        "tone, and dropouts, exact repeats and clipping in music or speech.\n"
        "With --max-glitches it exits with 3 if part of the sound could not be checked, or if the "
        "sound ends too soon.",
    .examples = "thock glitch capture.wav\n"
                "thock glitch capture.wav --reference theme.flac --frame-size 1024",
    .min_operands = 1,
    .max_operands = 1,
    .options = {options, glitch_options},
    .run = run,
};
