/* Decodes what phones and screen recorders save, by way of the ffmpeg program. */
#include "calib/os/files.h"
#include "calib/support/array.h"
#include "calib/support/text.h"
#include "measure/os/process.h"
#include "measure/source/decoder.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ARGUMENTS = 32, TEXT_BYTES = 16384, WORD_BYTES = 32 };
enum { COMPLAINT_BYTES = 200 };

typedef struct {
    const sound_container *container;
    const char *path;
    FILE *output;
    char errors[TEXT_BYTES]; /* the start of what it complained of */
    int exit_code;
} ffmpeg_run;

static void read_text(FILE *file, char text[TEXT_BYTES])
{
    text[thock_os_read_at(file, 0, text, TEXT_BYTES - 1)] = '\0';
}

/* Returns 0 or an errno value. The demuxer is named and only plain files are allowed, so neither
 * a file's name nor its content can send ffmpeg anywhere else. */
static int call_ffmpeg(ffmpeg_run *run, const char *const *output_arguments)
{
    char input[THOCK_MAX_PATH_BYTES + sizeof "file:"];
    thock_print_to(input, sizeof input, "file:%s", run->path);
    const char *arguments[MAX_ARGUMENTS] = {"ffmpeg",
                                            "-nostdin",
                                            "-loglevel",
                                            "error",
                                            "-protocol_whitelist",
                                            "file",
                                            "-f",
                                            run->container->demuxer,
                                            "-i",
                                            input};
    size_t count = 0;
    while (arguments[count])
        count++;
    while (*output_arguments)
        arguments[count++] = *output_arguments++;
    arguments[count] = "pipe:1";

    run->output = thock_os_nameless_file();
    FILE *errors = run->output ? thock_os_nameless_file() : NULL;
    if (!errors)
        return errno == ENOENT ? ENOTDIR : errno;
    int failure =
        thock_os_run_program(arguments, run->output, MAX_DECODED_BYTES, errors, &run->exit_code);
    read_text(errors, run->errors);
    (void)fclose(errors);
    return failure;
}

static thock_status refusal(const ffmpeg_run *run, thock_error *error)
{
    if (strstr(run->errors, "matches no streams"))
        return THOCK_FAIL(error, THOCK_BAD_FILE,
                          "%s has no sound track. Turn on sound in the recorder, and record again.",
                          run->path);
    /* Its lines begin like "[mov @ 0x55d0] ". */
    const char *line = run->errors;
    if (*line == '[' && strstr(line, "] "))
        line = strstr(line, "] ") + strlen("] ");
    char complaint[COMPLAINT_BYTES];
    thock_print_to(complaint, sizeof complaint, "%.*s", (int)strcspn(line, "\r\n"), line);
    thock_copy_printable(complaint, sizeof complaint, *complaint ? complaint : "no reason given");
    return THOCK_FAIL(error, THOCK_BAD_FILE,
                      "%s is %s that ffmpeg cannot read (%s). It may be damaged, or its recorder "
                      "may not have finished it. Record or copy it again.",
                      run->path, run->container->name, complaint);
}

static thock_status explain(const ffmpeg_run *run, int failure, thock_error *error)
{
    if (failure == ENOENT)
        return THOCK_FAIL(error, THOCK_BAD_FILE,
                          "%s is %s, which thock reads with the help of the program ffmpeg. "
                          "Install that (`sudo apt install ffmpeg`, `winget install ffmpeg` or "
                          "`brew install ffmpeg`), or save the sound as WAV or FLAC.",
                          run->path, run->container->name);
    if (failure)
        return temporary_file_error(run->path, failure, error);
    return run->exit_code == 0 ? THOCK_OK : refusal(run, error);
}

/* On success, the caller closes run->output. */
static thock_status run_ffmpeg(ffmpeg_run *run, const char *const *output_arguments,
                               thock_error *error)
{
    thock_status status = explain(run, call_ffmpeg(run, output_arguments), error);
    if (status != THOCK_OK && run->output)
        (void)fclose(run->output);
    return status;
}

static bool starts_with_any(const char *text, const char *const *starts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strncmp(text, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

/* A packet's line is "track, dts, pts, duration, size, checksum", and then its side data. An
 * encoder's lead is dated before zero, or carries 10 bytes that say how much to skip. */
static bool marks_its_lead(const char *listing)
{
    const char *packet = strstr(listing, "\n0,");
    if (!packet)
        return false;
    const char *side = strstr(packet, " S="), *line_end = packet + 1 + strcspn(packet + 1, "\n");
    const char *side_size = side && side < line_end ? strchr(side, ',') : NULL;
    return strtol(packet + strlen("\n0,"), NULL, 10) < 0 ||
           (side_size && strtol(side_size + 1, NULL, 10) == 10);
}

/* `listing` is ffmpeg's "framecrc" text, of the first packet of each sound track. */
static void read_listing(const char *listing, char codec[WORD_BYTES], sound_decoder *decoder)
{
    static const char *const lossless[] = {"pcm_s", "pcm_f", "pcm_u", "flac", "alac", "wavpack"};
    static const char *const self_trimming[] = {"opus", "vorbis", "pcm_", "adpcm_"};
    static const char codec_label[] = "#codec_id 0: ";
    const char *name = strstr(listing, codec_label);
    name = name ? name + strlen(codec_label) : "";
    thock_print_to(codec, WORD_BYTES, "%.*s", (int)strcspn(name, "\r\n"), name);

    bool is_lossless = starts_with_any(codec, lossless, THOCK_COUNT(lossless));
    decoder->format.sample_bytes = is_lossless ? sizeof(float) : 0;
    decoder->has_codec_delay = !is_lossless && !marks_its_lead(listing) &&
                               !starts_with_any(codec, self_trimming, THOCK_COUNT(self_trimming));
    if (strstr(listing, "#codec_id 1: "))
        THOCK_NOTIFY_WITH(&decoder->notices, NOTICE_SEVERAL_TRACKS, .text = {decoder->format.path});
}

/* ffmpeg also complains of pictures and of timestamps, which say nothing of the sound. */
static void read_complaints(const ffmpeg_run *run, const char *codec, sound_decoder *decoder)
{
    char from_codec[2 * WORD_BYTES];
    thock_print_to(from_codec, sizeof from_codec, "[%s", codec);
    decoder->truncated =
        strstr(run->errors, "ended prematurely") || strstr(run->errors, "partial file");
    decoder->is_damaged = strstr(run->errors, from_codec) || strstr(run->errors, "decoding");
}

thock_status convert_with_ffmpeg(const sound_container *container, sound_decoder *decoder,
                                 FILE **converted, thock_error *error)
{
    static const char *const to_list[] = {"-copyts",   "-map", "0:a", "-c",       "copy",
                                          "-frames:a", "1",    "-f",  "framecrc", NULL};
    static const char *const to_decode[] = {"-map",      "0:a:0", "-map_metadata", "-1", "-c:a",
                                            "pcm_f32le", "-f",    "wav",           NULL};
    ffmpeg_run run = {.container = container, .path = decoder->format.path};
    thock_status status = run_ffmpeg(&run, to_list, error);
    if (status != THOCK_OK)
        return status;
    char listing[TEXT_BYTES], codec[WORD_BYTES];
    read_text(run.output, listing);
    (void)fclose(run.output);
    read_listing(listing, codec, decoder);

    status = run_ffmpeg(&run, to_decode, error);
    if (status != THOCK_OK)
        return status;
    read_complaints(&run, codec, decoder);
    *converted = run.output;
    return THOCK_OK;
}
