#include "measure/sync/probe_video.h"

#include "calib/file/file.h"
#include "calib/os/files.h"
#include "calib/support/text.h"
#include "calib/support/units.h"
#include "measure/os/process.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Each flash has a slot of frames, and a place in it by a quadratic residue. The least gap is over
 * a third of a second, so there are never more than three flashes in one (WCAG 2.3.1). */
enum { FPS = 60, LEAD_FRAMES = 60, SLOT_FRAMES = 44, PLACES = 23, LIT_FRAMES = 6 };
enum { MOST_BYTES = 4 << 20, HEAD_BYTES = 4096, FILTER_BYTES = 2048 };

static const char TRACK_NAME[] = "thock probe";

static int first_frame(int flash)
{
    return LEAD_FRAMES + SLOT_FRAMES * flash + (7 * flash * flash + 3 * flash) % PLACES;
}

double probe_video_flash_s(int flash)
{
    return (double)first_frame(flash) / FPS;
}

/* A falling chirp, which is at full level from its first sample and has no pitch to be mistaken by.
 */
static bool write_sound(FILE *file, double sample_rate)
{
    const double level = gain_from_db(PROBE_VIDEO_PEAK_DB), from_hz = 3500, hz_per_s = -30000,
                 decay_s = 0.02, seconds = 0.1;
    for (int64_t frame = 0, flash = 0; frame < llround(PROBE_VIDEO_SECONDS * sample_rate);
         frame++) {
        double age_s =
            (double)(frame - llround(probe_video_flash_s((int)flash) * sample_rate)) / sample_rate;
        float sample = age_s < 0 || flash == PROBE_VIDEO_FLASHES
                           ? 0
                           : (float)(level * exp(-age_s / decay_s) *
                                     cos(2 * THOCK_PI * age_s * (from_hz + hz_per_s * age_s / 2)));
        flash += flash < PROBE_VIDEO_FLASHES && age_s >= seconds;
        (void)fwrite(&sample, sizeof sample, 1, file);
    }
    return fflush(file) == 0 && fseek(file, 0, SEEK_SET) == 0;
}

/* Returns 0, an errno value, or -1 if ffmpeg failed. */
static int encode(const char *path, double sample_rate, FILE *sound, FILE *log)
{
    char picture[FILTER_BYTES], rate[32], name[64], url[THOCK_MAX_PATH_BYTES + 32];
    thock_print_to(picture, sizeof picture,
                   "color=0x181818:s=640x360:r=%d:d=%d,drawbox=200:60:240:240:white:fill:enable='0",
                   FPS, PROBE_VIDEO_SECONDS);
    for (int flash = 0; flash < PROBE_VIDEO_FLASHES; flash++)
        thock_append_to(picture, sizeof picture, "+between(n,%d,%d)", first_frame(flash),
                        first_frame(flash) + LIT_FRAMES - 1);
    thock_append_to(picture, sizeof picture, "'");
    thock_print_to(rate, sizeof rate, "%.0f", sample_rate);
    thock_print_to(name, sizeof name, "handler_name=%s", TRACK_NAME);
    thock_print_to(url, sizeof url, "file:%s", path);
    const char *arguments[] = {"ffmpeg",  "-loglevel", "error",      "-f",       "lavfi",
                               "-i",      picture,     "-f",         "f32le",    "-ar",
                               rate,      "-i",        "pipe:0",     "-pix_fmt", "yuv420p",
                               "-preset", "veryfast",  "-b:a",       "192k",     "-metadata:s:v",
                               name,      "-movflags", "+faststart", "-f",       "mp4",
                               "-y",      url,         NULL};
    thock_program program;
    int exit_code = 0, failure = thock_os_start_program(arguments, sound, log, &program);
    if (!failure)
        failure = thock_os_end_program(&program, false, &exit_code);
    return failure ? failure : -(exit_code != 0);
}

static thock_status explain(int failure, const char *path, FILE *log, thock_error *error)
{
    if (failure == ENOENT)
        return THOCK_FAIL(
            error, THOCK_BAD_FILE,
            "thock writes video with the help of the program ffmpeg. Install that: `sudo apt "
            "install ffmpeg`, `winget install ffmpeg` or `brew install ffmpeg`.");
    if (failure > 0)
        return thock_file_error(error, "write", path, failure);
    char complaint[200] = "";
    complaint[thock_os_read_at(log, 0, complaint, sizeof complaint - 1)] = '\0';
    complaint[strcspn(complaint, "\r\n")] = '\0';
    thock_copy_printable(complaint, sizeof complaint, complaint);
    return THOCK_FAIL(error, THOCK_IO_ERROR,
                      "ffmpeg could not write %s (%s). Check the folder and the sample rate, and "
                      "that this ffmpeg has libx264.",
                      path, complaint);
}

thock_status sync_write_probe(const char *path, double sample_rate, thock_error *error)
{
    char draft[THOCK_MAX_PATH_BYTES + sizeof THOCK_UNFINISHED_ENDING];
    thock_print_to(draft, sizeof draft, "%s%s", path, THOCK_UNFINISHED_ENDING);
    FILE *sound = thock_os_nameless_file(), *log = thock_os_nameless_file();
    int failure = sound && log && write_sound(sound, sample_rate)
                      ? encode(draft, sample_rate, sound, log)
                      : EIO;
    thock_bytes bytes = {0};
    thock_status status = failure ? explain(failure, path, log, error)
                                  : thock_read_file(draft, MOST_BYTES, &bytes, error);
    (void)thock_os_remove(draft);
    if (status == THOCK_OK)
        status = thock_write_file(path, bytes.data, bytes.size, error);
    free(bytes.data);
    if (sound)
        (void)fclose(sound);
    if (log)
        (void)fclose(log);
    return status;
}

bool is_probe_video(const char *path)
{
    thock_bytes bytes = {0};
    bool is_named = false;
    if (thock_read_file(path, MOST_BYTES, &bytes, NULL) == THOCK_OK)
        for (size_t at = 0; at + sizeof TRACK_NAME <= min_size(bytes.size, HEAD_BYTES); at++)
            is_named |= memcmp(bytes.data + at, TRACK_NAME, sizeof TRACK_NAME) == 0;
    free(bytes.data);
    return is_named;
}
