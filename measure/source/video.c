#include "measure/source/media.h"

#include "calib/support/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Of each cell, this many pixels are read each way. Averaging all costs as much as decoding. */
enum { TAPS = 3, FILTER_BYTES = 200 };

thock_status video_start(const media_file *media, video_reader *video, thock_error *error)
{
    *video = (video_reader){.media = media, .seconds = NAN, .aspect = NAN};
    if (!media->has_picture)
        return THOCK_FAIL(error, THOCK_BAD_FILE, "%s has sound but no picture. Give a video.",
                          media->path);
    char filter[FILTER_BYTES];
    thock_print_to(filter, sizeof filter,
                   "scale=%d:%d:flags=neighbor,format=gray,scale=%d:%d:flags=area,settb=1/"
                   "1000000,showinfo=checksum=0",
                   TAPS * PICTURE_COLUMNS, TAPS * PICTURE_ROWS, PICTURE_COLUMNS, PICTURE_ROWS);
    /* Deblocking changes no cell, and may be left out of the frames that no other is made from. */
    const char *before[] = {"-filter_threads", "1", "-skip_loop_filter", "noref", NULL};
    const char *after[] = {"-map",           "0:V:0",    "-vf",    filter, "-fps_mode",
                           "passthrough",    "-threads", "1",      "-f",   "rawvideo",
                           "-flush_packets", "0",        "pipe:1", NULL};
    return ffmpeg_start(&video->run, media->path, media->container, before, after, error);
}

/* The whole number after `label`, which moves *text past it. NaN, and NULL, if there is none. */
static double whole_after(const char **text, const char *label)
{
    const char *found = *text ? strstr(*text, label) : NULL;
    char *end = NULL;
    double whole = found ? (double)strtoll(found + strlen(label), &end, 10) : NAN;
    *text = found && end > found + strlen(label) ? end : NULL;
    return *text ? whole : NAN;
}

/* Reads the log up to the next picture's line, which is written before its pixels are. */
static double next_timestamp_s(video_reader *video)
{
    static const char source[] = "[Parsed_showinfo";
    char line[FFMPEG_LINE_BYTES];
    while (ffmpeg_log_line(&video->run, line)) {
        const char *rest = line;
        video->is_damaged |=
            strstr(line, "[error] Error while decoding") || strstr(line, "corrupt decoded frame");
        if (isnan(video->seconds) && strstr(line, "  Duration: ")) {
            video->seconds = 3600 * whole_after(&rest, "Duration: ");
            video->seconds += 60 * whole_after(&rest, ":");
            video->seconds += whole_after(&rest, ":") + 1;
        }
        if (strncmp(line, source, strlen(source)) != 0 || !strstr(line, " pts_time:"))
            continue;
        double at_s = whole_after(&rest, " pts:") / 1e6, cell_width = whole_after(&rest, " sar:");
        if (cell_width > 0)
            video->aspect = cell_width / whole_after(&rest, "/") * PICTURE_COLUMNS / PICTURE_ROWS;
        return at_s;
    }
    return NAN;
}

bool video_read(video_reader *video, picture_grid *picture)
{
    while (thock_os_read_program(&video->run.program, picture->cells, PICTURE_CELLS) ==
           PICTURE_CELLS) {
        picture->at_s = next_timestamp_s(video) - video->media->picture_s;
        if (!isnan(picture->at_s))
            return true;
    }
    return false;
}

void video_close(video_reader *video)
{
    ffmpeg_close(&video->run);
}
