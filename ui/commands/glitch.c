#include "ui/results/glitch.h"
#include "calib/support/number.h"
#include "measure/glitch/find.h"
#include "measure/os/console.h"
#include "ui/cli/outcome.h"
#include "ui/results/glitch_words.h"

static bool show_progress(void *user, double share)
{
    int *shown_percent = user, percent = (int)(100 * share);
    if (percent != *shown_percent)
        cli_progress("Checking: %d%%", percent);
    *shown_percent = percent;
    return !thock_os_interrupted();
}

static void print_method(const glitch_result *result)
{
    if (result->mode == GLITCH_IN_MUSIC)
        cli_paragraph(0,
                      "Only dropouts%s were sought. For the rest, give the sound that was played "
                      "as --reference.",
                      result->frame_bytes ? ", exact repeats and clipping" : " of 40 ms or more");
    else if (result->mode == GLITCH_IN_TONE)
        cli_paragraph(0, "Checked as a tone of %s Hz.",
                      thock_format_number(result->tone_hz, 1).text);
    if (result->mode != GLITCH_IN_MUSIC && result->unsought)
        cli_paragraph(0,
                      "Most pops, clipping and zippers%s were not sought: a codec or a filter "
                      "makes the like.",
                      result->mode == GLITCH_IN_TONE ? "" : ", and gaps and skips under 2 ms,");
    for (size_t i = 0; i < result->log.listed; i++)
        if (glitch_length_uncertainty(result, &result->log.items[i])) {
            cli_paragraph(0, "A dropout's edges are blurred here, so its length is ± %d frames.",
                          GLITCH_BLUR_FRAMES);
            break;
        }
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
    if (result.rests_s > 0 && cli_has(call, "max-glitches"))
        THOCK_NOTIFY_WITH(&call->notices, NOTICE_RESTS,
                          .number = {result.rests_s, result.gaps[0].from_s});
    cli_paragraph(0, "%s", glitch_verdict(&result).text);
    print_method(&result);
    json_t *json = glitch_file_json(&result, call->operands[0], cli_text(call, "reference", NULL));
    cli_exit code = finish_with_glitches(call, &result, json, GLITCH_FILE.rows);
    glitch_result_free(&result);
    return code;
}

static const cli_option options[] = {
    {"reference", CLI_TEXT, "FILE", .help = "what was played: the source asset, or a soloed bus"},
    {0}};

const cli_command glitch_command = {
    .name = "glitch",
    .audience = CLI_FOR_DEVELOPERS,
    .summary = "find the glitches in a recording, and name their kind",
    .operands = "FILE",
    .description =
        "Finds dropouts, stutters, skips, pops, clipping, zipper noise, double triggers and faulty "
        "channels, and says where to look for the cause of each.\n"
        "Without --reference it finds every break in a steady tone, but in other sound only "
        "dropouts, exact repeats and clipping.",
    .examples = "thock glitch capture.wav\n"
                "thock glitch capture.wav --reference theme.flac --frame-size 1024",
    .min_operands = 1,
    .max_operands = 1,
    .options = {options, glitch_options},
    .run = run,
};
