/* A test video of flashes, each with its sound. Their uneven gaps fit at one delay only. */
#ifndef MEASURE_SYNC_PROBE_VIDEO_H
#define MEASURE_SYNC_PROBE_VIDEO_H

#include "calib/support/error.h"

enum { PROBE_VIDEO_SECONDS = 30, PROBE_VIDEO_FLASHES = 36, PROBE_VIDEO_PEAK_DB = -6 };

/* As MP4, through the program ffmpeg. The file is replaced whole or not at all. */
thock_status sync_write_probe(const char *path, double sample_rate, thock_error *error);

bool is_probe_video(const char *path);

/* When a flash and its sound start. */
double probe_video_flash_s(int flash);

#endif
